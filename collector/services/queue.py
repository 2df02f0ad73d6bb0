"""What a worker can do in the waiting room: join, go on duty, wait and leave.

It runs under the study's lock, so that two who arrive together cannot miss each other. Only a page
that asks while nothing changes is answered without it. A whole crowd waits for that lock, so what
may bar a worker is asked before it is taken.
"""

from datetime import datetime, timedelta
from functools import partial

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from collector import selectors, waiting
from collector.casting import Casting, Player
from collector.models import ChatSettings, Room, Ticket
from collector.pay import paid_for_waiting, wait_key, wait_rate
from collector.phrases import NoChat
from collector.quota import quota_is_full
from collector.services import chatting, promises, shifts, starting, tickets
from collector.services.rooms import take_seat
from collector.updates import QueueUpdate
from enref.errors import EnrefError
from enref.facts import Fact, fact_of
from scenarios.models import PLAIN_LINEUPS, RoleKind
from studies.locking import locked
from studies.models import Member, Study, Work
from studies.pay.earnings import latest_visit
from studies.pay.ledger import record_work
from studies.rows import row_with, save_fields
from studies.wording import said

#: Longer than a minute, which is how often a browser may let a hidden tab run.
PRESENCE = timedelta(seconds=75)
#: It is not renewed more often than this, which still leaves it over that minute.
RENEWED_AFTER = timedelta(seconds=10)

_PAIRED = ChatSettings.Mode.PAIRED


def join(member: Member) -> None:
    """Take a place, or keep the one they have. They are matched once their page is open."""
    casting = Casting(member.study)
    bars_them = partial(selectors.chat_obstacle, member, _PAIRED, casting=casting, is_reserved=True)
    reason = bars_them()
    with tickets.queue_of(member.study) as now:
        if selectors.open_seat(member):
            return
        ticket = tickets.current(member, now)
        if ticket and not ticket.has_missed:
            return
        # A match that has just lapsed may have freed a place.
        if reason := reason and bars_them():
            raise reason.error()
        promises.promise_place(tickets.issue(member, now), casting, now)


def go_on_duty(member: Member, kind: RoleKind) -> None:
    """They are matched in this kind of role, chat after chat, until they leave the queue."""
    with tickets.queue_of(member.study) as now:
        if selectors.open_seat(member):
            return
        ticket = tickets.current(member, now)
        if ticket and not ticket.has_missed and tickets.player_of(ticket).duty == kind.pk:
            return
        casting = Casting(member.study)
        if reason := selectors.chat_obstacle(
            member, _PAIRED, duty=kind.pk, casting=casting, is_reserved=True
        ):
            raise reason.error()
        if ticket:
            tickets.drop(ticket, now)
        ticket = tickets.issue(member, now, shifts.begin(member, locked(kind), now))
        promises.promise_place(ticket, casting, now)


def change_partner(member: Member, room_id: int) -> None:
    """Leave a chat for the queue. If the queue refuses them, they keep their seat."""
    with tickets.queue_of(member.study):
        chatting.leave(room_id, member.pk)
        join(member)


def can_change_partner(member: Member, room_id: int) -> bool:
    """Tried and undone, since leaving may both complete their visit and free a place."""
    try:
        with transaction.atomic():
            change_partner(member, room_id)
            transaction.set_rollback(True)
    except EnrefError:
        return False
    return True


def attend(member: Member, *, ready: bool = False) -> QueueUpdate:
    """Their page is open: look for a partner, and say how things stand."""
    earlier, casting = selectors.ticket_of(member), Casting(member.study)
    if not ready and (update := _without_lock(member, earlier, casting)):
        return update
    cleared = earlier if earlier and _is_clear(earlier, casting) else None
    with tickets.queue_of(member.study) as now:
        if (ticket := tickets.current(member, now)) is None:
            return _outside(member, casting)
        reason = None if _is_still_clear(ticket, cleared) else _obstacle_to(ticket, casting)
        if reason := reason or _lacks_money(ticket, casting, now):
            _pay_wait(ticket, now)
            tickets.drop(ticket, now)
            return QueueUpdate("out", said(reason))

        ticket.present_until = now + PRESENCE
        ticket.is_ready = ticket.is_ready or (ready and ticket.match is not None)
        save_fields(ticket, ["present_until", "is_ready"])
        if ticket.has_missed:
            return QueueUpdate("missed")
        if ticket.shift:
            shifts.note_presence(ticket.shift, now)
        room = ticket.match or starting.propose(tickets.player_of(ticket), casting, now)
        room = room or starting.propose_with_model(ticket, casting, now)
        if room is None:
            return _keep_waiting(ticket, casting, now)
        if ticket.is_ready and not row_with(Ticket, match_id=room.pk, is_ready=False):
            if starting.start(room, casting, now):
                return QueueUpdate("chatting", room=room.pk)
            return _keep_waiting(ticket, casting, now)
        return waiting.matched(ticket, room, now)


def _is_clear(ticket: Ticket, casting: Casting) -> bool:
    is_plain = not (ticket.shift_id or waiting.new_visit_began(ticket))
    return is_plain and not waiting.obstacle_to(ticket, None, casting)


