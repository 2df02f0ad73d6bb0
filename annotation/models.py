from django.db import models
from django.utils import timezone

from corpus.fields import ConversationField
from corpus.models import Chat, Task
from studies.models import Member


class Revision(models.Model):
    """A whole annotation of a chat, as someone submitted it. Only redaction ever changes it."""

    class Source(models.TextChoices):
        ANNOTATION = "annotation"
        FIX = "fix"
        REVIEW = "review", "Fixed in review"
        ADJUDICATION = "adjudication"
        IMPORT = "import"

    chat = models.ForeignKey(Chat, models.CASCADE, related_name="revisions")
    #: None for an imported annotation.
    author = models.ForeignKey(Member, models.PROTECT, null=True, related_name="revisions")
    task = models.OneToOneField(Task, models.SET_NULL, null=True, related_name="revision")
    source = models.CharField(max_length=12, choices=Source)
    document = ConversationField()
    #: The one that reviewers judge and releases take.
    is_current = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["chat"], condition=models.Q(is_current=True), name="one_current_revision"
            )
        ]

    def __str__(self) -> str:
        return f"Revision {self.pk}"


class Suggestion(models.Model):
    """A model's annotation of a chat. Workers are shown the newest."""

    chat = models.ForeignKey(Chat, models.CASCADE, related_name="suggestions")
    #: The model and its version, such as "sieve" or "tracker 3".
    model = models.CharField(max_length=100)
    document = ConversationField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Suggestion by {self.model}"
