"""A platform worker's visit: its terms, and how it ends."""

from collections.abc import Callable, Iterable
from datetime import timedelta
from decimal import Decimal
from typing import NamedTuple
from urllib.parse import quote

from django.db import transaction
from django.utils import timezone

from enref.errors import EnrefError
from studies.crowd import prolific
from studies.crowd.admission import Applicant, lacks_consent_form
from studies.crowd.budget import ABANDONED_AFTER
from studies.crowd.models.entry import EntrySettings, HandOff
from studies.crowd.models.onboarding import AdmissionSettings
from studies.locking import locked
from studies.membership.models import Member, Study
from studies.pay.earnings import earned_by, latest_visit, rates_of, tasks_done
from studies.pay.ledger import record_top_up, record_work
from studies.pay.models import WORKER_TASKS, Ending, Rates, Visit, Work
from studies.remembering import remembering
from studies.rows import having
from studies.versions import require_version, version_of
from studies.wording import gettext

#: The kinds of task that the study has waiting. Later apps know this, and pass it in.
Supply = frozenset[Work]


class WorkArrived(EnrefError):
    code = "work_arrived"

    def __init__(self) -> None:
        super().__init__(gettext("New work has just come in. You can carry on, or stop early."))


class Terms(NamedTuple):
    """What ending a visit gives. The page promises these, and the ledger records them."""

    ending: Ending
    #: What the platform pays for that ending.
    reward: Decimal
    #: Added for their time, when the work has run out. None if nothing is.
    for_waiting: Decimal | None
    earned: Decimal
    #: The part of that which is time on duty, in the ledger or not.
    for_duty: Decimal

    @property
    def version(self) -> str:
        """Time on duty grows while the page is open, and that must not keep them from finishing."""
        return version_of(self.ending, self.reward, self.for_waiting, self.earned - self.for_duty)

    @property
    def in_all(self) -> Decimal:
        return max(self.reward, self.earned + (self.for_waiting or 0))

    @property
    def bonus(self) -> Decimal:
        return self.in_all - self.reward


class Offer(NamedTuple):
    """The terms of a visit that begins now."""

    tasks_wanted: int
    base_reward: Decimal
    screen_out_reward: Decimal
    rates: Rates
    ceiling: Decimal


def begin_visit(
    member: Member, offer: Offer, submission_id: str = "", platform_study: str = ""
) -> Visit:
    """Call with the member locked. A new submission means that the platform gave up on the last."""
    if (last := latest_visit(member)) and not last.ended_at:
        _end(last, terms_of(last, Ending.ABANDONED))
    names = {"submission_id": submission_id, "platform_study": platform_study}
    return member.visits.create(**names, **offer._asdict())


def gives_out_tasks(study: Study, rules: AdmissionSettings) -> bool:
    return study.state == Study.State.OPEN and not lacks_consent_form(study, rules)


def may_go_on(member: Member, supply: Iterable[Work]) -> bool:
    """Whether there is a task for them, now or once they have consented and qualified."""
    applicant = Applicant(member)
    return is_allowed_any(applicant, _on_offer(applicant, supply))


def is_allowed_any(applicant: Applicant, supply: Iterable[Work]) -> bool:
    return any(not (applicant.exclusion(work) or applicant.cap_reached(work)) for work in supply)


def _on_offer(applicant: Applicant, supply: Iterable[Work]) -> Iterable[Work]:
    """What the study would give them if nothing barred them."""
    if not gives_out_tasks(applicant.member.study, applicant.rules):
        return ()
    return filter(applicant.can_be_paid, supply)


