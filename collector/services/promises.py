"""Fixing and reserving the pay of a place in the queue, a solo chat and time on duty.

Call all of it with the study locked. A refusal is an EnrefError, and leaves nothing reserved.
"""

from collections.abc import Callable
from datetime import datetime, timedelta
from decimal import Decimal

from collector.casting import Casting, Player
from collector.models import Seat, Shift, Ticket
from collector.pay import duty_due, role_rates, top_rate
from enref.errors import EnrefError
from scenarios.models import DUTY_INSTALMENT
from studies.crowd.admission import Applicant
from studies.locking import locked
from studies.models import Member, Work
from studies.rows import save_fields

#: Time on duty is reserved this far ahead, when the budget has it.
DUTY_AHEAD = 2 * DUTY_INSTALMENT


def promise_place(ticket: Ticket, casting: Casting, now: datetime) -> None:
    """For the best-paid role that they could get, and for one wait. Once is enough."""
    shift = ticket.shift
    if ticket.promised is None:
        applicant = Applicant(ticket.member)
        ticket.rates = role_rates(casting) | applicant.rates
        if ticket.member.is_researcher or (shift and shift.is_hourly):
            chat = wait = Decimal(0)
        else:
            own = (
                (shift.rate or Decimal(0))
                if shift
                else top_rate(Player(ticket.pk), casting, ticket.rates)
            )
            chat, wait = max(own, applicant.rate_for(Work.CHAT)), applicant.rate_for(Work.WAIT)
        _with_wait_if_possible(lambda wait: _hold_place(ticket, applicant, chat, wait), wait)
    if shift:
        promise_duty(shift, now, least=DUTY_INSTALMENT)


def promise_another_wait(ticket: Ticket) -> None:
    """One has just been paid, and a partner may still go before they have written."""
    if ticket.promised is not None:
        applicant, wait = Applicant(ticket.member), Decimal(ticket.rates[Work.WAIT])
        chat = ticket.promised - wait
        try:
            _hold_place(ticket, applicant, chat, wait)
        except EnrefError:  # The chat's pay is theirs already, whatever the budget now is.
            ticket.promised, ticket.rates[Work.WAIT] = chat, "0"
            ticket.save(update_fields=["promised", "rates"])


def promise_solo(seat: Seat, member: Member) -> None:
    """It ends with pay for the chat or for a wait, and never with both."""
    applicant = Applicant(member)
    chat = applicant.rate_for(Work.CHAT)

    def hold(wait: Decimal) -> None:
        seat.rate, seat.wait_rate, seat.promised = chat, wait, max(chat, wait)
        with applicant.promising(Work.CHAT, seat.promised):
            seat.save(update_fields=["rate", "wait_rate", "promised"])

    _with_wait_if_possible(hold, applicant.rate_for(Work.WAIT))


def promise_duty(shift: Shift, now: datetime, *, least: timedelta) -> None:
    """See that pay by the hour is reserved for at least that much longer."""
    if not shift.is_hourly:
        return
    shift = locked(shift)

    def due_in(span: timedelta) -> Decimal:
        return duty_due(shift, (now + span - shift.started_at).total_seconds())

    def hold(span: timedelta) -> None:
        shift.promised = due_in(span)
        with Applicant(shift.member).promising(Work.DUTY, shift.promised):
            shift.save(update_fields=["promised"])

    if shift.ended_at is None and due_in(least) > (shift.promised or 0):
        try:
            hold(DUTY_AHEAD)
        except EnrefError:
            hold(least)


def _hold_place(ticket: Ticket, applicant: Applicant, chat: Decimal, wait: Decimal) -> None:
    ticket.promised, ticket.rates[Work.WAIT] = chat + wait, str(wait)
    with applicant.promising(Work.CHAT, chat + wait):
        save_fields(ticket, ["promised", "rates"])


def _with_wait_if_possible(hold: Callable[[Decimal], None], wait: Decimal) -> None:
    """The last of the money goes to the chat. The pages then promise nothing for a wait."""
    try:
        hold(wait)
    except EnrefError:
        hold(Decimal(0))
