"""Recording what people have earned."""

from datetime import timedelta
from decimal import Decimal

from django.db.models import Sum
from django.utils import timezone

from studies.membership.models import Member, Study
from studies.pay.earnings import latest_visit, rate_of
from studies.pay.models import LedgerEntry, Subtotal, Visit, Work
from studies.pay.money import in_cents
from studies.rows import insert

#: Longer than any transaction, so that no row can still appear before a subtotal's moment.
SETTLED_AFTER = timedelta(minutes=5)


def record_work(
    member: Member, work: Work, key: str, *, seconds: float = 0, amount: Decimal | None = None
) -> None:
    """Call in the transaction that stores the work. A key is paid once, however often it comes.

    `amount` takes the place of the study's rate.
    """
    amount = rate_of(member, work, amount)
    _append(member, latest_visit(member), work, key, amount, max(0, round(seconds)))


def record_top_up(visit: Visit, amount: Decimal) -> None:
    _append(visit.member, visit, Work.TOP_UP, f"top-up:{visit.pk}", amount, 0)


def record_correction(visit: Visit, amount: Decimal) -> None:
    """Call with a lock that keeps out another correction of the same visit."""
    key = f"correction:{visit.pk}:{visit.ledger.filter(work=Work.CORRECTION).count() + 1}"
    _append(visit.member, visit, Work.CORRECTION, key, amount, 0)


def record_stray(study: Study, key: str, amount: Decimal) -> None:
    """What the platform paid for a submission that never arrived, and so is nobody's."""
    study.ledger.create(work=Work.CORRECTION, key=key, amount=amount)


def advance_subtotals() -> None:
    until = timezone.now() - SETTLED_AFTER
    for study in Study.objects.all():
        before = Subtotal.objects.filter(study=study).first() or Subtotal(study=study)
        settled = study.ledger.filter(created_at__gt=before.until, created_at__lte=until)
        if (added := settled.aggregate(sum=Sum("amount"))["sum"]) is not None:
            Subtotal(study=study, amount=before.amount + in_cents(added), until=until).save()


def _append(
    member: Member, visit: Visit | None, work: Work, key: str, amount: Decimal, seconds: int
) -> None:
    entry = LedgerEntry(
        study_id=member.study_id,
        member=member,
        visit=visit,
        work=work,
        key=key,
        amount=amount,
        seconds=seconds,
        created_at=timezone.now(),
    )
    insert(entry, unless_there=True)
