import msgspec
from django.db import models
from django.utils import timezone
from msgspec.structs import astuple

from corpus.fields import ConversationField
from enref.checks import Finding, Severity
from enref.facts import Wording
from scenarios.models import ScenarioVersion
from studies.fields import WordingField
from studies.models import Member, Promise, Study, Work


class Status(models.TextChoices):
    """Where a chat is in the loop. Only `corpus.services.status` changes it."""

    #: Part of an import that is not yet whole. Nobody sees it.
    STAGED = "staged"
    FLAGGED = "flagged"
    ANNOTATING = "annotating", "To annotate"
    ADJUDICATING = "adjudicating", "To adjudicate"
    REVIEWING = "reviewing", "In review"
    RETURNED = "returned", "Sent back"
    ESCALATED = "escalated", "For a researcher"
    ACCEPTED = "accepted"
    REMOVED = "removed"
    #: A known answer, for testing workers. It is in no release.
    GOLD = "gold"


class Flag(msgspec.Struct):
    """A `Finding` as it is stored."""

    check: str
    severity: Severity
    conversation: str
    message: Wording
    turn: int | None = None
    start: int | None = None
    end: int | None = None


class Chat(models.Model):
    """A stored conversation. Its references are in `annotation`'s tables."""

    class Origin(models.TextChoices):
        PAIRED = "paired"
        SOLO = "solo"
        IMPORTED = "imported"

    WRITTEN_HERE = (Origin.PAIRED, Origin.SOLO)

    study = models.ForeignKey(Study, models.CASCADE, related_name="chats", db_index=False)
    #: The conversation's ID in files.
    public_id = models.CharField(max_length=255)
    origin = models.CharField(max_length=10, choices=Origin)
    #: Chats with one key stay in one split. An imported chat may have a key and no version.
    scenario_key = models.CharField(max_length=255, blank=True)
    scenario_version = models.ForeignKey(
        ScenarioVersion, models.RESTRICT, null=True, related_name="chats"
    )
    #: The text, with no references.
    document = ConversationField()
    #: The turns in lower case, a line each, since SQLite folds the case of ASCII alone.
    search_text = models.TextField()
    #: `enref.tokens.text_key`: equal for chats with the same words.
    text_key = models.CharField(max_length=32)
    turn_count = models.PositiveIntegerField()
    #: The split that an imported chat came with.
    split = models.CharField(max_length=5, blank=True)
    #: A digest of an imported chat's ID and content as read, to know it if it comes again.
    source_digest = models.CharField(max_length=32, blank=True)
    #: Names the import that brought it.
    batch = models.PositiveBigIntegerField(null=True)
    #: The gold chat of another study that this repeats. Redaction and erasure follow the link.
    copied_from = models.ForeignKey("self", models.SET_NULL, null=True, related_name="gold_copies")
    #: What the first filter found, as `Flag` objects in JSON.
    flags = models.JSONField(default=list)
    #: The mean of the reviewers' scores, once they have kept or removed it.
    rating = models.FloatField(null=True)
    status = models.CharField(max_length=12, choices=Status)
    status_reason = WordingField(blank=True)
    status_since = models.DateTimeField(default=timezone.now)
    #: When a researcher last had it annotated afresh, which discards the annotations before.
    restarted_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "public_id"], name="distinct_chat_ids")
        ]
        indexes = [
            models.Index(fields=["study", "status", "id"], name="chats_by_status"),
            # The quota counts in this index alone, and never reads a chat's row.
            models.Index(fields=["study", "origin", "status"], name="chats_by_origin"),
            # And likewise the choice of the least played scenario.
            models.Index(fields=["scenario_version", "status"], name="chats_by_scenario"),
        ]

    def __str__(self) -> str:
        return self.public_id

    @property
    def title(self) -> str:
        """What a page calls it: who speaks."""
        *others, last = [p.name or p.entity for p in self.document.participants] or [self.public_id]
        if len(others) > 2:
            others, last = others[:2], f"{len(others) - 1:,} others"
        return f"{', '.join(others)} and {last}" if others else last

    @property
    def findings(self) -> list[Finding]:
        """Its flags, worded."""
        return [Finding.saying(*astuple(flag)) for flag in msgspec.convert(self.flags, list[Flag])]


class HistoryEntry(models.Model):
    """Something that happened to a chat. Rows are only ever added."""

    chat = models.ForeignKey(Chat, models.CASCADE, related_name="history")
    #: None for what Enref did by itself.
    actor = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    #: An `Event` of `corpus.phrases`.
    action = WordingField()
    note = WordingField(blank=True)
    #: The status that the chat moved to, if it moved.
    moved_to = models.CharField(max_length=12, choices=Status, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return str(self.action)


class Part(models.TextChoices):
    WROTE = "wrote"
    ANNOTATED = "annotated"
    RATED = "rated"
    SKIPPED = "skipped"


class Involvement(models.Model):
    """A part that someone has had in a chat, which bars them from some of its tasks."""

    chat = models.ForeignKey(Chat, models.CASCADE, related_name="involvements", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="involvements")
    part = models.CharField(max_length=10, choices=Part)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["chat", "member", "part"], name="each_part_once")
        ]

    def __str__(self) -> str:
        return f"{self.member} {self.part} {self.chat}"


class TaskKind(models.TextChoices):
    SCREEN = "screen", "Decide on a flagged chat"
    ANNOTATE = "annotate"
    ADJUDICATE = "adjudicate"
    REVIEW = "review"
    FIX = "fix", "Fix an annotation"
    VERIFY = "verify", "Verify a fix"


_HELD = models.Q(state="open", assignee__isnull=False)
UNHELD = {"assignee_id": None, "claimed_at": None, "lease_until": None}


class Task(Promise):
    """One person's turn with a chat.

    An open task is held while its lease runs. After that its assignee may still finish it,
    unless someone else has claimed it first.
    """

    class State(models.TextChoices):
        OPEN = "open"
        DONE = "done"
        CANCELLED = "cancelled"

    payee = "assignee"
    in_hand = _HELD
    pays_for = (Work.ANNOTATION, Work.RATING)
    lease = "lease_until", UNHELD

    study = models.ForeignKey(Study, models.CASCADE, related_name="tasks", db_index=False)
    chat = models.ForeignKey(Chat, models.CASCADE, related_name="tasks")
    kind = models.CharField(max_length=10, choices=TaskKind)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    assignee = models.ForeignKey(
        Member, models.PROTECT, null=True, related_name="tasks", db_index=False
    )
    claimed_at = models.DateTimeField(null=True)
    lease_until = models.DateTimeField(null=True)
    reserved_for = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    #: When a reserved task opens to everyone. None is never.
    reserved_until = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["assignee", "kind"],
                condition=models.Q(state="open"),
                name="one_task_of_a_kind_in_hand",
            )
        ]
        indexes = [
            models.Index(fields=["study", "state", "kind", "chat"], name="task_queue"),
            models.Index(fields=["assignee", "state"], name="tasks_by_assignee"),
            models.Index(fields=["state", "assignee"], condition=_HELD, name="tasks_in_hand"),
        ]

    def __str__(self) -> str:
        return f"{self.kind} task {self.pk}"
