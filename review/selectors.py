"""Reading reviews and what is under review."""

import msgspec
from django.db.models import Count, Q, QuerySet

from annotation.models import Revision
from annotation.notes import Comment
from annotation.selectors import current_revision, independent_annotations
from corpus.models import Chat, Part, Status, Task
from enref.conversation import Conversation
from enref.errors import EnrefError
from enref.metrics.differences import with_common_labels
from review.models import SendBack
from studies.models import Member, Study


def finished_revision(chat: Chat) -> Revision:
    revision = current_revision(chat)
    if revision is None:
        raise EnrefError("This chat has no finished annotation yet.")
    return revision


def comments_in(stored: object) -> list[Comment]:
    return msgspec.convert(stored, list[Comment])


def comments_for(task: Task) -> list[Comment]:
    """What the worker on a fix task is asked to mend."""
    send_back = SendBack.objects.filter(task=task).first()
    return comments_in(send_back.comments) if send_back else []


def last_send_back(chat: Chat) -> SendBack | None:
    return SendBack.objects.filter(task__chat=chat).select_related("revision").order_by("pk").last()


def open_objections(chat: Chat) -> list[Comment]:
    """The comments of the reviewers who have failed the annotation as it stands."""
    failed = chat.reviews.filter(passed=False, created_at__gte=finished_revision(chat).created_at)
    return [comment for review in failed.order_by("pk") for comment in comments_in(review.comments)]


def rival_annotations(chat: Chat) -> list[Conversation]:
    """What its annotators made of it since it was last queued, with common labels."""
    return with_common_labels([revision.document for revision in independent_annotations(chat)])


def escalated_chats(study: Study) -> QuerySet[Chat]:
    return study.chats.filter(status=Status.ESCALATED).order_by("status_since", "pk")


def accepted_work_of(worker: Member) -> QuerySet[Chat]:
    """The accepted chats that they wrote or annotated."""
    parts = worker.involvements.filter(part__in=[Part.WROTE, Part.ANNOTATED])
    return Chat.objects.filter(status=Status.ACCEPTED, pk__in=parts.values("chat")).order_by("pk")


def studies_with_trusted_workers(researcher: Member) -> QuerySet[Study]:
    """The researcher's other studies that have a list to reuse, each with its `trusted` count."""
    theirs = Member.objects.filter(user=researcher.user_id, is_researcher=True)
    others = Study.objects.filter(pk__in=theirs.values("study"), is_demo=False)
    on_the_list = Q(members__standing=Member.Standing.TRUSTED, members__user__isnull=False)
    counted = others.exclude(pk=researcher.study_id).filter(on_the_list)
    return counted.annotate(trusted=Count("members")).order_by("name")
