"""Writing an import's rows: unseen and in short batches, then published in one step."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta

import msgspec
from django.db import DatabaseError, transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from annotation.models import IMPORTED_LABELS, Revision, Suggestion
from corpus.models import Chat, Status
from corpus.services.chats import build_chat
from corpus.services.status import publish
from releases.dataset.writing import Progress
from releases.models import Import
from releases.phrases import Step, Trouble
from releases.reports import ImportReport
from releases.services import batches
from releases.survey import Incoming, Survey
from studies.locking import locked
from studies.membership.studies import add_entity_types

#: The name under which annotations that a file brought are shown as suggestions.
IMPORTED_MODEL = "imported file"
BATCH_CHATS = 200
BATCH_TURNS = 4000
ABANDONED_AFTER = timedelta(seconds=15)


def store(
    row: Import, survey: Survey, progress: Progress, confirm: Callable[[], None] = lambda: None
) -> ImportReport:
    """All of the survey's new conversations, or none. `confirm` may raise to stop the last step."""
    with _turn_to_write(row, progress):
        report = survey.compare(row.study)
        report.notes = row.report.notes
        # The study may have gained some of them since the preview, whose findings count those too.
        if report.conversations == row.report.conversations:
            report.findings = row.report.findings
        done, gaps = 0, batches.Gaps()
        for batch in _batches(survey.new):
            progress(done, len(survey.new), Step.STORING())
            _stage(row, survey, batch, gaps)
            done += len(batch)
        with gaps.writing(), transaction.atomic():
            confirm()
            _publish(row, report)
    return report


def remove_staged(row: Import) -> None:
    staged = row.study.chats.filter(status=Status.STAGED, batch=row.pk)
    gaps = batches.Gaps()
    while batch := list(staged.values_list("pk", flat=True)[:BATCH_CHATS]):
        with gaps.writing():
            staged.filter(pk__in=batch).delete()


@contextmanager
def _turn_to_write(row: Import, progress: Progress) -> Iterator[None]:
    """Two imports at once could each take the other's conversations for new."""
    while not _take_turn(row):
        progress(0, 0, Step.AWAITING_IMPORT())
        time.sleep(0.2)
    try:
        # What an import that was killed left behind.
        staged = row.study.chats.filter(status=Status.STAGED)
        while batch := list(staged.values_list("pk", flat=True)[:BATCH_CHATS]):
            with _still_our_turn(row):
                staged.filter(pk__in=batch).delete()
        yield
    except BaseException:
        # If the database is the cause, the next import clears up instead.
        with suppress(DatabaseError):
            if _our_row(row).exists():
                remove_staged(row)
                _our_row(row).update(writing_at=None)
        raise


@transaction.atomic
def _take_turn(row: Import) -> bool:
    row.study = locked(row.study)
    writing = row.study.imports.exclude(writing_at=None)
    writing.filter(writing_at__lt=timezone.now() - ABANDONED_AFTER).update(writing_at=None)
    if writing.exists():
        return False
    row.state, row.writing_at = Import.State.STORING, timezone.now()
    row.save(update_fields=["state", "writing_at"])
    return True


@contextmanager
def _still_our_turn(row: Import) -> Iterator[None]:
    now = timezone.now()
    with transaction.atomic():
        if not _our_row(row).update(writing_at=now):
            raise Trouble.IMPORT_STALLED().error()
        yield
    row.writing_at = now


def _our_row(row: Import) -> QuerySet[Import]:
    return Import.objects.filter(pk=row.pk, writing_at=row.writing_at)


def _batches(items: Sequence[Incoming]) -> Iterator[list[Incoming]]:
    batch, turns = [], 0
    for item in items:
        batch.append(item)
        turns += item.turns
        if len(batch) == BATCH_CHATS or turns >= BATCH_TURNS:
            yield batch
            batch, turns = [], 0
    if batch:
        yield batch


def _stage(row: Import, survey: Survey, batch: list[Incoming], gaps: batches.Gaps) -> None:
    conversations = list(survey.conversations(batch))
    staged = {"origin": Chat.Origin.IMPORTED, "status": Status.STAGED, "batch": row.pk}
    chats = [
        build_chat(row.study, found, source_digest=item.digest, **staged)
        for item, found in zip(batch, conversations, strict=True)
    ]
    annotated = [
        {"chat": chat, "document": found}
        for item, chat, found in zip(batch, chats, conversations, strict=True)
        if item.references
    ]
    # A chat with labels alone still wants its references, so its labels are only suggested.
    names = {attribute.name for attribute in row.study.scheme.asked}
    labelled = [
        Suggestion(model=IMPORTED_LABELS, chat=chat, document=found)
        for item, chat, found in zip(batch, chats, conversations, strict=True)
        if not item.references and any(names.intersection(t.labels or ()) for t in found.turns)
    ]
    with gaps.writing(), _still_our_turn(row):
        Chat.objects.bulk_create(chats)
        Suggestion.objects.bulk_create(labelled)
        if row.annotations == Import.Annotations.SUGGESTIONS:
            Suggestion.objects.bulk_create(Suggestion(model=IMPORTED_MODEL, **a) for a in annotated)
        else:
            Revision.objects.bulk_create(
                Revision(source=Revision.Source.IMPORT, is_current=True, **a) for a in annotated
            )


def _publish(row: Import, report: ImportReport) -> None:
    study, is_gold = row.study, row.annotations == Import.Annotations.GOLD
    add_entity_types(study, report.new_types)
    row.report_json = msgspec.to_builtins(report)
    finished = {"state": Import.State.DONE, "report_json": row.report_json, "writing_at": None}
    with _still_our_turn(row):
        chats = study.chats.filter(batch=row.pk)
        annotated = chats.filter(Exists(Revision.objects.filter(chat=OuterRef("pk"))))
        publish(study, annotated, Status.GOLD if is_gold else Status.ACCEPTED)
        publish(study, chats, Status.ANNOTATING)
        Import.objects.filter(pk=row.pk).update(**finished)
    row.state, row.writing_at = Import.State.DONE, None
