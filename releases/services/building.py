"""Making a release's bytes: a snapshot of the study, its pins, its files and its archive."""

import tempfile
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import msgspec
from django.core.files import File
from django.db import IntegrityError, transaction
from django.db.models import Max
from msgspec.structs import replace

from corpus.models import Chat, Status
from enref.errors import EnrefError
from enref.formats.other_keys import other_data, with_meta
from enref.splits import Item
from releases import selectors
from releases.dataset import archive
from releases.dataset.facts import ImportedData, StudyFacts
from releases.dataset.manifest import Changes, FileFacts, OptionChange, Pinned
from releases.dataset.options import Options
from releases.dataset.placing import Placement, place
from releases.dataset.second_process import Share, alone
from releases.dataset.writing import Contents, Progress, Stopwatch, write_release
from releases.gathering.masking import Masking
from releases.gathering.method import Method
from releases.gathering.records import Records
from releases.gathering.study_facts import gather_facts
from releases.gathering.work import Released, Work, writers_by_chat
from releases.models import Pin, Release
from releases.phrases import Step, Trouble
from releases.reports import ReleaseReport
from releases.services import batches
from releases.services.fingerprints import fingerprint
from releases.spool import Spool
from studies.locking import locked
from studies.models import Study

PINS_PER_BATCH = 1000


class _Row(NamedTuple):
    chat: int
    revision: int | None
    item: Item
    sha256: str


class Snapshot(NamedTuple):
    """The study at one moment. Work that goes on meanwhile changes nothing in it."""

    spool: Spool
    rows: list[_Row]
    placement: Placement
    facts: StudyFacts
    pins: list[Pinned]
    method: Method
    #: None unless the options ask for them.
    records: Records | None
    basis: str
    fingerprint: str


def take_snapshot(
    study: Study, name: str, options: Options, spool: Spool, progress: Progress
) -> Snapshot:
    basis, chats = selectors.basis_of_releases(study), selectors.releasable_chats(study, options)
    if not (latest := chats.aggregate(at=Max("status_since"))["at"]):
        raise nothing_to_release(study)
    # The card must not count a chat that is accepted after the files are read.
    chats = chats.filter(status_since__lte=latest)
    rows: list[_Row] = []
    total = chats.count()
    imported = set(chats.filter(origin=Chat.Origin.IMPORTED).values_list("pk", flat=True))
    keys_in: dict[int, set[str]] = {}
    for chat, revision, text_key, found in selectors.current_annotations(chats):
        progress(len(rows), total, Step.READING_STUDY())
        if chat in imported and (keys := {key for key, _ in other_data(found)}):
            keys_in[len(rows)], found = keys, with_meta(found, options.meta)
        item = Item(found.id, found.scenario, text_key, found.split, imported=bool(found.split))
        rows.append(_Row(chat, revision, item, spool.add(found.replace(split=None))))
    if not rows:
        raise nothing_to_release(study)
    writers, earlier = writers_by_chat(study), selectors.earlier_placements(study, name, options)
    placement = place([r.item for r in rows], earlier, options, [writers[r.chat] for r in rows])
    placed = [(rows[index], split) for index, split in placement.splits.items()]
    pins = [Pinned(row.item.id, split, row.sha256) for row, split in placed]
    work = Work.of(study, {row.chat: Released(row.item.id, split) for row, split in placed})
    masking = Masking(study)
    records = Records(work, spool, masking, whole=options.records)
    method = Method(work, options, masking)
    chats = chats.exclude(public_id__in=[*placement.dropped, *placement.between_writers])
    facts = gather_facts(work, chats, placement, records, method)
    released = [keys for index, keys in keys_in.items() if index in placement.splits]
    facts = replace(facts, imported_data=ImportedData.of(released, options.meta))
    if chats.count() != len(pins):
        raise Trouble.MOVED_WHILE_BUILDING().error()
    held = records if options.records else None
    digest = fingerprint(options, facts, pins, method.files, held and held.digest)
    return Snapshot(spool, rows, placement, facts, pins, method, held, basis, digest)


def nothing_to_release(study: Study) -> EnrefError:
    if selectors.releasable_chats(study).exists():
        return Trouble.NOTHING_PASSES_FILTERS().error()
    return Trouble.NOTHING_ACCEPTED().error()


