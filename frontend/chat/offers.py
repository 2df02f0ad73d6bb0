from dataclasses import replace

from django.template.defaultfilters import pluralize
from django.urls import reverse

from collector import selectors
from collector.casting import Casting, Player
from collector.models import ChatSettings
from enref.facts import translatable
from frontend.chat.rates import chat_rates, terms_of_duty
from frontend.studies.offers import Offer
from scenarios.models import PLAIN_LINEUPS, RoleKind
from studies.models import Member, PaySettings, Work
from studies.pay.money import written
from studies.wording import gettext, ngettext, said

Mode = ChatSettings.Mode

PAIRED_TITLE = translatable("Chat with a partner")


def offers(member: Member) -> list[Offer]:
    return (_to_write(member) if member.is_worker else []) + (
        _to_watch(member) if member.is_researcher else []
    )


def _to_write(member: Member) -> list[Offer]:
    slug = member.study.slug
    if seat := selectors.open_seat(member):
        url = reverse("chat:room", args=[slug, seat.room_id])
        description = gettext("It is as you left it.")
        return [_to_return_to(gettext("Your chat"), description, gettext("Under way"), url)]

    if not member.may_do(Work.CHAT):
        return []
    casting, shift = Casting(member.study), selectors.open_shift(member)
    if shift:
        title = gettext("On duty as {role}", role=shift.kind.name)
        description = gettext("Chats reach you only while the waiting room is open.")
        url = reverse("chat:queue", args=[slug])
        return [_to_return_to(title, description, _demand(shift.kind, casting), url)]
    duties = casting.duties_of(member.pk) if casting.settings.offers(Mode.PAIRED) else []
    found = [_duty(member, kind, casting) for kind in duties]
    waiting = [member_id for member_id, *_ in selectors.waiting_players(member.study)]
    if member.pk in waiting:
        url = reverse("chat:queue", args=[slug])
        description = gettext("You are in the waiting room.")
        found.append(_to_return_to(gettext(PAIRED_TITLE), description, gettext("Waiting"), url))
    elif casting.settings.offers(Mode.PAIRED) and (
        not duties or casting.lineups_for(Player(member.pk))
    ):
        found.append(_paired(member, casting))
    has_plain_roles = not casting.kinds or set(casting.lineups) & set(PLAIN_LINEUPS)
    if casting.settings.offers(Mode.SOLO) and has_plain_roles:
        reason = selectors.chat_obstacle(member, Mode.SOLO, casting=casting)
        found.append(
            Offer(
                gettext("Write a chat alone"),
                gettext("You play every role, so there is no waiting."),
                said(reason or _length(casting)),
                url="" if reason else reverse("chat:solo", args=[slug]),
                work=Work.CHAT,
            )
        )
    return found


def _to_return_to(title: str, description: str, status: str, url: str) -> Offer:
    return Offer(title, description, status, url, gettext("Return"), post=False, in_progress=True)


def _paired(member: Member, casting: Casting) -> Offer:
    description = gettext("You play a role in a short, everyday chat, and someone else answers.")
    if casting.kinds:
        description = gettext("You play a role in a short chat.")
    if reason := selectors.chat_obstacle(member, Mode.PAIRED, casting=casting):
        return Offer(gettext(PAIRED_TITLE), description, said(reason))
    if selectors.nobody_is_on_duty(member, casting):
        status = gettext("No partner is on duty at the moment. You can wait for one.")
    elif not casting.kinds and selectors.waiting_players(member.study):
        status = gettext("Someone is waiting now")
    else:
        status = _length(casting)
    url = reverse("chat:join", args=[member.study.slug])
    offer = Offer(gettext(PAIRED_TITLE), description, status, url)
    if not casting.kinds:
        return replace(offer, work=Work.CHAT)
    rates = [] if member.is_researcher else chat_rates(member.study, member)
    currency = PaySettings.of(member.study).currency
    return replace(offer, pay=" · ".join(f"{what}: {written(r, currency)}" for what, r in rates))


def _duty(member: Member, kind: RoleKind, casting: Casting) -> Offer:
    terms = terms_of_duty(member, kind.rate, is_hourly=kind.is_hourly)
    title = gettext("Go on duty as {role}", role=kind.name)
    description = " ".join(
        filter(None, [gettext("One chat follows another until you go off duty."), terms])
    )
    if reason := selectors.chat_obstacle(member, Mode.PAIRED, duty=kind.pk, casting=casting):
        return Offer(title, description, said(reason))
    url = reverse("chat:go_on_duty", args=[member.study.slug, kind.pk])
    return Offer(title, description, _demand(kind, casting), url)


def _demand(kind: RoleKind, casting: Casting) -> str:
    users = selectors.users_waiting(kind, casting)
    if not users:
        return gettext("Nobody is waiting")
    return ngettext("{count} user is waiting", "{count} users are waiting", users)


def _length(casting: Casting) -> str:
    return ngettext("{count} turn or more", "{count} turns or more", casting.settings.min_turns)


def _to_watch(member: Member) -> list[Offer]:
    study = member.study
    live, waiting = (
        selectors.live_rooms(study).count(),
        selectors.waiting_tickets(study).filter(shift=None).count(),
    )
    if not waiting and not study.rooms.exists():
        return []
    status = f"{live} under way, {waiting} worker{pluralize(waiting)} waiting"
    if on_duty := selectors.open_shifts(study).count():
        status += f", {on_duty} on duty"
    if reports := selectors.reports_in(study).count():
        status += f", {reports} report{pluralize(reports)}"
    description = "Watch chats as they are written, and read what workers have reported."
    url = reverse("chat:overview", args=[study.slug])
    return [Offer("Live chats", description, status, url, "Watch", post=False)]
