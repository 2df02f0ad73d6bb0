from studies.background import sweep
from studies.services import job_runner


@sweep(every=5)
def recover_abandoned_jobs() -> None:
    job_runner.recover_abandoned()
