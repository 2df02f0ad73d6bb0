"""Turning a draft into a revision, and sending its chat on."""

from contextlib import suppress
from functools import partial

import msgspec
from django.db import transaction

from annotation.chance import is_drawn
from annotation.documents import Save, have_same_marks
from annotation.events import revision_submitted
from annotation.gold.chats import is_gold
from annotation.guidelines import guidelines_of
from annotation.models import AnnotationSettings, Draft, Revision, Suggestion
from annotation.outcomes import outcomes_of
from annotation.relabelling import up_to_date
from annotation.selectors import independent_annotations
from annotation.services.drafts import NotStored, ready_draft
from annotation.services.revisions import store_revision
from corpus.models import Chat, Status, Task, TaskKind
from corpus.phrases import Event
from corpus.services.status import log, move
from corpus.services.tasks import finish, open_task
from enref.conversation import Conversation
from enref.metrics.attributes import disputed_units
from enref.metrics.differences import differences, with_common_labels
from enref.scheme import Scheme
from studies.crowd.texts import note_use
from studies.locking import locked
from studies.models import Member, TextVersion
from studies.rows import row_with


def submit(task: Task, member: Member, save: Save) -> Revision:
    """Store the work, accepting the suggestions that remain.

    Sent twice, it stores it once. Sent again with other marks, it raises NotStored.
    """
    with suppress(NotStored):
        draft = ready_draft(task, member, save)
        with transaction.atomic():
            if finish(task, member):
                return _store(task, draft, member)
    revision = Revision.objects.get(task=task)
    sent = up_to_date(save.draft, revision.document, member.study.scheme)
    if not have_same_marks(sent.applied_to(revision.document), revision.document):
        raise NotStored
    return revision


def _store(task: Task, draft: Draft, member: Member) -> Revision:
    chat = locked(task.chat)
    chat.study = member.study
    is_test = is_gold(chat)
    source = Revision.Source.FIX if task.kind == TaskKind.FIX else Revision.Source.ANNOTATION
    earlier = independent_annotations(chat) if chat.status == Status.ANNOTATING else []
    suggestion = row_with(Suggestion, id=draft.suggestion_id) if draft.suggestion_id else None
    shown = suggestion and member.study.scheme.as_offered(suggestion.document)
    outcomes = outcomes_of(shown, draft.document) if shown else []
    revision = store_revision(
        chat,
        draft.document.applied_to(chat.document),
        author=member,
        source=Revision.Source.TEST if is_test else source,
        task=task,
        current=not is_test and not earlier,
        suggestion=suggestion,
        suggestions_withheld=draft.suggestions_withheld,
        outcomes=msgspec.to_builtins(outcomes),
        seconds=round(draft.seconds),
    )
    task.drafts.all().delete()
    note_use(member, TextVersion.Kind.GUIDELINES, guidelines_of(member.study))
    if not is_test:
        _send_on(chat, revision, earlier)
    transaction.on_commit(partial(revision_submitted.send_robust, Revision, revision=revision))
    return revision


def _send_on(chat: Chat, revision: Revision, earlier: list[Revision]) -> None:
    author, options = revision.author, AnnotationSettings.of(chat.study)
    documents = [r.document for r in (*earlier, revision)]
    if revision.source == Revision.Source.FIX:
        move(chat, Status.REVIEWING, Event.FIXED(), by=author)
    elif not earlier and not is_drawn(options.double_percent):
        move(chat, Status.REVIEWING, Event.ANNOTATED(), by=author)
    elif len(documents) < options.annotators:
        action = Event.ANNOTATED_AWAITING_MORE(done=len(documents), wanted=options.annotators)
        log(chat, action, by=author)
        open_task(chat, TaskKind.ANNOTATE)
    elif _differ(with_common_labels(documents), chat.study.scheme):
        move(chat, Status.ADJUDICATING, Event.ANNOTATED_DIFFERENTLY(), by=author)
    else:
        move(chat, Status.REVIEWING, Event.ANNOTATED_ALIKE(), by=author)


def _differ(annotations: list[Conversation], scheme: Scheme) -> bool:
    return bool(differences(annotations) or disputed_units(annotations, scheme.asked))
