"""What waiting and chatting earn. The pages promise by these, and the ledger records by them."""

from collections.abc import Sequence
from decimal import Decimal
from enum import StrEnum

from django.db.models import QuerySet

from collector.casting import Casting, Player
from collector.models import Seat, Shift, Ticket
from scenarios.models import RoleKind
from studies.models import LedgerEntry, Member, Work
from studies.pay.earnings import latest_visit, rate_of, tasks_done, total
from studies.pay.models import Rates
from studies.pay.money import in_cents
from studies.remembering import read_once
from studies.rows import having, row_with


class Event(StrEnum):
    """What can happen to a worker who has a seat."""

    LEAVES = "leaves"
    TIMES_OUT = "times_out"
    REPORTS = "reports"
    PARTNER_GOES = "partner_goes"
    #: The chat is finished, or a researcher ends it or takes them out of it.
    CHAT_ENDS = "chat_ends"


def is_broken(seats: Sequence[Seat]) -> bool:
    """A role that the chat needs has gone, or all but one have."""
    gone = [seat for seat in seats if not seat.is_taken]
    return bool(gone) and (len(seats) - len(gone) < 2 or not all(s.is_optional for s in gone))


def work_due(seat: Seat, seats: Sequence[Seat], event: Event) -> Work | None:
    """What they are paid for if this happens now: the chat once they have written, or the wait."""
    match event:
        case Event.LEAVES:
            is_blameless = is_broken(seats)
        case Event.TIMES_OUT:
            is_blameless = False
        case Event.PARTNER_GOES:
            # One who has been warned may be gone too, and is paid on showing that they are not.
            is_blameless = seat.state == Seat.State.ACTIVE
        case Event.REPORTS | Event.CHAT_ENDS:
            is_blameless = True
    if is_blameless or seat.is_paid or seat.room.turns >= seat.room.min_turns:
        return Work.CHAT if seat.messages_sent else Work.WAIT
    return None


def role_rates(casting: Casting) -> Rates:
    """What a visit or a place in the queue fixes for each kind of role. A shift fixes its own."""
    kinds = (kind for kind in casting.kinds.values() if not kind.stays_on_duty)
    return {_key(kind): "" if kind.rate is None else str(kind.rate) for kind in kinds}


def own_rate(kind: RoleKind, rates: Rates) -> Decimal | None:
    """None for the study's rate for a chat."""
    if (fixed := rates.get(_key(kind))) is None:
        return kind.rate
    return Decimal(fixed) if fixed else None


def top_rate(player: Player, casting: Casting, rates: Rates) -> Decimal:
    """The most that a kind's own rate could make their next chat cost."""
    kinds = filter(None, casting.kinds_for(player)) if casting.kinds else ()
    costs = (k.next_cost if k.stays_on_duty else own_rate(k, rates) or Decimal(0) for k in kinds)
    return max(costs, default=Decimal(0))


def fixed_rates(member: Member, casting: Casting) -> Rates:
    """Those of their visit, for `own_rate`. A study with no kinds makes no query."""
    visit = latest_visit(member) if casting.kinds else None
    return visit.rates if visit and not visit.ended_at else {}


def _key(kind: RoleKind) -> str:
    return f"role:{kind.pk}"


def is_hourly(seat: Seat) -> bool:
    return bool(seat.shift and seat.shift.is_hourly)


def seat_rate(seat: Seat, work: Work) -> Decimal:
    """What the chat or the wait earns in this seat. Time on duty already pays for both."""
    if (member := having(seat, "member").member) is None or is_hourly(seat):
        return Decimal(0)
    return rate_of(member, work, seat.rate if work == Work.CHAT else seat.wait_rate)


def seat_key(seat: Seat, work: Work) -> str:
    return f"room:{seat.room_id}" if work == Work.CHAT else f"wait:room:{seat.room_id}"


def paid_for(seat: Seat) -> QuerySet[LedgerEntry]:
    keys = [seat_key(seat, work) for work in (Work.CHAT, Work.WAIT)]
    return LedgerEntry.objects.filter(member=seat.member, key__in=keys, amount__gt=0).order_by("pk")


def wait_key(member: Member) -> str:
    """New for each visit and after each task, so that joining again and again earns no more."""
    visit = latest_visit(member)
    return f"wait:{visit.pk if visit else 0}:{member.seats.count()}:{tasks_done(member)}"


@read_once
def paid_for_waiting(member: Member) -> Decimal | None:
    """What they have had for waiting since their last task, or None if it has yet to be paid."""
    entry = row_with(LedgerEntry, member_id=member.pk, key=wait_key(member))
    return entry.amount if entry else None


def wait_rate(ticket: Ticket) -> Decimal:
    fixed = ticket.rates.get(Work.WAIT)
    return rate_of(ticket.member, Work.WAIT, None if fixed is None else Decimal(fixed))


def wait_due(ticket: Ticket) -> Decimal:
    """What a wait in vain would add now."""
    return wait_rate(ticket) if paid_for_waiting(ticket.member) is None else Decimal(0)


def seconds_on_duty(shift: Shift) -> int:
    return round((shift.seen_at - shift.started_at).total_seconds())


def duty_due(shift: Shift, seconds: float) -> Decimal:
    """What the ledger lacks for a shift of this length. Only the whole is rounded."""
    rate = rate_of(shift.member, Work.DUTY, shift.rate) if shift.is_hourly else Decimal(0)
    return in_cents(rate * round(seconds) / 3600) - in_cents(rate * shift.paid_seconds / 3600)


def duty_key(shift: Shift) -> str:
    """How the key of each of its instalments starts."""
    return f"duty:{shift.pk}:"


def paid_for_duty(shift: Shift) -> Decimal:
    return total(shift.member.ledger.filter(key__startswith=duty_key(shift)))
