"""The public doors: a platform's entry link, and a researcher's link to resume."""

from decimal import Decimal
from typing import Any

from django.core import signing
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from collector.door import Door
from enref.errors import EnrefError
from frontend.access import public_view
from frontend.accounts.views import sign_in
from frontend.backlog import is_past_capacity
from frontend.chat.rates import chat_rates, other_rates
from frontend.conflicts import seen
from frontend.crowd.holding import has_begun, held_page
from frontend.crowd.steps import address_of_next_step
from frontend.crowd.throttle import throttled
from frontend.languages.choosing import speak, speak_to_a_stranger
from frontend.questionnaires.debriefing import debriefing_of
from frontend.repeats import repeatable_while
from frontend.requests import absolute_url
from frontend.status import disk
from questionnaires.parting import unexplained
from studies.accounts import services as accounts
from studies.crowd import arrivals, entry, visits
from studies.crowd.arrivals import Arrival
from studies.models import AccessLink, Ending, EntrySettings, Member, Study, User
from studies.rows import having, row_with
from studies.versions import version_of
from studies.wording import gettext, said

#: In the session: each worker account that this browser has opened, since one is for one study.
_HELD = "worker_accounts"
_WELCOME_SECONDS = 3600
_HOLD_SECONDS = (5, 15)


def _is_holding_newcomers() -> bool:
    return is_past_capacity() or disk.is_full()


@public_view
@throttled
@repeatable_while(_is_holding_newcomers)
def enter(request: HttpRequest, key: str) -> HttpResponse:
    """Only a POST makes an account, so a link scanner cannot use up a worker's ID.

    Sent again, it leads to the same visit. So those who are held can be spared a receipt's writes.
    """
    door = row_with(EntrySettings, key=key)
    if door is None or not door.is_on or having(door, "study").study.is_demo:
        speak_to_a_stranger(request)
        raise Http404
    speak(request, door.study.language)
    if isinstance(request.user, User) and request.user.has_usable_password():
        return _notice(request, door.study, "signed_in")
    held = _held_accounts(request)
    try:
        arrival = _arrival(request, door)
    except EnrefError as error:
        # A signed link lasts minutes, so one that is reloaded has usually expired.
        claimed = arrivals.claimed_participant(door, request.GET)
        member = entry.find_participant(door.study, claimed)
        if member and member.user and member.user_id in held:
            return _go_in(request, member.user, door.study)
        return _notice(request, door.study, "bad_link", 400, message=said(error))
    try:
        return _admit(request, door, arrival, held)
    except entry.NotThisBrowser:
        return _notice(request, door.study, "another_browser", 403)
    except entry.TurnedAway:
        known = entry.find_participant(door.study, arrival.participant_id)
        is_proven = known and (arrival.is_signed or known.user_id in held)
        truth = debriefing_of(known) if known and is_proven and unexplained(known) else None
        hand_off = door.hand_off(Ending.TURNED_AWAY)
        url = visits.return_url(hand_off, arrival.participant_id, arrival.submission_id)
        context = {"code": hand_off.code, "return_url": url, "truth": truth}
        return _notice(request, door.study, "no_place", 200, **context)


@public_view
@throttled
def resume(request: HttpRequest, token: str) -> HttpResponse:
    speak_to_a_stranger(request)
    link = accounts.live_link(token, AccessLink.Purpose.RESUME)
    study = get_object_or_404(Study, members__user=link.user)
    speak(request, study.language)
    if request.method == "POST":
        return _go_in(request, entry.resume(token), study)
    return _notice(request, study, "resume")


def _arrival(request: HttpRequest, door: EntrySettings) -> Arrival:
    if request.method != "POST":
        return arrivals.read_arrival(door, request.GET, absolute_url(request, "/"))
    sealed = request.POST.get("arrival", "")
    try:
        return Arrival(*signing.loads(sealed, salt=door.key, max_age=_WELCOME_SECONDS))
    except signing.BadSignature as error:
        raise EnrefError(
            gettext("This page is too old. Open the study's link again."), code="page_expired"
        ) from error


def _admit(
    request: HttpRequest, door: EntrySettings, arrival: Arrival, held: set[int]
) -> HttpResponse:
    study = door.study
    known = entry.find_participant(study, arrival.participant_id)
    if not known and _is_holding_newcomers():
        return _hold(request, door, arrival)
    prospects = Door(study, known)
    if known or (has_begun(request) and _is_as_shown(request, prospects)):
        member = entry.enter(study, arrival, prospects, proven=held)
        assert member.user is not None
        if known:
            return _go_in(request, member.user, study)
        _keep_signed_in(request, member.user)
        return redirect(address_of_next_step(member))  # The door has just found them work.
    if not entry.would_admit(study, prospects):
        raise entry.TurnedAway
    context = {
        "invited_to": study,
        "pay": prospects.pay,
        "chat_rates": chat_rates(study),
        "other_rates": other_rates(study, prospects.offer.rates),
        "arrival": signing.dumps(arrival, salt=door.key),
        "seen": _version_of_terms(prospects),
        "terms_changed": has_begun(request),
    }
    return render(request, "crowd/welcome.html", context)


def _hold(request: HttpRequest, door: EntrySettings, arrival: Arrival) -> HttpResponse:
    """The page asks again with the arrival sealed, since a signed link may expire meanwhile."""
    sealed = signing.dumps(arrival, salt=door.key)
    response = held_page(request, sealed, status=503, between=_HOLD_SECONDS, study=door.study)
    response._has_been_logged = True  # type: ignore[attr-defined]  # It is no fault.
    return response


def _is_as_shown(request: HttpRequest, prospects: Door) -> bool:
    return seen(request) in (None, _version_of_terms(prospects))


def _version_of_terms(prospects: Door) -> str:
    return version_of(prospects.offer._replace(ceiling=Decimal(0)))


def _held_accounts(request: HttpRequest) -> set[int]:
    proofs: dict[str, str] = request.session.get(_HELD, {})
    users = User.objects.filter(pk__in=proofs) if proofs else ()
    held = {user.pk for user in users if user.get_session_auth_hash() == proofs[str(user.pk)]}
    return held | ({request.user.pk} if isinstance(request.user, User) else set())


def _go_in(request: HttpRequest, user: User, study: Study) -> HttpResponse:
    _keep_signed_in(request, user)
    if not Member.objects.get(user=user, study=study).roles:
        return redirect("home")
    return redirect("crowd:go_on", study.slug)


def _keep_signed_in(request: HttpRequest, user: User) -> None:
    proofs = request.session.get(_HELD, {})
    # Signing in again would spoil the forms that are open in their other tabs.
    if request.user != user or proofs.get(str(user.pk)) != user.get_session_auth_hash():
        with transaction.atomic():  # One commit for its three writes.
            sign_in(request, user)
    # Storing it renews the sign-in, which so cannot expire during the visit.
    request.session[_HELD] = proofs | {str(user.pk): user.get_session_auth_hash()}


def _notice(
    request: HttpRequest, study: Study, kind: str, status: int = 200, **context: Any
) -> HttpResponse:
    context |= {"invited_to": study, "kind": kind}
    return render(request, "crowd/door.html", context, status=status)
