import io
import threading
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from annotation.models import Revision, Suggestion
from corpus.models import Chat, Status, Task
from corpus.selectors import chats_of
from enref import formats
from enref.errors import EnrefError
from releases import survey, uploads
from releases.models import Import
from releases.selectors import current_annotations
from releases.services import imports, storing
from releases.services.imports import import_conversations
from studies.jobs import services as jobs
from studies.models import Job
from tests.support.cast import Cast
from tests.support.live import at_once, run_queued_jobs
from tests.support.releases import archive_bytes, conversations_of, export, fill, numbered

FILE = b"""conv:1| ines omar| [person:ines f 0-0][person:omar m 1-1]
ines| Did mom like Lisbon| [person:mom f 1-1][location:lisbon s 3-3]

conv:2| ines omar| [person:ines f 0-0][person:omar m 1-1]
omar| She did| [person:mom f 0-0]

"""


def uploaded(cast, data=FILE, name="chats.txt", **options):
    row = imports.upload(cast.researcher, SimpleUploadedFile(name, data), **options)
    run_queued_jobs()
    return Import.objects.get(pk=row.pk)


def imported(cast, data=FILE, **options):
    return uploaded(cast, data, preview=False, **options)


def stored(study):
    return [found for *_, found in current_annotations(chats_of(study))]


def statuses(study):
    return list(study.chats.order_by("pk").values_list("status", flat=True))


@pytest.mark.parametrize(
    ("annotations", "status", "revisions", "suggestions", "tasks"),
    [
        ("accepted", Status.ACCEPTED, 1, 0, 1),
        ("suggestions", Status.ANNOTATING, 0, 1, 2),
        ("gold", Status.GOLD, 1, 0, 1),
    ],
)
def test_annotations_count_as_chosen_and_raw_chats_wait_for_annotation(
    cast, annotations, status, revisions, suggestions, tasks
):
    corpus = [numbered(1), numbered(2).without_references()]
    import_conversations(cast.study, corpus, name="mixed", annotations=annotations)
    assert statuses(cast.study) == [status, Status.ANNOTATING]
    counts = [model.objects.count() for model in (Revision, Suggestion, Task)]
    assert counts == [revisions, suggestions, tasks]


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbf" + FILE,
        FILE.replace(b"\n", b"\r\n"),
        FILE.replace(b"\n", b"\n\n"),
        FILE.rstrip(),
    ],
    ids=["byte-order mark", "CRLF", "empty lines", "no final newline"],
)
def test_a_file_is_the_same_however_it_was_saved(cast, data):
    imported(cast, data)
    assert stored(cast.study) == list(formats.read_stream(io.BytesIO(FILE), "chats.txt"))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (FILE.decode().encode("utf-16"), "chats.txt, line 1: this is not UTF-8 text"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "A picture, workbook or other binary file"),
        (FILE.replace(b"mom f 0-0", b"mom f 5-4"), "chats.txt, line 5: the span 5-4"),
        (b"\n", "No conversations were found"),
    ],
)
def test_a_bad_file_names_the_cause_and_stores_nothing(cast, data, message):
    job = imported(cast, data).job
    assert job.state == Job.State.FAILED
    assert message in str(job.message)
    assert not Chat.objects.exists()


def test_the_same_file_twice_makes_no_doubles(cast):
    imported(cast)
    report = imported(cast).report
    assert (report.conversations, report.skipped, cast.study.chats.count()) == (0, 2, 2)


def test_a_different_conversation_with_a_taken_id_is_kept_under_another(cast):
    other = FILE.replace(b"Lisbon", b"Porto") + FILE.replace(b"conv:1", b"conv:1_2")
    imported(cast)
    report = imported(cast, other).report
    assert [(c.id, c.scenario) for c in stored(cast.study)][2:] == [("1_3", "1_3"), ("1_2", "1_2")]
    assert "both are kept: 1 is now 1_3" in report.remarks()[1]
    assert imported(cast, other).report.conversations == 0


def test_another_annotation_of_the_same_text_is_not_skipped(cast):
    imported(cast)
    report = imported(cast, FILE.replace(b"mom f 0-0", b"ines f 0-0")).report
    assert (report.skipped, report.renamings) == (1, [("2", "2_2")])


def test_a_study_knows_its_own_release_again(cast):
    cast.annotated_chat(status=Status.ACCEPTED)
    released = conversations_of(export(cast.study), "train")
    assert import_conversations(cast.study, released, name="release").report.skipped == 1


