"""What a worker can do in a room. Each of these is safe to repeat."""

from datetime import timedelta
from typing import Any

from django.utils import timezone

from collector import script
from collector.authorship import believable
from collector.drafts import origin_after_draft
from collector.goals import goals_of, owes_goals
from collector.hot_queries import messages_with_key, room_with_seats
from collector.models import MAX_MESSAGE_LENGTH, MAX_MESSAGES, Message, Report, Seat
from collector.pay import Event
from collector.services import rooms
from collector.services.rooms import Change, changing, seat_among
from collector.updates import RoomUpdate, room_update
from enref.authorship import DeskRecord, as_meta
from enref.conversation import Origin, Turn
from enref.errors import EnrefError
from enref.lines import NOT_TEXT
from enref.tokens import token_spans
from scenarios.models import MIN_ROLES
from studies.rows import insert, save_fields
from studies.wording import gettext, ngettext

#: A worker may send this many messages at once, and then one for each `PACE`.
BURST = 20
PACE = timedelta(seconds=1)
#: How long a partner is kept waiting for someone who has closed the page.
TIME_TO_RETURN = timedelta(seconds=90)


def catch_up(room_id: int, member_id: int, *, after: int = 0) -> RoomUpdate:
    """The room, with the messages that follow a number. Most calls need no lock."""
    room, seats = room_with_seats(room_id, lock=False)
    now = timezone.now()
    has_returned = seat_among(seats, member_id).state == Seat.State.AWAY
    if has_returned or any(seat.deadline and seat.deadline <= now for seat in seats):
        with changing(room_id) as change:
            seat = seat_among(change.seats, member_id)
            if seat.state == Seat.State.AWAY:
                _save_active(change, seat)
        room, seats = change.room, change.seats
    if after >= room.last_number or not seat_among(seats, member_id).is_taken:
        return room_update(room, seats, (), now)
    return room_update(room, seats, room.messages.filter(number__gt=after).order_by("number"), now)


def say(
    room_id: int,
    member_id: int,
    *,
    key: str,
    text: str,
    role: int = 0,
    origin: Origin = "typed",
    writing: object = None,
    desk: DeskRecord | None = None,
    draft: int | None = None,
) -> RoomUpdate:
    """Add a message to the log. `role` counts only for a worker who plays every role.

    `writing` is whatever the browser reported. The caller vouches for `origin` and `desk`.
    `draft` is the `ModelTurn.after` of the draft that it began as.
    """
    text = _acceptable(text)
    with changing(room_id) as change:
        room, seat = change.room, seat_among(change.seats, member_id)
        if not seat.is_taken and key != seat.last_key:
            raise EnrefError(
                gettext("This chat is over for you, so the message was not sent."), code="chat_over"
            )
        change.messages += messages_with_key(room, key)
        if seat.is_taken and not change.messages:
            seconds = (change.now - room.started_at).total_seconds()
            written = believable(writing, text, seconds)
            meta = as_meta(written, desk)
            origin = origin_after_draft(seat, draft, text, written) if draft else origin
            origin = "canned" if origin == "typed" and desk and desk.canned else origin
            append(change, seat, key, text, role if seat.plays_both else seat.role, origin, meta)
            let_script_answer(change, seat)
    return change.update()


def let_script_answer(change: Change, visitor: Seat) -> None:
    if line := script.next_line(change.seats, visitor):
        seat, text = line
        append(change, seat, f"script-{change.room.last_number}", text, seat.role, "model")


def stay(room_id: int, member_id: int) -> RoomUpdate:
    """They are typing, or have answered the idle warning."""
    with changing(room_id) as change:
        if (seat := seat_among(change.seats, member_id)).is_taken:
            _save_active(change, seat)
    return change.update()


def step_away(room_id: int, member_id: int) -> RoomUpdate:
    """They have closed the page. A hidden tab or a broken connection does not come here."""
    with changing(room_id) as change:
        seat = seat_among(change.seats, member_id)
        if seat.state == Seat.State.ACTIVE and len(change.taken) > 1:
            rooms.set_state(seat, Seat.State.AWAY, change.now + TIME_TO_RETURN)
    return change.update()


def offer_to_finish(room_id: int, member_id: int, *, agree: bool = True) -> RoomUpdate:
    """The chat is stored once everyone who is still in it agrees."""
    with changing(room_id) as change:
        room, seat = change.room, seat_among(change.seats, member_id)
        if seat.is_taken:
            if agree and room.turns < room.min_turns:
                raise EnrefError(
                    ngettext(
                        "The chat needs {count} turn, and has {turns}.",
                        "The chat needs {count} turns, and has {turns}.",
                        room.min_turns,
                        turns=room.turns,
                    ),
                    code="too_few_turns",
                )
            if agree and owes_goals(seat):
                raise EnrefError(
                    gettext("Tick all your goals before you finish."), code="goals_open"
                )
            seat.wants_to_finish = agree
            _save_active(change, seat, "wants_to_finish")
    return change.update()


