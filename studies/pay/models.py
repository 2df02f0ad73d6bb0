from collections.abc import Mapping
from datetime import UTC, datetime
from decimal import Decimal
from typing import ClassVar

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy, pgettext_lazy

from studies.membership.models import Member, Study, StudySettings
from studies.pay.money import Currency, money_field


class Work(models.TextChoices):
    """What a person can be paid for."""

    CHAT = "chat", pgettext_lazy("paid work", "Chat")
    #: Paid by the hour, at the rate of a kind of role.
    DUTY = "duty", gettext_lazy("Time on duty")
    ANNOTATION = "annotation", pgettext_lazy("paid work", "Annotation")
    RATING = "rating", pgettext_lazy("paid work", "Rating")
    SCENARIO = "scenario", pgettext_lazy("paid work", "Scenario")
    WAIT = "wait", pgettext_lazy("paid work", "Wait")
    QUALIFICATION = "qualification", pgettext_lazy("paid work", "Qualification")
    #: What the platform paid beyond the work of a visit. It has no rate.
    TOP_UP = "top_up", gettext_lazy("Top-up to the platform's reward")
    #: The platform paid otherwise than expected. Below zero, it takes back an earlier correction.
    CORRECTION = "correction", gettext_lazy("Correction of what the platform paid")


#: What counts toward a visit and toward the cap for each worker.
WORKER_TASKS = (Work.CHAT, Work.ANNOTATION)


#: Amounts as text, by kind of work. A kind of role with a rate of its own adds a key.
Rates = dict[str, str]


class PaySettings(StudySettings):
    currency = models.CharField(max_length=3, choices=Currency, default=Currency.GBP)
    chat_rate = money_field("for a chat", help_text="To each writer.")
    annotation_rate = money_field("for an annotation")
    rating_rate = money_field("for a rating", help_text="Researchers are never paid.")
    scenario_rate = money_field("for a scenario", help_text="Paid when you approve it.")
    wait_rate = money_field(
        "for waiting in vain", help_text="When no partner comes, or the work runs out."
    )
    qualification_rate = money_field("for the qualification", help_text="Once, pass or fail.")
    tasks_per_visit = models.PositiveIntegerField(
        default=2,
        validators=[MinValueValidator(1), MaxValueValidator(1000)],
        help_text="The chats and annotations that a platform's worker does for a completion code.",
    )
    base_reward = money_field(
        help_text="The reward that you set on the platform. Earnings above it are the bonus."
    )
    screen_out_reward = money_field(
        "reward for a screen-out",
        help_text="The fixed sum that the platform pays someone who does not qualify or is paused.",
    )
    minimum_hourly = money_field(
        "minimum pay for an hour",
        default=Decimal(6),
        help_text="You are warned below this, and on Prolific below its own minimum of £6 or $8. "
        "It advises £9 or $12.",
    )

    def rate_for(self, work: Work) -> Decimal:
        rate: Decimal = getattr(self, f"{work}_rate", Decimal(0))
        return rate

    @property
    def rates(self) -> Rates:
        return {w.value: str(self.rate_for(w)) for w in Work if hasattr(self, f"{w}_rate")}


class Promise(models.Model):
    """A row that stands for work in hand. While it does, the budget keeps its pay aside.

    Nothing has to release the money: a row that leaves `in_hand` is no longer counted.
    """

    #: The column of the member who would be paid.
    payee: ClassVar[str] = "member"
    in_hand: ClassVar[models.Q]
    pays_for: ClassVar[tuple[Work, ...]]
    #: For work on a lease: the column of its end, and the values that take it out of their hands.
    lease: ClassVar[tuple[str, Mapping[str, None]] | None] = None

    #: The most that it can still add to the ledger. None until that has been set aside.
    promised = models.DecimalField(max_digits=12, decimal_places=2, null=True, blank=True)

    class Meta:
        abstract = True


