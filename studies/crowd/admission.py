"""The one gate in front of all new work.

Every claim passes through it, so a rule that the study does not use costs no query, and no rule
reads more as the corpus grows.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from functools import cached_property

from django.db import transaction

from enref.facts import Fact
from studies.crowd import budget
from studies.crowd.models.onboarding import AdmissionSettings, Onboarding
from studies.locking import locked
from studies.membership.models import Member, Study
from studies.pay.earnings import latest_visit, rates_of, tasks_done
from studies.pay.models import WORKER_TASKS, Rates, Visit, Work
from studies.phrases import Obstacle


def obstacle(
    member: Member, work: Work, *, cost: Decimal | None = Decimal(0), is_named: bool = False
) -> Fact | None:
    """Why this person cannot start such work now, or None.

    `cost` is a role's own rate, or None for a caller that reserves the pay itself. The cap and
    the need for trust are for the crowd, so they spare someone who is named for the role.
    """
    return _obstacle(Applicant(member, is_named=is_named), work, cost)


def admit(member: Member, work: Work) -> "Applicant":
    """Raises unless they may start such work. Then write it under `Applicant.promising`."""
    applicant = Applicant(member)
    if reason := _obstacle(applicant, work, None):
        raise reason.error()
    return applicant


def _obstacle(applicant: "Applicant", work: Work, cost: Decimal | None) -> Fact | None:
    member = applicant.member
    if member.study.state != Study.State.OPEN:
        return Obstacle[f"STUDY_{member.study.state}".upper()]()
    if work in WORKER_TASKS and not member.may_do(work):
        return Obstacle[f"LIMITED_TO_{member.limited_to}".upper()]()
    return (
        applicant.exclusion(work)
        or _visit_is_over(applicant.visit)
        or _no_consent_form(applicant)
        or _step_to_take(applicant, work)
        or applicant.cap_reached(work)
        or (
            None if cost is None or applicant.can_be_paid(work, cost) else Obstacle.BUDGET_REACHED()
        )
    )


class Applicant:
    """One person against their study's rules, at one moment."""

    def __init__(self, member: Member, *, is_named: bool = False) -> None:
        self.member, self.rules = member, AdmissionSettings.of(member.study)
        self.is_named = is_named

    @cached_property
    def progress(self) -> Onboarding:
        return Onboarding.of(self.member)

    @cached_property
    def visit(self) -> Visit | None:
        return latest_visit(self.member)

    @cached_property
    def rates(self) -> Rates:
        return rates_of(self.member, self.visit)

    def rate_for(self, work: Work) -> Decimal:
        return Decimal(self.rates[work])

    def can_be_paid(self, work: Work, own_rate: Decimal = Decimal(0)) -> bool:
        if self.rules.budget is None or self.member.is_researcher:
            return True
        cost = max(own_rate, self.rate_for(work))
        return not cost or budget.can_pay(self.member, self.visit, work, cost)

    @contextmanager
    def promising(self, work: Work, amount: Decimal) -> Iterator[None]:
        """A transaction in which to write a `Promise`, undone if the budget cannot hold it."""
        is_capped = self.rules.budget is not None and amount > 0
        with transaction.atomic():
            if is_capped:
                locked(self.member.study)
                if self.visit:
                    locked(self.member)
            yield
            if is_capped:
                budget.cover(self.member, self.visit, work)

    def promise(self, work: Work, amount: Decimal, write: Callable[[], int]) -> int:
        """As `promising`, but what their visit has reserved does not wait for the study's lock."""
        if self.visit and self.rules.budget is not None:
            with transaction.atomic():
                locked(self.member)
                if not (written := write()) or budget.is_within_ceiling(self.visit, work):
                    return written
                transaction.set_rollback(True)
        with self.promising(work, amount):
            return write()

    @property
    def owes_consent(self) -> bool:
        wanted = self.rules.consent_id
        return wanted is not None and self._is_worker and self.progress.consent_id != wanted

    @property
    def owes_instructions(self) -> bool:
        is_asked = bool(self.rules.instructions) and self._is_worker
        return is_asked and not self.progress.read_instructions

    @property
    def owes_answers(self) -> bool:
        asked = set(self.rules.entry_questionnaires)
        return bool(asked) and self._is_worker and not asked <= set(self.progress.questionnaires)

    def owes_qualification(self, work: Work) -> bool:
        return self._must_qualify(work) and self.progress.result == Onboarding.Result.NONE

    def exclusion(self, work: Work) -> Fact | None:
        """What bars them from such work until a researcher decides otherwise."""
        standing = self.member.standing
        if standing == Member.Standing.PAUSED:
            return Obstacle.WORK_PAUSED()
        needs_trust = self.rules.trusted_only and self._is_worker and work in WORKER_TASKS
        if needs_trust and standing != Member.Standing.TRUSTED and not self.is_named:
            return Obstacle.NOT_TRUSTED()
        if self._must_qualify(work) and self.progress.result == Onboarding.Result.FAILED:
            return Obstacle.QUALIFICATION_FAILED()
        return None

    def cap_reached(self, work: Work) -> Fact | None:
        is_capped = work in WORKER_TASKS and not self.is_named
        if self.rules.cap and is_capped and tasks_done(self.member) >= self.rules.cap:
            return Obstacle.CAP_REACHED()
        return None

    @property
    def _is_worker(self) -> bool:
        return self.member.is_worker and not self.member.is_researcher

    def _must_qualify(self, work: Work) -> bool:
        return work in self.rules.qualification_for and not self.member.is_researcher


def lacks_consent_form(study: Study, rules: AdmissionSettings) -> bool:
    """Then nobody from a platform may work in it. A preview keeps nothing, so it needs none."""
    return rules.consent_id is None and not study.preview_of_id


def _no_consent_form(applicant: Applicant) -> Fact | None:
    member = applicant.member
    if member.participant_id and lacks_consent_form(member.study, applicant.rules):
        return Obstacle.NO_CONSENT_FORM()
    return None


def _step_to_take(applicant: Applicant, work: Work) -> Fact | None:
    if applicant.owes_consent:
        return Obstacle.CONSENT_DUE()
    if applicant.owes_instructions:
        return Obstacle.INSTRUCTIONS_DUE()
    if applicant.owes_answers:
        return Obstacle.QUESTIONNAIRE_DUE()
    if applicant.owes_qualification(work):
        return Obstacle.QUALIFICATION_DUE()
    return None


def _visit_is_over(visit: Visit | None) -> Fact | None:
    if visit is None:
        return None
    if visit.ended_at:
        return Obstacle.VISIT_ENDED()
    if tasks_done(visit) >= visit.tasks_wanted:
        return Obstacle.VISIT_COMPLETE()
    return None
