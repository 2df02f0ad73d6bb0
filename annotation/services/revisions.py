"""Storing annotations, a person's or a model's."""

from collections.abc import Mapping

from django.db import transaction

from annotation.models import IMPORTED_LABELS, Revision, Suggestion
from corpus.models import Chat, Part, Task
from corpus.services.tasks import involve
from enref.conversation import Conversation
from enref.errors import EnrefError
from enref.scheme import Scheme
from studies.locking import locked
from studies.models import Member, Study
from studies.rows import rows_with, update_rows


@transaction.atomic
def add_revision(
    chat: Chat,
    annotated: Conversation,
    *,
    author: Member | None,
    source: Revision.Source,
    task: Task | None = None,
    current: bool = True,
    **measures: object,
) -> Revision:
    """`measures` are the revision's other fields, such as `seconds`."""
    revision = store_revision(
        locked(chat),
        annotated,
        author=author,
        task=task,
        source=source,
        current=current,
        **measures,
    )
    revision.chat = chat
    if author:
        involve(chat, author, Part.ANNOTATED)
    return revision


def store_revision(
    chat: Chat, annotated: Conversation, *, current: bool, **fields: object
) -> Revision:
    """For a locked chat, in which the author's part is already noted."""
    document = _as_stored(chat, annotated, _scheme_of(chat))
    if current:
        update_rows(Revision, {"is_current": False}, chat_id=chat.pk, is_current=True)
    return chat.revisions.create(document=document, is_current=current, **fields)


@transaction.atomic
def add_suggestion(chat: Chat, predicted: Conversation, *, model: str) -> Suggestion:
    return add_suggestions({locked(chat): predicted}, model=model)[0]


def add_suggestions(predicted: Mapping[Chat, Conversation], *, model: str) -> list[Suggestion]:
    """For locked chats of one study. It changes no draft and no revision.

    A suggestion without labels of its own keeps the imported ones.
    """
    if not predicted:
        return []
    scheme, rows = _scheme_of(next(iter(predicted))), []
    imported = Suggestion.objects.filter(chat__in=list(predicted), model=IMPORTED_LABELS)
    labelled = dict(imported.order_by("-pk").values_list("chat", "document"))
    for chat, annotated in predicted.items():
        document = _as_stored(chat, annotated, scheme)
        if chat.pk in labelled and not any(turn.labels for turn in document.turns):
            document = document.with_labels(turn.labels for turn in labelled[chat.pk].turns)
        rows.append(Suggestion(chat=chat, model=model, document=document))
    return Suggestion.objects.bulk_create(rows)


def _scheme_of(chat: Chat) -> Scheme:
    """Read it once the chat is locked, since a type may have been renamed."""
    return rows_with(Study, id=chat.study_id)[0].scheme


def _as_stored(chat: Chat, annotated: Conversation, scheme: Scheme) -> Conversation:
    """On the text of the chat, just locked, and under the names that its types now have."""
    if [turn.text for turn in annotated.turns] != [turn.text for turn in chat.document.turns]:
        raise EnrefError(
            "The annotation was made on a text that differs from this chat's.", code="text_differs"
        )
    return scheme.retyped(chat.document.with_annotation_of(annotated))
