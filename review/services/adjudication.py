"""Settling where independent annotations differ."""

from collections.abc import Mapping

from django.db import transaction

from annotation.models import Revision
from annotation.services.revisions import add_revision
from corpus.models import Status, Task, TaskKind
from corpus.services.status import move
from corpus.services.tasks import finish
from enref.metrics import Place
from enref.metrics.differences import settle
from review.selectors import rival_annotations
from review.services.guards import require_reviewer
from studies.models import Member


@transaction.atomic
def adjudicate(reviewer: Member, task: Task, choices: Mapping[Place, int]) -> Revision:
    """`choices` says, for each difference, which of `rival_annotations` is right there."""
    require_reviewer(reviewer, task, TaskKind.ADJUDICATE)
    if not finish(task, reviewer):
        return Revision.objects.get(task=task)
    chat = task.chat
    settled = settle(rival_annotations(chat), choices)
    revision = add_revision(
        chat, settled, author=reviewer, source=Revision.Source.ADJUDICATION, task=task
    )
    move(chat, Status.REVIEWING, "Adjudicated", by=reviewer)
    return revision