def tick_goal(room_id: int, member_id: int, number: int, *, done: bool = True) -> RoomUpdate:
    """Unticking one that is required takes back their offer to finish."""
    with changing(room_id) as change:
        if (seat := seat_among(change.seats, member_id)).is_taken:
            if number not in (goal.number for goal in goals_of(seat)):
                raise EnrefError(gettext("You have no such goal."), code="no_such_goal")
            others = set(seat.goals_done) - {number}
            seat.goals_done = sorted(others | {number} if done else others)
            seat.wants_to_finish = seat.wants_to_finish and not owes_goals(seat)
            _save_active(change, seat, "goals_done", "wants_to_finish")
    return change.update()


def carry_on_alone(room_id: int, member_id: int) -> None:
    """Take over the roles of those who have gone."""
    with changing(room_id) as change:
        seat = seat_among(change.seats, member_id)
        if not (seat.is_taken and change.can_be_played_alone):
            raise EnrefError(
                gettext("You can play the other roles only after everyone else has left."),
                code="partner_present",
            )
        seat.plays_both = True
        _save_active(change, seat, "plays_both")


def leave(room_id: int, member_id: int) -> None:
    with changing(room_id) as change:
        seat = seat_among(change.seats, member_id)
        if seat.is_taken:
            rooms.depart(change, seat, Seat.State.LEFT, Event.LEAVES)


def report_partner(
    room_id: int, member_id: int, reason: Report.Reason, comment: str = "", role: int | None = None
) -> None:
    """Leave with pay. The others are told only that they have left.

    `role` says whom they report, where there is more than one partner.
    """
    with changing(room_id) as change:
        seat = seat_among(change.seats, member_id)
        others = [other for other in change.seats if other != seat]
        if not others:
            raise EnrefError(gettext("A solo chat has no partner to report."), code="no_partner")
        named = [other for other in others if role in (None, other.role)]
        if len(named) != 1:
            raise EnrefError(gettext("Say which of the others you report."), code="partner_unclear")
        [partner] = named
        change.room.reports.get_or_create(
            reporter=seat.member,
            defaults={"reported": partner.member, "reason": reason, "comment": comment},
        )
        if seat.is_taken:
            rooms.depart(change, seat, Seat.State.LEFT, Event.REPORTS)


def _acceptable(text: str) -> str:
    text = text.strip()
    if len(text) > MAX_MESSAGE_LENGTH:
        raise EnrefError(
            gettext(
                "A message can have {most:,} characters, and this has {length:,}.",
                most=MAX_MESSAGE_LENGTH,
                length=len(text),
            ),
            code="message_too_long",
        )
    if NOT_TEXT.search(text):
        raise EnrefError(
            gettext("The message holds a character that is not text."), code="not_text"
        )
    if not token_spans(Turn("", text)):
        raise EnrefError(gettext("The message is empty."), code="message_empty")
    return text


def append(
    change: Change,
    seat: Seat,
    key: str,
    text: str,
    role: int,
    origin: Origin = "typed",
    meta: dict[str, Any] | None = None,
) -> None:
    """The one way into the log, for a person's message and a model's."""
    room = change.room
    if room.last_number >= MAX_MESSAGES:
        raise EnrefError(
            gettext("A chat can have {most} messages. Please finish this one.", most=MAX_MESSAGES),
            code="too_many_messages",
        )
    if role >= MIN_ROLES and role != seat.role and role >= len(room.scenario_version.roles):
        raise EnrefError(gettext("This scenario has no such role."), code="no_such_role")
    seat.paced_until = max(seat.paced_until, change.now) + PACE
    if seat.paced_until > change.now + BURST * PACE:
        raise EnrefError(
            gettext("You are sending messages too fast. Wait a moment and send it again."),
            code="too_fast",
        )
    seat.messages_sent += 1
    seat.last_key = key
    _save_active(change, seat, "paced_until", "messages_sent", "last_key")
    room.last_number += 1
    room.turns += role != room.last_role
    room.last_role = role
    message = Message(room=room, number=room.last_number, role=role, key=key, text=text)
    message.seat, message.sent_at, message.origin, message.meta = seat, change.now, origin, meta
    insert(message)
    change.messages.append(message)


def _save_active(change: Change, seat: Seat, *other_fields: str) -> None:
    rooms.mark_active(seat, change.now)
    save_fields(seat, ["state", "deadline", *other_fields])
