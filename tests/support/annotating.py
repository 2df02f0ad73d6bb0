"""Doing a worker's part in a test, without a browser."""

from annotation.documents import DraftDocument, Save
from annotation.models import AnnotationSettings
from annotation.services.claims import claim_task
from annotation.services.drafts import open_draft
from annotation.services.submission import submit
from tests.support.cast import ANNOTATED


def save_of(conversation=ANNOTATED, **stamp):
    return Save(DraftDocument.of(conversation), **{"writer": "tab", "sequence": 1, **stamp})


def annotate(worker, conversation=ANNOTATED):
    """Claim the worker's next task, and submit the conversation's references."""
    task = claim_task(worker)
    open_draft(task, worker)
    return submit(task, worker, save_of(conversation, despite_warnings=True))


def set_annotation_options(study, **options):
    AnnotationSettings.objects.update_or_create(study=study, defaults=options)


def edited(conversation, turn, index, **changes):
    """The conversation with one reference changed or, given no changes, removed."""
    by_turn = [list(t.references) for t in conversation.turns]
    old = by_turn[turn][index]
    by_turn[turn][index : index + 1] = [old.replace(**changes)] if changes else []
    return conversation.with_references(by_turn)
