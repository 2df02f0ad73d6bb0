"""A live room's lock, its deadlines, and what follows when somebody goes."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from decimal import Decimal

from django.db import transaction
from django.utils import timezone

from collector.goals import owes_goals
from collector.hot_queries import room_with_seats
from collector.models import MAX_MESSAGES, Message, ModelTurn, Room, Seat, Shift
from collector.pay import Event, is_broken, is_hourly, own_rate, seat_key, seat_rate, work_due
from collector.push import push, room_group
from collector.services import shifts
from collector.services.finishing import store_chat
from collector.updates import RoomUpdate, room_update
from enref.errors import EnrefError
from scenarios.models import RoleKind
from studies.models import Work
from studies.pay.ledger import record_work
from studies.pay.models import Rates
from studies.rows import save_fields
from studies.wording import gettext

#: A time-out always comes this long after its warning, even if the server was down meanwhile.
WARNING = timedelta(minutes=1)
#: A worker who plays every role keeps nobody waiting, so may be silent this many times longer.
SOLO_LENIENCE = 3

_LOG_FIELDS = ["revision", "last_number", "last_role", "turns"]


@dataclass
class Change:
    """A room and its seats, while they are locked."""

    room: Room
    seats: list[Seat]
    now: datetime
    messages: list[Message] = field(default_factory=list)

    @property
    def taken(self) -> list[Seat]:
        return [seat for seat in self.seats if seat.is_taken]

    @property
    def people(self) -> list[Seat]:
        """The taken seats that no model holds."""
        return [seat for seat in self.taken if not seat.is_model]

    @property
    def can_be_played_alone(self) -> bool:
        """Only plain roles can be taken over, since a kind says who may hold it."""
        return len(self.taken) == 1 and not any(seat.kind_id for seat in self.seats)

    def update(self) -> RoomUpdate:
        return room_update(self.room, self.seats, self.messages, self.now)


def seat_among(seats: list[Seat], member_id: int) -> Seat:
    for seat in seats:
        if seat.member_id == member_id:
            return seat
    raise EnrefError(gettext("You have no part in this chat."), code="no_seat")


@contextmanager
def changing(room_id: int) -> Iterator[Change]:
    """Every write to a live room: apply its deadlines first, and tell the browsers afterwards."""
    with transaction.atomic():
        room, seats = room_with_seats(room_id, lock=True)
        change = Change(room, seats, timezone.now())
        _leave_out_outage(change)
        _enforce_deadlines(change)
        yield change
        if room.state == Room.State.LIVE:
            _draw_consequences(change)
        room.revision += 1
        save_fields(room, _LOG_FIELDS)
        push(room_group(room_id), change.update())


def take_seat(
    room: Room,
    member_id: int | None,
    *,
    role: int,
    waited: timedelta | None,
    kind: RoleKind | None = None,
    shift: Shift | None = None,
    rates: Rates | None = None,
) -> Seat:
    """With no member it is a model's. A member who has not waited plays every role.

    `rates` are those of their place in the queue, whose reserved pay passes to the seat.
    """
    seat = Seat(
        room=room,
        member_id=member_id,
        scenario_id=room.scenario_version.scenario_id,
        role=role,
        kind=kind,
        shift=shift,
        is_optional=room.scenario_version.characters[role].optional,
        plays_both=member_id is not None and waited is None,
        waited_seconds=None if waited is None else max(0, round(waited.total_seconds())),
        paced_until=room.started_at,
    )
    if not is_hourly(seat):
        seat.rate = shift.rate if shift else own_rate(kind, rates or {}) if kind else None
        if rates:
            seat.rate = Decimal(rates[Work.CHAT]) if seat.rate is None else seat.rate
            seat.wait_rate = Decimal(rates[Work.WAIT])
            seat.promised = seat_rate(seat, Work.CHAT) + seat.wait_rate
    mark_active(seat, room.started_at)
    seat.save()
    return seat


def mark_active(seat: Seat, now: datetime) -> None:
    """Sets `state` and `deadline`, for the caller to save."""
    minutes = seat.room.idle_minutes * (SOLO_LENIENCE if seat.plays_both else 1)
    seat.state = Seat.State.ACTIVE
    seat.deadline = None if seat.is_model else now + timedelta(minutes=minutes) - WARNING


def set_state(seat: Seat, state: Seat.State, deadline: datetime | None = None) -> None:
    seat.state, seat.deadline = state, deadline
    save_fields(seat, ["state", "deadline"])


def depart(change: Change, seat: Seat, how: Seat.State, event: Event) -> None:
    _pay(change, seat, event)
    set_state(seat, how)
    if seat.shift and how == Seat.State.TIMED_OUT:
        shifts.end(seat.shift, change.now)
    elif seat.shift:
        shifts.note_presence(seat.shift, change.now)


def close(change: Change, state: Room.State) -> None:
    for seat in change.taken:
        depart(change, seat, Seat.State.STAYED, Event.CHAT_ENDS)
    if any(seat.kind_id for seat in change.seats):
        ModelTurn.objects.filter(seat__in=change.seats).delete()
    change.room.state = state
    change.room.save(update_fields=["state", "chat"])


def unseat(room_id: int, member_id: int) -> None:
    """Take one worker out, with pay. To the others it is as if they had left."""
    with changing(room_id) as change:
        for seat in change.taken:
            if seat.member_id == member_id:
                depart(change, seat, Seat.State.REMOVED, Event.CHAT_ENDS)


def stop(room_id: int) -> None:
    """End a chat over its writers' heads. They are paid, and its text is kept."""
    with changing(room_id) as change:
        if change.room.state == Room.State.LIVE:
            close(change, Room.State.STOPPED)


