from django.contrib.sessions.backends.db import SessionStore

from studies.crowd import budget, visits
from studies.jobs import runner as job_runner
from studies.jobs import services as jobs
from studies.jobs.registry import sweep
from studies.pay import ledger
from studies.receipts import services as receipts


@sweep(every=5)
def recover_abandoned_jobs() -> None:
    job_runner.recover_abandoned()


@sweep(every=60)
def advance_subtotals() -> None:
    ledger.advance_subtotals()


@sweep(every=300)
def end_abandoned_visits() -> None:
    visits.end_abandoned_visits()


@sweep(every=300)
def free_long_lapsed_work() -> None:
    budget.free_long_lapsed_work()


@sweep(every=3600)
def discard_old_receipts() -> None:
    receipts.discard_old_receipts()


@sweep(every=3600)
def discard_old_jobs() -> None:
    jobs.discard_old_jobs()


@sweep(every=3600)
def discard_expired_sessions() -> None:
    SessionStore.clear_expired()
