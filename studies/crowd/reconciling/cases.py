"""One submission against one visit: where they disagree, and what follows for the money."""

from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property

from django.db import models

from studies.crowd.models.submissions import Submission
from studies.crowd.reconciling.export import Status, is_same
from studies.pay.models import Ending, Visit
from studies.pay.submissions import Account, Outcome

OUTCOMES: dict[str, Outcome] = {
    Status.APPROVED: Outcome.APPROVED,
    Status.SCREENED_OUT: Outcome.SCREENED_OUT,
    Status.RETURNED: Outcome.UNPAID,
    Status.TIMED_OUT: Outcome.UNPAID,
    Status.REJECTED: Outcome.UNPAID,
}


class Finding(models.TextChoices):
    """The values are the API's codes."""

    PAID_TWICE = "paid_twice", "Paid twice"
    RECORDED_OTHERWISE = "recorded_otherwise", "Recorded by hand as paid"
    APPROVED_UNEXPECTEDLY = "approved_unexpectedly", "Approved, though the work was not done"
    UNPAID_THOUGH_DONE = "unpaid_though_done", "Not paid by Prolific, though the work was done"
    SCREENED_OUT = "screened_out", "Screened out"
    PARTIALLY_APPROVED = "partially_approved", "Partially approved"
    WRONG_CODE = "wrong_code", "A wrong code"
    UNKNOWN_TO_PROLIFIC = "unknown_to_prolific", "An ID that Prolific does not know"
    NEVER_ARRIVED = "never_arrived", "A submission that never arrived"
    TO_RETURN = "to_return", "Awaiting review, and not to be approved"
    CONSENT_REVOKED = "consent_revoked", "Consent revoked"
    SETTLED = "settled", "Other changes"


