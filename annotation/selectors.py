"""Reading tasks, drafts and revisions."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.models import Draft, Revision, Suggestion
from corpus.models import Chat, Involvement, Status, Task, TaskKind
from corpus.workflow import LET_THROUGH
from studies.models import Member
from studies.prepared import first_row, row_by_id

#: A worker's tasks in the editor. Mending what was sent back comes first.
EDITOR_TASKS = (TaskKind.FIX, TaskKind.ANNOTATE)


def task_begun_by(member: Member, task_id: int) -> Task | None:
    """The editor's task, if it is theirs or they have a draft for it."""
    task = first_row(_begun, member_id=member.pk, task_id=task_id)
    return task and with_chat(task)


def with_chat(task: Task) -> Task:
    if chat := row_by_id(Chat, task.chat_id):
        task.chat = chat
    return task


def _begun(member_id: int, task_id: int) -> QuerySet[Task]:
    has_draft = Exists(Draft.objects.filter(task=OuterRef("pk"), author=member_id))
    return Task.objects.filter(Q(assignee=member_id) | has_draft, kind__in=EDITOR_TASKS, pk=task_id)


def newest_suggestion(chat: Chat) -> Suggestion | None:
    return first_row(_suggestions, chat_id=chat.pk)


def _suggestions(chat_id: int) -> QuerySet[Suggestion]:
    return Suggestion.objects.filter(chat=chat_id).order_by("-pk")


def current_revision(chat: Chat) -> Revision | None:
    return chat.revisions.filter(is_current=True).first()


def independent_annotations(chat: Chat) -> list[Revision]:
    """What workers submitted since the chat last entered the annotation queue, oldest first."""
    entries = chat.history.filter(moved_to=Status.ANNOTATING).exclude(action=LET_THROUGH)
    queued = entries.order_by("pk").last()
    submitted = chat.revisions.filter(source=Revision.Source.ANNOTATION).order_by("pk")
    return list(submitted.filter(created_at__gte=queued.created_at) if queued else submitted)


def unseen_gold_chats(member: Member) -> QuerySet[Chat]:
    seen = Involvement.objects.filter(chat=OuterRef("pk"), member=member)
    answer = Revision.objects.filter(chat=OuterRef("pk"), is_current=True)
    return member.study.chats.filter(~Exists(seen), Exists(answer), status=Status.GOLD)