def test_a_release_in_parquet_alone_is_refused_for_that(cast):
    cast.annotated_chat(status=Status.ACCEPTED)
    archive = io.BytesIO(archive_bytes(export(cast.study, formats=("parquet",))))
    with pytest.raises(EnrefError, match="parquet: Enref writes this format but does not read"):
        list(formats.read_stream(archive, "release.zip"))


def test_a_preview_stores_nothing_until_it_is_confirmed_once(cast):
    row = uploaded(cast, FILE.replace(b"location", b"city").replace(b"mom f 0-0", b"mom m 0-0"))
    assert (row.state, row.report.references, row.report.new_types) == ("previewed", 3, ["city"])
    assert "pronoun-gender" in [found.check for found in row.report.findings]
    assert not Chat.objects.exists()

    for _ in range(2):
        imports.confirm(row, annotations="gold", credit="Us", by=cast.researcher)
        run_queued_jobs()
    cast.study.refresh_from_db()
    assert statuses(cast.study) == [Status.GOLD] * 2
    assert cast.study.entity_types == ["person", "location", "city"]
    assert not row.upload.storage.exists(row.upload.name)


def test_a_forgotten_upload_is_deleted(cast, django_capture_on_commit_callbacks):
    done, forgotten = imported(cast), uploaded(cast)
    Import.objects.update(created_at=timezone.now() - timedelta(days=8))
    with django_capture_on_commit_callbacks(execute=True):
        imports.discard_forgotten()
    assert list(Import.objects.all()) == [done]
    assert not forgotten.upload.storage.exists(forgotten.upload.name)


def test_input_past_a_limit_is_refused(cast, monkeypatch):
    monkeypatch.setattr(survey, "MAX_CONVERSATIONS", 1)
    assert "can hold 1 conversations" in str(imported(cast).job.message)
    monkeypatch.setattr(uploads, "MAX_UPLOAD_BYTES", 10)
    with pytest.raises(EnrefError, match="over the limit"):
        imported(cast)


def after_one_batch(monkeypatch, action):
    """Do something between an import's first batch and its second."""
    monkeypatch.setattr(storing, "BATCH_CHATS", 1)
    pending, stage = [action], storing._stage
    monkeypatch.setattr(storing, "_stage", lambda *a: (stage(*a), pending and pending.pop()()))


def test_nobody_sees_half_an_import_and_a_cancelled_one_leaves_nothing(cast, monkeypatch):
    seen = []

    def look_and_cancel():
        seen.append((cast.study.chats.count(), chats_of(cast.study).count()))
        jobs.cancel(Job.objects.get())

    after_one_batch(monkeypatch, look_and_cancel)
    imported(cast)
    assert seen == [(1, 0)]
    assert not Chat.objects.exists()
    assert not Revision.objects.exists()


def test_the_rows_of_a_killed_import_do_not_get_in_the_way(cast):
    killed = fill(cast.study, [1])
    cast.study.chats.update(status=Status.STAGED)
    long_ago = timezone.now() - timedelta(minutes=1)
    Import.objects.filter(pk=killed.pk).update(state="storing", writing_at=long_ago)
    fill(cast.study, [1, 2])
    assert stored(cast.study) == [numbered(1), numbered(2)]


def test_two_imports_of_one_file_at_once_store_it_once(transactional_db):
    study = Cast().study
    rows = at_once(lambda _: fill(study, range(300)), range(2))
    assert sorted(row.report.skipped for row in rows) == [0, 300]
    assert study.chats.count() == 300


def test_people_chat_and_annotate_during_an_import_and_an_export(transactional_db):
    cast, finished, made = Cast(), threading.Event(), []

    def import_and_export():
        try:
            fill(cast.study, range(1000))
            return export(cast.study)
        finally:
            finished.set()

    def work():
        while not finished.wait(0.05):
            made.append(cast.annotated_chat().pk)

    release, _ = at_once(lambda action: action(), [import_and_export, work])
    assert release.report.conversations == 1000
    assert cast.study.chats.filter(status=Status.REVIEWING).count() == len(made) > 1


def test_tokenised_corpora_come_out_of_the_database_as_they_went_in(cast, shared_data):
    paths = [shared_data / "corefud", *sorted((shared_data / "litbank").glob("*.conll"))[:3]]
    corpus = list(formats.read(paths))
    import_conversations(cast.study, corpus, name="corpora")
    released = conversations_of(export(cast.study, eval_share=0), "train")
    assert [found.replace(split=None) for found in released] == corpus