@dataclass
class Case:
    """A visit, the submission that Prolific has for it, or both."""

    #: As the file has it. It may not be stored yet.
    submission: Submission | None
    visit: Visit | None
    account: Account = field(default_factory=Account)
    #: The visit's ending is one that the researcher approves.
    is_ticked: bool = False
    #: What the ledger should have for a submission with no visit.
    stray_reward: Decimal = Decimal(0)
    #: Its status, or its visit, was not known before this file.
    is_news: bool = False
    #: It is read from what was stored, so it changes nothing.
    is_record: bool = False

    @property
    def status(self) -> str:
        return self.submission.status if self.submission else ""

    @property
    def submission_id(self) -> str:
        source = self.submission or self.visit
        return source.submission_id if source else ""

    @property
    def member_id(self) -> int | None:
        source = self.visit or self.submission
        return source.member_id if source else None

    @property
    def is_overruled(self) -> bool:
        """A researcher has recorded that Prolific paid more. It never takes a payment back."""
        visit = self.visit
        outcome = OUTCOMES.get(self.status) if self.submission else Outcome.UNPAID
        if visit is None or outcome is None:
            return False
        # Only a researcher can have raised it since this status was stored.
        is_raised = self.submission is not None and not self.is_news
        is_by_hand = visit.is_recorded_by_hand or is_raised
        return is_by_hand and visit.paid_by_platform > outcome.reward_of(visit)

    @cached_property
    def paid(self) -> Decimal | None:
        """What Prolific has paid for the visit. None while that is still open."""
        if self.visit is None or self.is_record or self.is_overruled:
            return None
        if self.submission is None:
            return Decimal(0)
        outcome = OUTCOMES.get(self.status)
        return outcome.reward_of(self.visit) if outcome else None

    @cached_property
    def needs_checking(self) -> bool:
        """Prolific approves what is left awaiting review, so no list may hold that reward."""
        visit = self.visit
        if visit is None or self.paid is not None or not visit.ended_at:
            return False
        # While it was unknown, its reward was taken for unpaid.
        is_found = visit.is_unknown and self.status == Status.ACTIVE
        if (is_found or self.status == Status.AWAITING_REVIEW) and not self.is_record:
            return visit.paid_by_platform != visit.base_reward
        return visit.needs_checking or (self.is_news and self.status == Status.PARTIALLY_APPROVED)

    @cached_property
    def correction(self) -> Decimal:
        """The new row of the ledger, if any."""
        if self.visit is None:
            return self.stray_reward - self.submission.paid if self.submission else Decimal(0)
        if self.paid is None:
            return Decimal(0)
        return self.account.correction(self.visit.paid_by_platform, self.paid)

    @property
    def changes_visit(self) -> bool:
        if (visit := self.visit) is None:
            return False
        if self.paid is not None and (self.paid != visit.paid_by_platform or not visit.ended_at):
            return True
        is_as_stored = (self.needs_checking, not self.submission) == (
            visit.needs_checking,
            visit.is_unknown,
        )
        return bool(self.correction) or not is_as_stored

    @property
    def bonus_now(self) -> Decimal:
        """All of it, on a list or not. A visit that is under way has none yet."""
        visit = self.visit
        if visit is None or not visit.ended_at:
            return Decimal(0)
        covered = visit.base_reward if visit.needs_checking else visit.paid_by_platform
        return max(self.account.listed, self.account.earned - covered)

    @property
    def bonus(self) -> Decimal:
        """Once the file is applied."""
        visit = self.visit
        if visit is None or (self.paid is None and not visit.ended_at):
            return Decimal(0)
        paid = visit.paid_by_platform if self.paid is None else self.paid
        covered = visit.base_reward if self.needs_checking else paid
        return max(self.account.listed, self.account.earned + self.correction - covered)

    @property
    def blocking_list(self) -> int | None:
        """The ID of an unpaid list that holds what Prolific has now paid too."""
        is_blocked = self.paid is not None and self.account.would_pay_twice(self.paid)
        return self.account.unpaid_list if is_blocked else None

    @property
    def paid_twice(self) -> Decimal:
        """What a paid list has given them, and then Prolific too."""
        outcome = OUTCOMES.get(self.status)
        if self.visit is None or outcome is None or self.blocking_list:
            return Decimal(0)
        paid = self.visit.paid_by_platform if self.is_overruled else outcome.reward_of(self.visit)
        return self.account.paid_twice(paid)

    @property
    def is_to_approve(self) -> bool:
        """Enref's own record decides, whatever code they gave. No list may hold the reward."""
        visit, account = self.visit, self.account
        if visit is None or self.status != Status.AWAITING_REVIEW:
            return False
        is_earned = self._is_earned(visit) or 0 < visit.base_reward == visit.paid_by_platform
        return is_earned and account.listed <= max(Decimal(0), account.earned - visit.base_reward)

    @cached_property
    def findings(self) -> list[Finding]:
        submission, visit = self.submission, self.visit
        if submission is None:
            return [Finding.UNKNOWN_TO_PROLIFIC]
        if visit is None:
            is_given_up = OUTCOMES.get(self.status) == Outcome.UNPAID
            is_usual = (is_given_up or self.status == Status.ACTIVE) and not self.correction
            found = [] if is_usual else [Finding.NEVER_ARRIVED]
        else:
            found = [Finding.PAID_TWICE] if self.paid_twice else []
            found += filter(None, [self._about_status(visit)])
            if self.status in (Status.APPROVED, Status.AWAITING_REVIEW) and (
                submission.code and not is_same(submission.code, visit.code)
            ):
                found.append(Finding.WRONG_CODE)
            if self.changes_visit and not found:
                found.append(Finding.SETTLED)
        if submission.is_revoked and submission.member_id:
            found.append(Finding.CONSENT_REVOKED)
        return found

    def _is_earned(self, visit: Visit) -> bool:
        return self.is_ticked or self.account.tasks_done >= visit.tasks_wanted

    def _about_status(self, visit: Visit) -> Finding | None:
        if self.is_overruled:
            return Finding.RECORDED_OTHERWISE
        is_screened_out = visit.ending == Ending.SCREENED_OUT and visit.screen_out_reward > 0
        match OUTCOMES.get(self.status):
            case Outcome.APPROVED if not self._is_earned(visit):
                return Finding.APPROVED_UNEXPECTEDLY
            case Outcome.UNPAID if self._is_earned(visit) or is_screened_out:
                return Finding.UNPAID_THOUGH_DONE
            case Outcome.SCREENED_OUT if not is_screened_out:
                return Finding.SCREENED_OUT
        if self.status == Status.PARTIALLY_APPROVED:
            return Finding.PARTIALLY_APPROVED
        if self.status == Status.AWAITING_REVIEW and not self.is_to_approve:
            return Finding.TO_RETURN
        return None