def sweep_rooms() -> None:
    overdue = Seat.objects.filter(deadline__lte=timezone.now())
    for room_id in set(overdue.values_list("room", flat=True)):
        with changing(room_id):
            pass


def _pay(change: Change, seat: Seat, event: Event) -> None:
    if seat.member is None or (work := work_due(seat, change.seats, event)) is None:
        return
    seconds = (change.now - change.room.started_at).total_seconds()
    if work == Work.WAIT:
        seconds += seat.waited_seconds or 0
    if is_hourly(seat):
        seconds = 0  # The shift has counted them.
    amount = seat_rate(seat, work)
    record_work(seat.member, work, seat_key(seat, work), seconds=seconds, amount=amount)
    seat.is_paid = True
    # One who is paid for a wait may still finish the chat alone.
    seat.promised = seat_rate(seat, Work.CHAT) if work == Work.WAIT else Decimal(0)
    save_fields(seat, ["is_paid", "promised"])


def _leave_out_outage(change: Change) -> None:
    """Only a server that is down lets a whole room stay silent past its idle limit."""
    deadlines = [seat.deadline for seat in change.seats if seat.deadline]
    if deadlines and (outage := change.now - max(deadlines) - WARNING) > timedelta(0):
        shifts.leave_out([seat.shift_id for seat in change.taken if seat.shift_id], outage)


def _enforce_deadlines(change: Change) -> None:
    # Waiting is not idling. Every change comes here, so a silence counts from the end of the wait.
    for seat in change.people:
        if _waits_for_others(change, seat):
            mark_active(seat, change.now)
            save_fields(seat, ["deadline"])
    for seat in change.seats:
        if seat.deadline is None or seat.deadline > change.now:
            continue
        if seat.state == Seat.State.ACTIVE:
            set_state(seat, Seat.State.IDLE, change.now + WARNING)
        else:
            depart(change, seat, Seat.State.TIMED_OUT, Event.TIMES_OUT)


def _waits_for_others(change: Change, seat: Seat) -> bool:
    """For them to come back, to press Finish or to answer. It is never true of everyone."""
    others = [other for other in change.people if other is not seat]
    if seat.state != Seat.State.ACTIVE:
        return False
    if change.room.last_role == seat.role and any(other.is_model for other in change.taken):
        return change.room.last_number < MAX_MESSAGES  # The model will answer or fail.
    if not others:
        return False
    if seat.wants_to_finish or all(other.state != Seat.State.ACTIVE for other in others):
        return True
    return change.room.last_role == seat.role and not all(o.wants_to_finish for o in others)


def _draw_consequences(change: Change) -> None:
    people, room = change.people, change.room
    all_agree = all(seat.wants_to_finish for seat in people)
    if not people:
        close(change, Room.State.EXPIRED)
    elif not is_broken(change.seats):
        if all_agree:
            _finish(change)
    elif change.can_be_played_alone and not all_agree:
        (stayer,) = people
        if not stayer.is_paid:
            _pay(change, stayer, Event.PARTNER_GOES)
    elif room.turns >= room.min_turns and not any(
        owes_goals(seat) for seat in change.seats if not seat.is_optional
    ):
        _finish(change)
    else:
        close(change, Room.State.EXPIRED)


def _finish(change: Change) -> None:
    change.room.chat = store_chat(change.room, change.seats)
    close(change, Room.State.FINISHED)
