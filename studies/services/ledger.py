"""Recording what people have earned."""

from studies.models import LedgerEntry, Member, PaySettings, Work


def record_work(member: Member, work: Work, key: str, *, seconds: float = 0) -> None:
    """Call in the transaction that stores the work. A key is paid once, however often it comes."""
    amount = PaySettings.of(member.study).rate_for(work)
    entry = LedgerEntry(member=member, work=work, key=key, amount=amount, seconds=round(seconds))
    LedgerEntry.objects.bulk_create([entry], ignore_conflicts=True)
