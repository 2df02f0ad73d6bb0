"""Opening and saving work in progress."""

from functools import partial
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from annotation.chance import is_drawn
from annotation.documents import DraftDocument, Save
from annotation.models import AnnotationSettings, Draft
from annotation.notes import Note, check_notes, require_ready
from annotation.relabelling import up_to_date
from annotation.selectors import current_revision, newest_suggestion
from corpus.models import Chat, Task, TaskKind
from corpus.services.tasks import TaskLost, hold
from enref.conversation import Conversation
from enref.errors import EnrefError
from enref.scheme import Scheme
from studies.clock import seconds_between
from studies.locking import for_update
from studies.models import Member
from studies.rows import having, row_with, rows_with, save_fields
from studies.wording import gettext

#: A longer gap between two saves is a pause, and counts as this much work.
MAX_PAUSE_SECONDS = 120
_SAVED_FIELDS = [
    field.name for field in Draft._meta.fields if not (field.is_relation or field.primary_key)
]


class Conflict(EnrefError):
    """Another tab has saved since. The draft now holds both versions."""

    code = "draft_conflict"

    def __init__(self, draft: Draft) -> None:
        super().__init__(gettext("This chat was also changed in another tab."))
        self.draft = draft


class AlreadySubmitted(EnrefError):
    code = "already_submitted"

    def __init__(self) -> None:
        super().__init__(gettext("You have already submitted this chat."))


class NotStored(AlreadySubmitted):
    """Other marks came after the submit, which stands."""

    code = "not_stored"

    def __str__(self) -> str:
        return gettext(
            "You have already submitted this chat. "
            "This version was not stored: the one sent first stands."
        )


class Saved(NamedTuple):
    draft: Draft
    notes: list[Note]
    #: False once someone else has the task. The draft is stored all the same.
    is_held: bool


def open_draft(task: Task, member: Member) -> Saved:
    """Their draft. Until they first save it, it follows the newest suggestions."""
    having(task, "chat")
    with transaction.atomic():
        is_held = _renew(task, member, AlreadySubmitted)
        draft = _locked_draft(task, member)
        if draft.version == 0:
            _start(draft, task, member.study.scheme)
    return Saved(draft, _notes(draft.document, task, member), is_held)


def save_draft(task: Task, member: Member, save: Save) -> Saved:
    """Store the edits, unless later ones from the same page are stored already."""
    document = _document_of(save, task, member)
    notes, content = _notes(document, task, member), document.as_json()
    with transaction.atomic():
        is_held = _renew(task, member, NotStored)
        draft = _locked_draft(task, member)
        is_same_page = bool(save.writer) and save.writer == draft.writer
        if is_same_page and save.sequence <= draft.sequence:
            return Saved(draft, _notes(draft.document, task, member), is_held)
        # A page that never got the reply to its last save still builds on that save.
        if is_same_page or save.version == draft.version or content == draft.content:
            _store(draft, save, content)
            return Saved(draft, notes, is_held)
        draft.other_content, draft.other_writer = content, save.writer
        draft.save()
    raise Conflict(draft)


def ready_draft(task: Task, member: Member, save: Save) -> Draft:
    """Their draft with these edits, which are stored even if it then raises as not ready."""
    document = _document_of(save, task, member)
    draft = row_with(Draft, task_id=task.pk, author_id=member.pk)
    if draft and draft.content == document.as_json():  # As a rule, autosave has been here.
        notes = _notes(document, task, member)
        _count_time(draft)
    else:
        draft, notes, _ = save_draft(task, member, save)
    require_ready(notes, draft.document.dismissed, save.despite_warnings)
    return draft


def _document_of(save: Save, task: Task, member: Member) -> DraftDocument:
    chat, scheme = task.chat, member.study.scheme
    return up_to_date(save.draft, chat.document, scheme, partial(_current_document, chat))


def _current_document(chat: Chat) -> Conversation | None:
    return revision.document if (revision := current_revision(chat)) else None


def _notes(document: DraftDocument, task: Task, member: Member) -> list[Note]:
    annotated = document.applied_to(task.chat.document)
    return check_notes(annotated, member.study.language, member.study.scheme)


def _renew(task: Task, member: Member, if_done: type[AlreadySubmitted]) -> bool:
    try:
        hold(task, member)
    except TaskLost:
        if Task.objects.filter(pk=task.pk, assignee=member, state=Task.State.DONE).exists():
            raise if_done from None
        return False
    return True


def _locked_draft(task: Task, member: Member) -> Draft:
    drafts = rows_with(Draft, task_id=task.pk, author_id=member.pk, clause=for_update())
    return next(iter(drafts), None) or _new_draft(task, member)


def _new_draft(task: Task, member: Member) -> Draft:
    """Not yet saved. Renewing the lease has locked the task, so their other tab waits its turn."""
    percent = AnnotationSettings.of(member.study).withheld_percent
    is_withheld = task.kind == TaskKind.ANNOTATE and is_drawn(percent)
    blank = DraftDocument().as_json()
    return Draft(task=task, author=member, content=blank, suggestions_withheld=is_withheld)


def _start(draft: Draft, task: Task, scheme: Scheme) -> None:
    if task.kind == TaskKind.FIX and (revision := current_revision(task.chat)):
        draft.content = DraftDocument.of(revision.document).as_json()
    elif not draft.suggestions_withheld and (found := newest_suggestion(task.chat)):
        draft.suggestion = found
        draft.content = DraftDocument.of(
            scheme.as_offered(found.document), suggested=True
        ).as_json()
    draft.save()


def _store(draft: Draft, save: Save, content: str) -> None:
    if draft.other_writer and draft.other_writer == save.writer:
        draft.other_writer = ""
        if content != draft.content:
            draft.other_content = draft.content
    _count_time(draft)
    draft.content, draft.version = content, draft.version + 1
    draft.writer, draft.sequence = save.writer, save.sequence
    if draft.pk:
        save_fields(draft, _SAVED_FIELDS)
    else:
        draft.save()


def _count_time(draft: Draft) -> None:
    now = timezone.now()
    draft.seconds += min(seconds_between(draft.saved_at, now), MAX_PAUSE_SECONDS)
    draft.saved_at = now
