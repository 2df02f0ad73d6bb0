"""The end of a worker's part in the study: what that leaves owed, and settling it."""

from datetime import timedelta
from decimal import Decimal
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from collector.models import Seat, Shift
from collector.pay import Event, duty_due, paid_for, seat_rate, seconds_on_duty, work_due
from collector.selectors import open_seat, open_shift, ticket_of
from collector.services import queue, rooms
from collector.services.promises import promise_duty
from collector.services.shifts import LAPSES_AFTER
from collector.supply import work_waiting_for
from enref.errors import EnrefError
from studies.crowd.budget import funds_of, has_promises, outgrows_ceiling
from studies.crowd.visits import finish_visit
from studies.locking import locked
from studies.models import AdmissionSettings, Member, Payout, Visit
from studies.pay.earnings import balance_of, latest_visit, total
from studies.rows import row_with
from studies.wording import gettext

#: Enough for a shift to lapse after its chat, and for the sweep to be late.
LAST_OF_DUTY = LAPSES_AFTER + timedelta(minutes=1)


class WorkInHand(EnrefError):
    code = "work_in_hand"

    def __init__(self) -> None:
        super().__init__(
            gettext(
                "You still have a task or a chat open, or are on duty. Finish or leave that first."
            )
        )


class Owed(NamedTuple):
    """What a worker would never get if they were erased now."""

    #: What the ledger would record for the chat that they are in, and for their time on duty.
    for_open_chat: Decimal
    on_unpaid_lists: Decimal
    on_no_list: Decimal

    @property
    def in_all(self) -> Decimal:
        return sum(self, Decimal(0))


def owed_to(member: Member) -> Owed:
    listed = total(member.payout_lines.filter(payout__paid_at=None))
    under_way = _due_for_open_chat(member) + _due_for_open_shift(member)
    return Owed(under_way, listed, balance_of(member).unpaid - listed)


def unpaid_lists_of(member: Member) -> list[Payout]:
    return list(Payout.objects.filter(lines__member=member, paid_at=None).distinct().order_by("pk"))


@transaction.atomic
def take_out_of_chat(member: Member) -> None:
    """Their seat, their place in the queue and their shift go. They are paid for each."""
    locked(member.study)
    if seat := open_seat(member):
        rooms.unseat(seat.room_id, member.pk)
    queue.leave(member)


@transaction.atomic
def end_work(member: Member) -> None:
    """So that a list can hold all they earned. Their visit ends as if they had pressed Finish."""
    take_out_of_chat(member)
    finish_visit(member, work_waiting_for(member), early=True)


@transaction.atomic
def finish_own_visit(member: Member, *, early: bool, seen: str | None) -> None:
    """Work that is finished later is paid on top of the reward, so a budget must hold both."""
    has_budget = AdmissionSettings.of(member.study).budget is not None
    if not has_budget and not open_shift(member):
        finish_visit(member, work_waiting_for(member), early=early, seen=seen)
        return
    with transaction.atomic():
        # With nothing in hand, ending can only free money, and so need not wait for the study.
        visit = latest_visit(locked(member))
        if not (visit and has_promises(visit)) and not (ticket_of(member) or open_shift(member)):
            finish_visit(member, work_waiting_for(member), early=early, seen=seen)
            return
        transaction.set_rollback(True)  # The study must be locked first.
    locked(member.study)
    was_open = row_with(Visit, member_id=member.pk, ended_at=None)
    visit = finish_visit(
        member, work_waiting_for(member), early=early, seen=seen, settle=_end_hourly_duty
    )
    if has_budget and visit and was_open:
        if ticket_of(member) and not open_shift(member):
            queue.leave(member)
        if outgrows_ceiling(visit) and funds_of(member.study).is_passed:
            raise WorkInHand


def unpaid_duty(member: Member) -> Decimal:
    """The least that ending their shift would add to the ledger."""
    shift = open_shift(member)
    return duty_due(shift, seconds_on_duty(shift)) if shift else Decimal(0)


def end_unfunded_duty() -> None:
    """A chat has no set length, so pay by the hour is reserved as it goes, until none is free."""
    capped = AdmissionSettings.objects.exclude(budget=None).values("study")
    seats = Seat.objects.filter(Seat.in_hand, shift__is_hourly=True, room__study__in=capped)
    for shift in Shift.objects.filter(pk__in=seats.values("shift")).select_related("member__study"):
        with transaction.atomic():
            locked(shift.member.study)
            try:
                promise_duty(shift, timezone.now(), least=LAST_OF_DUTY)
            except EnrefError:
                take_out_of_chat(shift.member)


def _end_hourly_duty(member: Member) -> None:
    """Otherwise the reward's top-up would pay for its last minutes, and the shift's end again."""
    if (shift := open_shift(member)) and shift.is_hourly:
        if open_seat(member):
            raise WorkInHand
        queue.leave(member)


def _due_for_open_chat(member: Member) -> Decimal:
    seat = open_seat(member)
    work = seat and work_due(seat, [seat], Event.CHAT_ENDS)
    if not seat or not work or paid_for(seat).filter(work=work).exists():
        return Decimal(0)
    return seat_rate(seat, work)


def _due_for_open_shift(member: Member) -> Decimal:
    shift = open_shift(member)
    seconds = (timezone.now() - shift.started_at).total_seconds() if shift else 0
    return duty_due(shift, seconds) if shift else Decimal(0)
