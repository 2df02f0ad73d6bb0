"""Putting what is owed on lists, and marking them paid."""

from collections import defaultdict

from django.db import transaction
from django.utils import timezone

from enref.errors import EnrefError
from studies.earnings import Debt, debts
from studies.locking import locked
from studies.models import Payout, PayoutLine, Study


@transaction.atomic
def draw_up_payouts(study: Study) -> list[Payout]:
    """A bonus list for each of the platform's studies, and one list for invited people."""
    locked(study)
    by_list: defaultdict[tuple[bool, str], list[Debt]] = defaultdict(list)
    for debt in debts(study):
        by_list[debt.visit is not None, debt.visit.platform_study if debt.visit else ""].append(
            debt
        )
    if not by_list:
        raise EnrefError("Everything that is owed is already on a list.")
    payouts = []
    for (is_bonus_list, platform_study), owed in sorted(by_list.items()):
        payout = study.payouts.create(is_bonus_list=is_bonus_list, platform_study=platform_study)
        PayoutLine.objects.bulk_create(PayoutLine(payout=payout, **debt._asdict()) for debt in owed)
        payouts.append(payout)
    return payouts


def mark_paid(payout: Payout) -> None:
    Payout.objects.filter(pk=payout.pk, paid_at=None).update(paid_at=timezone.now())


@transaction.atomic
def discard_payout(payout: Payout) -> None:
    """Its amounts are owed again, and go on the next list."""
    if locked(payout).paid_at:
        raise EnrefError("This list has been paid, so it stays.")
    payout.delete()