def _is_still_clear(ticket: Ticket, cleared: Ticket | None) -> bool:
    """Only the quota is kept by the lock. The rest could as well change just after it."""
    if cleared is None or ticket.joined_at != cleared.joined_at:
        return False
    return bool(ticket.match_id) or not (cleared.match_id or quota_is_full(ticket.member.study))


def _obstacle_to(ticket: Ticket, casting: Casting) -> Fact | None:
    if began := waiting.new_visit_began(ticket):
        ticket.joined_at = began  # The last visit was paid for the wait so far.
        ticket.promised = None
        ticket.save(update_fields=["joined_at", "promised"])
    return waiting.obstacle_to(ticket, tickets.player_of(ticket).duty, casting)


def _without_lock(member: Member, ticket: Ticket | None, casting: Casting) -> QueueUpdate | None:
    now = timezone.now()
    if ticket is None:
        seat = selectors.open_seat(member)
        return QueueUpdate("chatting", room=seat.room_id) if seat else None
    if ticket.present_until <= now:
        return None
    update = waiting.update_if_settled(ticket, casting, now)
    if update and ticket.present_until < now + PRESENCE - RENEWED_AFTER:
        # One who stays present changes nobody's chance of a match.
        unchanged = Ticket.objects.filter(pk=ticket.pk, present_until=ticket.present_until)
        return update if unchanged.update(present_until=now + PRESENCE) else None
    return update


def step_away(member: Member) -> None:
    """A page has closed. If they have another open, it hears of this and attends again."""
    if not selectors.ticket_of(member):
        return
    with tickets.queue_of(member.study) as now:
        if ticket := selectors.ticket_of(member):
            ticket.present_until = min(ticket.present_until, now)
            save_fields(ticket, ["present_until"])
            tickets.unmatch(ticket)


def leave(member: Member) -> None:
    """Out of the queue, and off duty. A shift lasts as long as its chat does."""
    with tickets.queue_of(member.study) as now:
        if ticket := tickets.current(member, now):
            tickets.drop(ticket, now)


def start_solo(member: Member) -> int:
    """The ID of a new room for them alone, or of the room that they are already in."""
    with tickets.queue_of(member.study) as now:
        if seat := selectors.open_seat(member):
            return seat.room_id
        if ticket := tickets.current(member, now):
            tickets.drop(ticket, now)
        reason = selectors.chat_obstacle(member, ChatSettings.Mode.SOLO)
        found = selectors.next_scenario(member.study, [Player(member.pk)], PLAIN_LINEUPS)
        if reason or found is None:
            raise (reason or NoChat.NO_SCENARIO()).error()
        _, scenario_id = found
        room = starting.open_room(Casting(member.study), scenario_id, now, state=Room.State.LIVE)
        promises.promise_solo(take_seat(room, member.pk, role=0, waited=None), member)
        return room.pk


def sweep_queues() -> None:
    now = timezone.now()
    unanswered = Room.objects.filter(state=Room.State.PROPOSED, ready_by__lte=now)
    forsaken = Ticket.objects.filter(present_until__lte=now - tickets.PLACE_KEPT)
    due = Q(pk__in=unanswered.values("study")) | Q(pk__in=forsaken.values("study"))
    for study in Study.objects.filter(due):
        with transaction.atomic():
            tickets.enforce_deadlines(locked(study), now)
    for shift in shifts.lapsed(now).select_related("member__study"):
        with tickets.queue_of(shift.member.study):
            tickets.end_if_lapsed(shift, now)


def _lacks_money(ticket: Ticket, casting: Casting, now: datetime) -> Fact | None:
    """Only a new place, or more time on duty, has still to be reserved."""
    try:
        promises.promise_place(ticket, casting, now)
    except EnrefError as refusal:
        return fact_of(refusal)
    return None


def _outside(member: Member, casting: Casting) -> QueueUpdate:
    if seat := selectors.open_seat(member):
        return QueueUpdate("chatting", room=seat.room_id)
    if casting.duties_of(member.pk):  # Why they could not be a user may be nothing to them.
        return QueueUpdate("out")
    return QueueUpdate("out", said(selectors.chat_obstacle(member, _PAIRED, casting=casting) or ""))


def _keep_waiting(ticket: Ticket, casting: Casting, now: datetime) -> QueueUpdate:
    if waiting.is_overdue(ticket, casting, now) and _pay_wait(ticket, now):
        promises.promise_another_wait(ticket)
    return waiting.still_waiting(ticket, casting, now)


def _pay_wait(ticket: Ticket, now: datetime) -> bool:
    """Whether it was paid now. Waiting is part of being on duty, and is not paid beside it."""
    member = ticket.member
    if ticket.has_missed or ticket.shift or paid_for_waiting(member) is not None:
        return False
    if (visit := latest_visit(member)) and visit.ended_at:
        return False
    seconds = (now - ticket.joined_at).total_seconds()
    record_work(member, Work.WAIT, wait_key(member), seconds=seconds, amount=wait_rate(ticket))
    return True
