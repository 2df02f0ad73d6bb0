"""Letting a platform's worker in, and back in.

An unsigned participant ID is no secret. It can make an account once, and after that opens nothing.
Each account belongs to one study, so an ID that is used in one cannot reach another.
"""

import secrets
from collections.abc import Collection
from typing import Protocol

from django.db import transaction

from enref.errors import EnrefError
from studies.accounts.models import AccessLink, User
from studies.accounts.services import create_account, issue_link, spend_link
from studies.crowd.admission import Applicant
from studies.crowd.arrivals import Arrival
from studies.crowd.budget import has_room, make_room
from studies.crowd.models.entry import EntrySettings
from studies.crowd.models.onboarding import AdmissionSettings
from studies.crowd.visits import Offer, Supply, begin_visit, gives_out_tasks, is_allowed_any
from studies.locking import locked
from studies.membership.members import add_new_worker
from studies.membership.models import Member, Study
from studies.pay.models import Visit
from studies.rows import rows_with
from studies.wording import gettext


class NotThisBrowser(EnrefError):
    code = "other_browser"

    def __init__(self) -> None:
        super().__init__(
            gettext("This participant ID has already been used here, in another browser.")
        )


class TurnedAway(EnrefError):
    code = "turned_away"

    def __init__(self) -> None:
        super().__init__(gettext("This study has no place for you at the moment."))


class Prospects(Protocol):
    """What the study holds for someone at its door. Later apps know this, and pass it in."""

    @property
    def supply(self) -> Supply: ...

    @property
    def offer(self) -> Offer: ...

    def has_place(self) -> bool:
        """Whether those inside leave them any work, counted at this moment."""


def would_admit(study: Study, prospects: Prospects) -> bool:
    """For a newcomer who has yet to press Begin. It reserves nothing."""
    rules = AdmissionSettings.of(study)
    if not (gives_out_tasks(study, rules) and prospects.supply and prospects.has_place()):
        return False
    cost = prospects.offer.ceiling
    return rules.budget is None or not cost or has_room(study, cost)


def find_participant(study: Study, participant_id: str) -> Member | None:
    if not participant_id:
        return None
    # The index leaves out those with no ID, and is used only if the query does too.
    with_id = "AND NOT (participant_id = '')"
    for member in rows_with(
        Member, participant_id=participant_id, study_id=study.pk, clause=with_id
    ):
        member.study = study
        return member
    return None


@transaction.atomic
def enter(
    study: Study, arrival: Arrival, prospects: Prospects, *, proven: Collection[int]
) -> Member:
    """The worker's place, made if need be. `proven` is the accounts that their browser holds."""
    study = locked(study)
    member = find_participant(study, arrival.participant_id)
    is_new = member is None
    if member is None:
        user = create_account(arrival.account_name, None)
        member = add_new_worker(study, user, arrival.participant_id)
    else:
        member = locked(member)
        _check_identity(member, arrival, proven)
    if arrival.is_signed and not member.is_verified:
        member.is_verified = True
        member.save(update_fields=["is_verified"])
    if is_new or not _resume_visit(member, arrival):
        _take_place(member, arrival, prospects)
    return member


def issue_resume_link(member: Member) -> str:
    user = member.user
    if user is None or user.has_usable_password() or not member.participant_id:
        raise EnrefError(
            "Only a worker from a platform can be given this link.", code="not_from_platform"
        )
    if user.memberships.exclude(study=member.study).exists():
        raise EnrefError(
            "This account is also in another study, which the link would open.",
            code="account_shared",
        )
    AccessLink.objects.filter(purpose=AccessLink.Purpose.RESUME, user=user).delete()
    return issue_link(AccessLink.Purpose.RESUME, user)


@transaction.atomic
def resume(token: str) -> User:
    user = spend_link(token, AccessLink.Purpose.RESUME).user
    assert user is not None
    _sign_out_everywhere(user)
    return user


def _take_place(member: Member, arrival: Arrival, prospects: Prospects) -> None:
    """A refusal also undoes a new account."""
    applicant = Applicant(member)
    is_wanted = member.is_worker and gives_out_tasks(member.study, applicant.rules)
    if not (is_wanted and is_allowed_any(applicant, prospects.supply) and prospects.has_place()):
        raise TurnedAway
    visit = begin_visit(member, prospects.offer, arrival.submission_id, arrival.platform_study)
    if applicant.rules.budget is not None and visit.ceiling and not make_room(member.study):
        raise TurnedAway


def _resume_visit(member: Member, arrival: Arrival) -> bool:
    """Whether the link leads to a visit that they have. Only a new submission begins another."""
    if not arrival.submission_id:
        return member.visits.exists()
    if Visit.objects.filter(member=member, submission_id=arrival.submission_id).exists():
        return True
    unnamed = member.visits.filter(submission_id="", ended_at=None)
    names = {"submission_id": arrival.submission_id, "platform_study": arrival.platform_study}
    return bool(unnamed.update(**names))


def _check_identity(member: Member, arrival: Arrival, proven: Collection[int]) -> None:
    user = member.user
    if user is None or user.has_usable_password():
        raise TurnedAway
    if user.pk in proven:
        return
    if arrival.is_signed:
        if not member.is_verified:
            _sign_out_everywhere(user)
    # The name is random, so it matches only when the page that made the account is sent again.
    elif member.is_verified or user.username != arrival.account_name:
        raise NotThisBrowser


def _sign_out_everywhere(user: User) -> None:
    """Whoever first typed the ID may not have been its owner."""
    user.set_unusable_password()
    user.username = f"worker-{secrets.token_hex(16)}"  # Their welcome page holds the old name.
    user.save(update_fields=["password", "username"])


def keep_codes(study: Study) -> None:
    """The default codes are random, so they are stored before anyone sees them."""
    EntrySettings.objects.get_or_create(study=study)