def ending_now(visit: Visit, supply: Iterable[Work]) -> Ending:
    """How the visit would end at this moment. The facts decide, never the browser."""
    member = visit.member
    applicant = Applicant(member)
    if tasks_done(visit) >= visit.tasks_wanted or applicant.cap_reached(Work.CHAT):
        return Ending.COMPLETED
    barred = {work for work in WORKER_TASKS if applicant.exclusion(work)}
    offered = set(_on_offer(applicant, supply))
    if not member.roles or barred >= (offered or set(WORKER_TASKS)):
        return Ending.SCREENED_OUT
    if not offered:
        return Ending.NO_WORK
    if _has_just_waited(visit):
        return Ending.NO_PARTNER
    return Ending.DECLINED if applicant.owes_consent else Ending.LEFT_EARLY


def terms_of(visit: Visit, ending: Ending, unpaid_duty: Decimal = Decimal(0)) -> Terms:
    if EntrySettings.of(visit.member.study).hand_off(ending).pays_base_reward:
        reward = visit.base_reward
    else:
        reward = visit.screen_out_reward if ending == Ending.SCREENED_OUT else Decimal(0)
    is_owed_a_wait = ending == Ending.NO_WORK and not _has_just_waited(visit)
    for_waiting = Decimal(rates_of(visit.member, visit)[Work.WAIT]) if is_owed_a_wait else None
    earned, for_duty = earned_by(visit), earned_by(visit, Work.DUTY)
    return Terms(ending, reward, for_waiting, earned + unpaid_duty, for_duty + unpaid_duty)


@transaction.atomic
@remembering()
def finish_visit(
    member: Member,
    supply: Iterable[Work],
    *,
    early: bool = False,
    seen: str | None = None,
    settle: Callable[[Member], None] | None = None,
) -> Visit | None:
    """End their visit and return it. Finishing again returns the same code and pays nothing.

    Leaving while work waits can cost them the base reward, so they must have chosen it: `early`.
    `settle` records what the ledger still lacks, once the ending is decided and before any top-up.
    """
    member = having(locked(member), "study")
    visit = latest_visit(member)
    if visit and not visit.ended_at:
        ending = ending_now(visit, supply)
        if ending in (Ending.LEFT_EARLY, Ending.DECLINED) and not early:
            raise WorkArrived
        terms = terms_of(visit, ending)
        changed = gettext(
            "Things have changed since this page opened. Check what finishing pays now."
        )
        require_version(seen, terms.version, changed)
        if settle:
            settle(member)
        _end(visit, terms)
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
        _end(visit, terms_of(visit, Ending.ABANDONED))


def return_url(hand_off: HandOff, participant_id: str, submission_id: str) -> str:
    url = hand_off.url
    values = {"code": hand_off.code, "participant": participant_id, "submission": submission_id}
    for name, value in values.items():
        url = url.replace(f"{{{name}}}", quote(value, safe=""))
    return url


def _has_just_waited(visit: Visit) -> bool:
    return visit.ledger.order_by("pk").values_list("work", flat=True).last() == Work.WAIT


def _end(visit: Visit, terms: Terms) -> None:
    member = visit.member
    door = EntrySettings.of(member.study)
    hand_off = door.hand_off(terms.ending)
    visit.ended_at, visit.ending, visit.code = timezone.now(), terms.ending, hand_off.code
    visit.return_url = return_url(hand_off, member.participant_id, visit.submission_id)
    visit.paid_by_platform = terms.reward
    visit.needs_checking = _is_in_doubt(visit, door, took=visit.ended_at - visit.started_at)
    visit.save()
    if terms.for_waiting is not None:
        record_work(member, Work.WAIT, f"no-work:{visit.pk}", amount=terms.for_waiting)
    if (shortfall := terms.reward - earned_by(visit)) > 0:
        record_top_up(visit, shortfall)


def _is_in_doubt(visit: Visit, door: EntrySettings, *, took: timedelta) -> bool:
    """Prolific approves a submission that is never returned, and may time out a slow one."""
    if not (door.is_prolific and visit.code and visit.base_reward):
        return False
    minutes = door.estimated_minutes
    return not visit.paid_by_platform or bool(minutes and took > prolific.time_allowed(minutes))