class Ending(models.TextChoices):
    COMPLETED = "completed", "Did all the tasks"
    NO_PARTNER = "no_partner", "No partner came"
    NO_WORK = "no_work", "The work ran out"
    SCREENED_OUT = "screened_out", "Did not qualify, or was paused or removed"
    LEFT_EARLY = "left_early", "Chose to stop early"
    DECLINED = "declined", "Did not consent"
    TURNED_AWAY = "turned_away", "Found no place on arrival"
    #: Nobody is there to be shown a code.
    ABANDONED = "abandoned", "Never finished"


class Visit(models.Model):
    """One submission on a platform: from the entry link to a completion code."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="visits")
    submission_id = models.CharField(max_length=100, blank=True)
    platform_study = models.CharField(max_length=100, blank=True)
    #: The terms that the worker was offered on arriving.
    tasks_wanted = models.PositiveIntegerField()
    base_reward = money_field()
    screen_out_reward = money_field()
    #: Empty for a visit that ended in Enref 0.1.
    rates = models.JSONField(default=dict)
    #: The most that it can cost. The budget keeps aside what of this is not yet earned.
    ceiling = money_field(max_digits=14)
    started_at = models.DateTimeField(default=timezone.now)
    #: The rest is set when the visit ends.
    ended_at = models.DateTimeField(null=True)
    ending = models.CharField(max_length=15, choices=Ending, blank=True)
    code = models.CharField(max_length=100, blank=True)
    return_url = models.TextField(blank=True)
    #: What its ending leads Enref to expect, until a researcher records otherwise.
    paid_by_platform = money_field()
    #: The platform may well do otherwise, so no list holds what the base reward would cover.
    needs_checking = models.BooleanField(default=False)
    #: The platform's export lacks it, and one such ID would spoil a whole bonus list.
    is_unknown = models.BooleanField(default=False)
    #: A researcher's own word for `paid_by_platform`, which no export lowers: it may be older.
    is_recorded_by_hand = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["member"], condition=models.Q(ended_at=None), name="one_visit_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return f"Visit {self.pk}"


class LedgerEntry(models.Model):
    """One piece of work at the rate that was promised. Rows are only ever added."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="ledger", db_index=False)
    #: None where the platform paid for a submission that never arrived.
    member = models.ForeignKey(
        Member, models.PROTECT, null=True, related_name="ledger", db_index=False
    )
    #: None for invited people, whom no platform pays.
    visit = models.ForeignKey(Visit, models.PROTECT, null=True, related_name="ledger")
    work = models.CharField(max_length=15, choices=Work)
    #: Names the piece of work, so that it is paid once however often it is reported.
    key = models.CharField(max_length=80)
    amount = money_field()
    seconds = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "key"], name="paid_once")]
        indexes = [models.Index(fields=["study", "created_at"], name="ledger_by_time")]

    def __str__(self) -> str:
        return f"{self.amount} for {self.key}"


class Subtotal(models.Model):
    """The ledger's sum up to a moment, so that checking the budget reads only the rows since."""

    study = models.OneToOneField(Study, models.CASCADE, primary_key=True, related_name="+")
    amount = money_field(max_digits=14)
    until = models.DateTimeField(default=datetime(2000, 1, 1, tzinfo=UTC))

    def __str__(self) -> str:
        return f"{self.amount} until {self.until}"


class Payout(models.Model):
    """A list of who is owed what. An amount that is on one list is never put on another."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="payouts")
    #: False for invited people, whom the researcher pays directly.
    is_bonus_list = models.BooleanField()
    #: A platform takes one bonus list for each of its own studies.
    platform_study = models.CharField(max_length=100, blank=True)
    #: One person, taken off another list so that the platform would accept it.
    is_held_back = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    paid_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"List {self.pk}"


class PayoutLine(models.Model):
    payout = models.ForeignKey(Payout, models.CASCADE, related_name="lines")
    member = models.ForeignKey(Member, models.PROTECT, related_name="payout_lines")
    visit = models.ForeignKey(Visit, models.PROTECT, null=True, related_name="+")
    amount = money_field(max_digits=14)

    def __str__(self) -> str:
        return f"{self.amount} to {self.member}"
