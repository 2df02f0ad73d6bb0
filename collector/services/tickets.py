"""A place in the waiting room: its lock, its deadlines, and how it is given up."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from collector import selectors
from collector.casting import Player
from collector.models import Room, Shift, Ticket
from collector.push import push, queue_group
from collector.services import shifts
from studies.locking import locked
from studies.models import Member, Study
from studies.remembering import remembering

#: How long an absent worker keeps their place.
PLACE_KEPT = timedelta(minutes=2)

_ASK_AGAIN = {"changed": True}


@contextmanager
def queue_of(study: Study) -> Iterator[datetime]:
    with transaction.atomic(), remembering():
        locked(study)
        now = timezone.now()
        _dissolve_unanswered(study)
        yield now


def enforce_deadlines(study: Study, now: datetime) -> None:
    _dissolve_unanswered(study)
    study.tickets.filter(match=None, present_until__lte=now - PLACE_KEPT).delete()


def _dissolve_unanswered(study: Study) -> None:
    for room in selectors.unanswered_rooms(study):
        silent = room.tickets.filter(is_ready=False)
        for shift in Shift.objects.filter(pk__in=silent.values("shift")):
            shifts.end(shift)
        silent.update(has_missed=True)
        dissolve(room)


def current(member: Member, now: datetime) -> Ticket | None:
    """Their ticket. Someone on duty who comes back from a chat gets a new one."""
    ticket = selectors.ticket_of(member)
    if ticket and not ticket.match_id and ticket.present_until <= now - PLACE_KEPT:
        ticket.delete()
        ticket = None
    shift = ticket.shift if ticket else selectors.open_shift(member)
    if shift and end_if_lapsed(shift, now):
        return None
    if ticket is None and shift and not selectors.open_seat(member):
        return issue(member, now, shift)
    return ticket


def issue(member: Member, now: datetime, shift: Shift | None = None) -> Ticket:
    ticket = Ticket(member=member, study=member.study, shift=shift)
    ticket.joined_at = ticket.present_until = now
    ticket.save()
    return ticket


def player_of(ticket: Ticket) -> Player:
    return Player(ticket.pk, ticket.shift.kind_id if ticket.shift else None)


def end_if_lapsed(shift: Shift, now: datetime) -> bool:
    is_recent = shift.seen_at > now - shifts.LAPSES_AFTER
    if is_recent or not shifts.lapsed(now).filter(pk=shift.pk).exists():
        return False
    shifts.end(shift)
    if ticket := selectors.ticket_of(shift.member):
        drop(ticket, now)
    return True


def drop(ticket: Ticket, now: datetime) -> None:
    unmatch(ticket)
    Ticket.objects.filter(pk=ticket.pk).delete()
    if ticket.shift:
        shifts.end(ticket.shift, now)


def unmatch(ticket: Ticket) -> None:
    if ticket.match:
        dissolve(ticket.match)
    else:
        tell(ticket.pk)


def dissolve(room: Room) -> None:
    """All keep their places, and the scenario is free again."""
    tell(*room.tickets.values_list("pk", flat=True))
    room.tickets.update(match=None, is_ready=False)
    room.delete()


def tell(*member_ids: int) -> None:
    for member_id in member_ids:
        push(queue_group(member_id), _ASK_AGAIN)