def build(
    release: Release,
    snapshot: Snapshot,
    progress: Progress,
    stopwatch: Stopwatch,
    confirm: Callable[[], None] = lambda: None,
    share: Share = alone,
) -> None:
    """Make the release ready, or a preview. `confirm` may raise to stop the last step."""
    study, options = release.study, release.options
    with stopwatch.step("data"):
        # Pinned first, so that erasing a chat meanwhile finds this release too.
        _pin(release, snapshot)
    last = selectors.published(study).filter(name=release.name).first()
    beside: dict[str, Iterable[bytes]] = {p: [data] for p, data in snapshot.method.files.items()}
    beside |= snapshot.records.files() if snapshot.records else {}
    contents = Contents(
        release.name,
        release.version,
        release.created_at.date(),
        options,
        snapshot.facts,
        snapshot.spool,
        [row.item for row in snapshot.rows],
        snapshot.placement,
        snapshot.pins,
        Changes.between(last.version, selectors.pins_of(last), snapshot.pins) if last else None,
        selectors.name_pool(study, options.names),
        OptionChange.between(last.options, options) if last else (),
        beside,
    )
    with tempfile.TemporaryDirectory() as scratch:
        folder, packed = Path(scratch, "release"), Path(scratch, "release.zip")
        folder.mkdir()
        manifest = write_release(folder, contents, progress, stopwatch, share)
        with stopwatch.step("archive"), packed.open("w+b") as stream:
            archive.pack(folder, release.stem, stream)
            release.archive.save(packed.name, File(stream), save=False)
        file = FileFacts.of(packed)
    ready = {
        "state": Release.State.PREVIEW if release.wants_preview else Release.State.READY,
        "basis": snapshot.basis,
        "archive": release.archive.name,
        "sha256": file.sha256,
        "size": file.bytes,
        "fingerprint": snapshot.fingerprint,
        "report_json": msgspec.to_builtins(
            ReleaseReport.of(manifest, snapshot.placement.leaks, snapshot.facts)
        ),
    }
    try:
        with transaction.atomic():
            # Under the lock, a redaction either is seen here or finds a finished release.
            texts = dict(locked(study).chats.values_list("pk", "text_key"))
            if any(texts.get(row.chat) != row.item.text_key for row in snapshot.rows):
                raise Trouble.CHANGED_WHILE_BUILDING().error()
            # The chats of an import that was undone are staged until they are deleted.
            staged = set(study.chats.filter(status=Status.STAGED).values_list("pk", flat=True))
            if any(row.chat in staged for row in snapshot.rows):
                raise Trouble.MOVED_WHILE_BUILDING().error()
            if release.contributors.filter(user=None).exists():
                raise Trouble.CHANGED_WHILE_BUILDING().error()
            confirm()
            if not Release.objects.filter(pk=release.pk, state=Release.State.BUILDING).update(
                **ready
            ):
                raise Trouble.CHANGED_WHILE_BUILDING().error()
    except BaseException:
        release.archive.delete(save=False)
        raise
    release.refresh_from_db()


def _pin(release: Release, snapshot: Snapshot) -> None:
    release.pins.all().delete()
    try:
        with transaction.atomic():
            release.contributors.set(snapshot.records.pseudonyms if snapshot.records else ())
    except IntegrityError:
        raise Trouble.CHANGED_WHILE_BUILDING().error() from None
    rows = (snapshot.rows[index] for index in snapshot.placement.splits)
    placed, gaps = zip(snapshot.pins, rows, strict=True), batches.Gaps()
    while batch := list(islice(placed, PINS_PER_BATCH)):
        pins = [
            Pin(
                release=release,
                chat_id=row.chat,
                revision_id=row.revision,
                public_id=pin.id,
                scenario=row.item.scenario,
                split=pin.split,
                sha256=pin.sha256,
            )
            for pin, row in batch
        ]
        try:
            with gaps.writing(), transaction.atomic():
                Pin.objects.bulk_create(pins)
        except IntegrityError:
            raise Trouble.CHANGED_WHILE_BUILDING().error() from None
