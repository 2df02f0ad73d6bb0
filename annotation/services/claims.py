"""Taking a task, and giving one back."""

import random
from contextlib import suppress

from django.db import IntegrityError, transaction
from django.utils import timezone

from annotation.models import AnnotationSettings
from annotation.selectors import EDITOR_TASKS, unseen_gold_chats
from corpus.models import Status, Task, TaskKind
from corpus.selectors import claimable_tasks, task_in_hand
from corpus.services import tasks
from corpus.services.status import log, move
from enref.errors import EnrefError
from studies.locking import locked
from studies.models import Member, Work
from studies.services.admission import admit

MAX_REASON_LENGTH = 500


def is_drawn(percent: int) -> bool:
    return random.random() * 100 < percent


def claim_task(member: Member) -> Task | None:
    """The task that they have in hand, or else their next one, which may be a hidden test."""
    if is_drawn(AnnotationSettings.of(member.study).gold_percent):
        _hand_out_gold(member)
    return tasks.claim(member, EDITOR_TASKS)


def _hand_out_gold(member: Member) -> None:
    chat = unseen_gold_chats(member).only("pk", "study").order_by("?").first()
    if chat is None or not member.is_worker or task_in_hand(member, EDITOR_TASKS):
        return
    # A test takes the place of a real task, so that it cannot be told from one.
    waiting = {kind for kind in EDITOR_TASKS if claimable_tasks(member, kind).exists()}
    if waiting != {TaskKind.ANNOTATE}:
        return
    admit(member, Work.ANNOTATION)
    with suppress(IntegrityError), transaction.atomic():  # Their other tab may have been quicker.
        Task.objects.create(
            study=member.study,
            chat=chat,
            kind=TaskKind.ANNOTATE,
            assignee=member,
            reserved_for=member,
            claimed_at=timezone.now(),
        )


@transaction.atomic
def skip_task(task: Task, member: Member, reason: str) -> None:
    """Leave the chat to others."""
    log(task.chat, "Skipped", by=member, note=_stated(reason))
    _give_back(task, member)


@transaction.atomic
def flag_chat(task: Task, member: Member, reason: str) -> None:
    """Put the chat itself before a reviewer or, if reviewers have kept it, a researcher."""
    reason, action = _stated(reason), "Reported by a worker"
    _give_back(task, member)
    if task.chat.status == Status.GOLD:
        log(task.chat, action, by=member, note=reason)
    else:
        to = Status.ESCALATED if task.kind == TaskKind.FIX else Status.FLAGGED
        move(task.chat, to, action, by=member, reason=reason)


def _give_back(task: Task, member: Member) -> None:
    task.chat = locked(task.chat)
    tasks.give_up(task, member, for_good=True)
    task.drafts.filter(author=member).delete()
    if task.chat.status == Status.GOLD:
        cancelled = {"state": Task.State.CANCELLED, "finished_at": timezone.now()}
        Task.objects.filter(pk=task.pk).update(**cancelled)


def _stated(reason: str) -> str:
    reason = reason.replace("\0", "").strip()
    if not 0 < len(reason) <= MAX_REASON_LENGTH:
        raise EnrefError(f"Give a reason, in at most {MAX_REASON_LENGTH} characters.")
    return reason
