"""Reading tasks, drafts and revisions."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.models import Draft, Revision
from corpus.models import Chat, Involvement, Status, Task, TaskKind
from studies.models import Member

#: A worker's tasks in the editor. Mending what was sent back comes first.
EDITOR_TASKS = (TaskKind.FIX, TaskKind.ANNOTATE)


def tasks_begun_by(member: Member) -> QuerySet[Task]:
    """The editor's tasks that are theirs, or that they have a draft for."""
    has_draft = Exists(Draft.objects.filter(task=OuterRef("pk"), author=member))
    tasks = Task.objects.filter(Q(assignee=member) | has_draft, kind__in=EDITOR_TASKS)
    return tasks.select_related("chat").defer("chat__search_text")


def current_revision(chat: Chat) -> Revision | None:
    return chat.revisions.filter(is_current=True).first()


def independent_annotations(chat: Chat) -> list[Revision]:
    """What workers submitted since the chat last entered the annotation queue, oldest first."""
    queued = chat.history.filter(moved_to=Status.ANNOTATING).order_by("pk").last()
    submitted = chat.revisions.filter(source=Revision.Source.ANNOTATION).order_by("pk")
    return list(submitted.filter(created_at__gte=queued.created_at) if queued else submitted)


def unseen_gold_chats(member: Member) -> QuerySet[Chat]:
    seen = Involvement.objects.filter(chat=OuterRef("pk"), member=member)
    answer = Revision.objects.filter(chat=OuterRef("pk"), is_current=True)
    return member.study.chats.filter(~Exists(seen), Exists(answer), status=Status.GOLD)
