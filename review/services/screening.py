"""A reviewer's decision on a chat that the first filter flagged."""

from django.db import transaction

from corpus.models import Status, Task, TaskKind
from corpus.services.status import move
from corpus.services.tasks import finish
from corpus.workflow import LET_THROUGH
from review.services.guards import require_reviewer, written
from studies.models import Member


@transaction.atomic
def screen(reviewer: Member, task: Task, *, keep: bool, reason: str = "") -> None:
    """Let the chat go on to annotation, or remove it. With no reason given, its flags are why."""
    require_reviewer(reviewer, task, TaskKind.SCREEN)
    reason = reason.strip() and written(reason, "A reason")
    if not finish(task, reviewer):
        return
    chat = task.chat
    if keep:
        move(chat, Status.ANNOTATING, LET_THROUGH, by=reviewer, reason=reason)
    else:
        reason = reason or chat.status_reason
        move(chat, Status.REMOVED, "Removed when flagged", by=reviewer, reason=reason)
