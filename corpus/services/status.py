"""The one writer of a chat's status."""

from collections.abc import Sequence
from functools import partial

from django.db import connection, transaction
from django.db.models import QuerySet, Value
from django.utils import timezone

from corpus.events import chats_moved
from corpus.models import Chat, HistoryEntry, Status, Task, TaskKind
from corpus.selectors import locked_status
from corpus.services.tasks import open_task
from corpus.workflow import AWAITED_TASK, MOVES, OVERRULE_TARGETS
from enref.errors import EnrefError
from enref.facts import Fact, Wording
from studies.models import Member, Study
from studies.rows import insert, save_fields, update_rows


@transaction.atomic
def move(
    chat: Chat,
    to: Status,
    action: Fact,
    *,
    by: Member | None = None,
    reason: Wording = "",
    overrule: bool = False,
) -> Task | None:
    """Move a chat, log it, cancel its open tasks, and return the task that it now waits for."""
    if (stored := locked_status(chat.pk)) is None:
        raise Chat.DoesNotExist
    source = Status(stored)
    allowed = OVERRULE_TARGETS if overrule and source != Status.STAGED else MOVES[source]
    if to not in allowed:
        raise EnrefError(
            f"This chat is at “{source.label}”, and cannot go to “{to.label}”.",
            code="move_not_allowed",
        )

    chat.status, chat.status_reason, chat.status_since = to, reason, timezone.now()
    changed = ["status", "status_reason", "status_since"]
    if overrule and to == Status.ANNOTATING:
        chat.restarted_at = chat.status_since
        changed.append("restarted_at")
    save_fields(chat, changed)
    cancelled = {"state": Task.State.CANCELLED, "finished_at": chat.status_since}
    update_rows(Task, cancelled, chat_id=chat.pk, state=Task.State.OPEN)
    # A chat is sent back only once it is kept, so its fix needs no new rating.
    is_fixed = (source, to) == (Status.RETURNED, Status.REVIEWING) and not overrule
    return arrive(chat, action, by=by, task=TaskKind.VERIFY if is_fixed else None)


def arrive(
    chat: Chat, action: Fact, *, by: Member | None = None, task: TaskKind | None = None
) -> Task | None:
    """All that follows from a chat's having just taken its status."""
    status = Status(chat.status)
    insert(
        HistoryEntry(chat=chat, actor=by, action=action, note=chat.status_reason, moved_to=status)
    )
    _announce(chat.study, [chat.pk], status)
    kind = task or AWAITED_TASK.get(status)
    return open_task(chat, kind) if kind else None


@transaction.atomic
def publish(study: Study, chats: QuerySet[Chat], to: Status) -> int:
    """Make an import's staged chats visible in one step, and return their number.

    To keep that step short it logs nothing: an imported chat's history starts at `created_at`.
    """
    if to not in MOVES[Status.STAGED]:
        raise EnrefError(f"Imported chats cannot go to “{to.label}”.", code="move_not_allowed")
    staged = chats.filter(study=study, status=Status.STAGED)
    chat_ids = list(staged.order_by("pk").values_list("pk", flat=True))
    if kind := AWAITED_TASK.get(to):
        _open_tasks(staged, kind)
    staged.update(status=to, status_since=timezone.now())
    if chat_ids:
        _announce(study, chat_ids, to)
    return len(chat_ids)


@transaction.atomic
def unpublish(chats: QuerySet[Chat]) -> None:
    """Hide an import's chats again in one step, so that they can be deleted at leisure."""
    tasks = Task.objects.filter(chat__in=chats, state=Task.State.OPEN)
    tasks.update(state=Task.State.CANCELLED, finished_at=timezone.now())
    chats.update(status=Status.STAGED)


def log(chat: Chat, action: Fact, *, by: Member | None = None, note: Wording = "") -> None:
    """Add to a chat's history something that does not move it."""
    HistoryEntry.objects.create(chat=chat, actor=by, action=action, note=note)


def _open_tasks(chats: QuerySet[Chat], kind: TaskKind) -> None:
    """In one statement. Built as rows, thousands would hold up every writer for a second."""
    fixed = map(Value, (kind.value, Task.State.OPEN.value, timezone.now()))
    rows, params = chats.order_by("pk").values_list("study", "pk", *fixed).query.sql_with_params()
    columns = "study_id, chat_id, kind, state, created_at"
    with connection.cursor() as cursor:
        cursor.execute(f"INSERT INTO {Task._meta.db_table} ({columns}) {rows}", params)


def _announce(study: Study, chat_ids: Sequence[int], status: Status) -> None:
    event = partial(chats_moved.send_robust, Chat, study=study, chat_ids=chat_ids, status=status)
    transaction.on_commit(event)
