"""Reading the ledger: what has been earned, and what is still owed."""

from collections import defaultdict
from decimal import Decimal
from typing import NamedTuple

from django.db.models import Count, QuerySet, Sum

from studies.models import LedgerEntry, Member, Payout, PayoutLine, Study, Subtotal, Visit
from studies.models.money import in_cents
from studies.models.pay import WORKER_TASKS


class Debt(NamedTuple):
    member_id: int
    #: None for an invited person.
    visit: Visit | None
    amount: Decimal


class Balance(NamedTuple):
    earned: Decimal
    #: The base rewards of their finished visits.
    by_platform: Decimal
    #: On lists that the researcher has marked as paid.
    paid: Decimal

    @property
    def unpaid(self) -> Decimal:
        return self.earned - self.by_platform - self.paid


def total(rows: QuerySet[LedgerEntry] | QuerySet[PayoutLine]) -> Decimal:
    return in_cents(rows.aggregate(sum=Sum("amount"))["sum"])


def spent(study: Study) -> Decimal:
    """All that the study has cost, base rewards included. It reads only the newest rows."""
    before = Subtotal.objects.filter(study=study).first() or Subtotal()
    return before.amount + total(study.ledger.filter(created_at__gt=before.until))


def tasks_done(by: Member | Visit) -> int:
    return by.ledger.filter(work__in=WORKER_TASKS).count()


def balance_of(member: Member) -> Balance:
    by_platform = in_cents(member.visits.aggregate(sum=Sum("paid_by_platform"))["sum"])
    paid = total(member.payout_lines.filter(payout__paid_at__isnull=False))
    return Balance(total(member.ledger.all()), by_platform, paid)


def debts(study: Study) -> list[Debt]:
    """What is on no list yet. A visit counts once it ends, when its base reward is known."""
    owed: defaultdict[tuple[int, int | None], Decimal] = defaultdict(Decimal)
    earned = study.ledger.filter(member__user__isnull=False)
    listed = PayoutLine.objects.filter(payout__study=study)
    for sign, rows in ((1, earned), (-1, listed)):
        for member_id, visit_id, amount in rows.values_list("member", "visit").annotate(
            Sum("amount")
        ):
            owed[member_id, visit_id] += sign * in_cents(amount)
    ended = Visit.objects.filter(member__study=study, ended_at__isnull=False).in_bulk()
    found = []
    for (member_id, visit_id), amount in owed.items():
        if visit_id is None:
            found.append(Debt(member_id, None, amount))
        elif visit := ended.get(visit_id):
            found.append(Debt(member_id, visit, amount - visit.paid_by_platform))
    return [debt for debt in found if debt.amount > 0]


def payouts_of(study: Study) -> QuerySet[Payout]:
    """Newest first, each with its `amount` and the number of its `people`."""
    people = Count("lines__member", distinct=True)
    return study.payouts.annotate(amount=Sum("lines__amount"), people=people).order_by("-pk")


def payees(payout: Payout) -> list[tuple[str, Decimal]]:
    """Each participant ID, or account name, with its amount. An erased person has neither."""
    name = "member__participant_id" if payout.is_bonus_list else "member__user__username"
    lines = payout.lines.filter(member__user__isnull=False).values_list(name).order_by(name)
    return [(who, in_cents(amount)) for who, amount in lines.annotate(Sum("amount"))]


def bonus_list(payout: Payout) -> str:
    """Prolific's format: lines of `ID,4.25`, with no header. No ID needs quotes."""
    return "".join(f"{participant},{amount}\n" for participant, amount in payees(payout))
