"""A platform worker's visit: its terms, and how it ends."""

from datetime import timedelta
from decimal import Decimal
from urllib.parse import quote

from django.db import transaction
from django.utils import timezone

from enref.errors import EnrefError
from studies.earnings import tasks_done, total
from studies.locking import locked
from studies.models import (
    AdmissionSettings,
    Ending,
    EntrySettings,
    HandOff,
    Member,
    PaySettings,
    Study,
    Visit,
    Work,
)
from studies.models.pay import WORKER_TASKS
from studies.services.admission import Applicant, budget_allows
from studies.services.ledger import record_top_up, record_work

ABANDONED_AFTER = timedelta(hours=24)

#: The kinds of task that the study has waiting. Later apps know this, and pass it in.
Supply = frozenset[Work]


def begin_visit(member: Member, submission_id: str = "", platform_study: str = "") -> Visit:
    """Call with the member locked. A new submission means that the platform gave up on the last."""
    if (last := member.latest_visit()) and not last.ended_at:
        _end(last, Ending.ABANDONED)
    pay = PaySettings.of(member.study)
    return member.visits.create(
        submission_id=submission_id,
        platform_study=platform_study,
        tasks_wanted=pay.tasks_per_visit,
        base_reward=pay.base_reward,
    )


def on_offer(study: Study, supply: Supply) -> Supply:
    """What the study would give a worker whom nothing bars."""
    if study.state != Study.State.OPEN:
        return frozenset()
    rules = AdmissionSettings.of(study)
    return frozenset(work for work in supply if budget_allows(study, work, rules))


def may_go_on(member: Member, supply: Supply) -> bool:
    """Whether there is a task for them, now or once they have consented and qualified."""
    applicant = Applicant(member)
    return any(
        not applicant.exclusion(work) and not applicant.cap_reached(work)
        for work in on_offer(member.study, supply)
    )


def ending_now(visit: Visit, supply: Supply) -> Ending:
    """How the visit would end at this moment. The facts decide, never the browser."""
    member = visit.member
    applicant = Applicant(member)
    if tasks_done(visit) >= visit.tasks_wanted or applicant.cap_reached(Work.CHAT):
        return Ending.COMPLETED
    barred = {work for work in WORKER_TASKS if applicant.exclusion(work)}
    offered = on_offer(member.study, supply)
    if barred >= (offered or set(WORKER_TASKS)):
        return Ending.SCREENED_OUT
    if visit.ledger.order_by("pk").values_list("work", flat=True).last() == Work.WAIT:
        return Ending.NO_PARTNER
    if not offered:
        return Ending.NO_WORK
    return Ending.DECLINED if applicant.owes_consent else Ending.LEFT_EARLY


@transaction.atomic
def finish_visit(member: Member, supply: Supply, *, early: bool = False) -> Visit | None:
    """End their visit and return it. Finishing again returns the same code and pays nothing.

    Leaving while work waits can cost them the base reward, so they must have chosen it: `early`.
    """
    member = locked(member)
    visit = member.latest_visit()
    if visit and not visit.ended_at:
        ending = ending_now(visit, supply)
        if ending in (Ending.LEFT_EARLY, Ending.DECLINED) and not early:
            raise EnrefError("New work has just come in. You can carry on, or stop early.")
        if ending == Ending.NO_WORK:
            record_work(member, Work.WAIT, f"no-work:{visit.pk}")
        _end(visit, ending)
    return visit


def end_abandoned_visits() -> None:
    """Puts what they earned on the next bonus list, since they will never ask for a code."""
    stale = Visit.objects.filter(ended_at=None, started_at__lt=timezone.now() - ABANDONED_AFTER)
    for visit in stale.select_related("member"):
        abandon_visit(visit)


@transaction.atomic
def abandon_visit(visit: Visit) -> None:
    locked(visit.member)
    visit.refresh_from_db()
    if not visit.ended_at:
        _end(visit, Ending.ABANDONED)


def return_url(hand_off: HandOff, participant_id: str, submission_id: str) -> str:
    url = hand_off.url
    values = {"code": hand_off.code, "participant": participant_id, "submission": submission_id}
    for name, value in values.items():
        url = url.replace(f"{{{name}}}", quote(value, safe=""))
    return url


def _end(visit: Visit, ending: Ending) -> None:
    member = visit.member
    hand_off = EntrySettings.of(member.study).hand_off(ending)
    visit.ended_at, visit.ending, visit.code = timezone.now(), ending, hand_off.code
    visit.return_url = return_url(hand_off, member.participant_id, visit.submission_id)
    visit.paid_by_platform = visit.base_reward if hand_off.pays_base_reward else Decimal(0)
    visit.save()
    if (shortfall := visit.paid_by_platform - total(visit.ledger.all())) > 0:
        record_top_up(visit, shortfall)
