from decimal import Decimal

from django.db import models

from studies.models.members import Member
from studies.models.study import StudySettings


class Work(models.TextChoices):
    """What a person can be paid for."""

    CHAT = "chat"
    ANNOTATION = "annotation"
    RATING = "rating"
    SCENARIO = "scenario"
    WAIT = "wait"


class PaySettings(StudySettings):
    chat_rate = models.DecimalField(max_digits=8, decimal_places=2, default=Decimal(0))
    annotation_rate = models.DecimalField(max_digits=8, decimal_places=2, default=Decimal(0))
    rating_rate = models.DecimalField(max_digits=8, decimal_places=2, default=Decimal(0))
    scenario_rate = models.DecimalField(max_digits=8, decimal_places=2, default=Decimal(0))
    wait_rate = models.DecimalField(max_digits=8, decimal_places=2, default=Decimal(0))

    def rate_for(self, work: Work) -> Decimal:
        rate: Decimal = getattr(self, f"{work}_rate")
        return rate


class LedgerEntry(models.Model):
    """One piece of work at the rate then in force. Rows are only ever added."""

    member = models.ForeignKey(Member, models.PROTECT, related_name="ledger")
    work = models.CharField(max_length=12, choices=Work)
    #: Names the piece of work, so that it is paid once however often it is reported.
    key = models.CharField(max_length=80)
    amount = models.DecimalField(max_digits=8, decimal_places=2)
    seconds = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "key"], name="paid_once")]

    def __str__(self) -> str:
        return f"{self.amount} for {self.key}"
