import hashlib
import os
import time
from collections import Counter
from functools import partial

import psutil
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.models import Revision
from annotation.services.revisions import add_revision
from corpus.models import Chat, Status
from corpus.services.status import move
from enref.checks import check_corpus
from enref.errors import EnrefError
from enref.formats import WRITABLE
from enref.names import world_names
from releases.dataset import audit, second_process
from releases.dataset.options import Options
from releases.models import Release
from releases.services import building, releases
from releases.services.name_lists import add_name_list
from releases.spool import Spool
from studies.models import Job
from tests.support.live import eventually, run_queued_jobs
from tests.support.releases import (
    archive_bytes,
    conversations_of,
    export,
    files_of,
    fill,
    manifest_of,
    numbered,
    splits_of,
)


def requested(cast, **options):
    release = releases.request_release(cast.researcher, Options(formats=("jsonl",), **options))
    run_queued_jobs()
    return Release.objects.get(pk=release.pk)


def with_a_leak(cast):
    fill(cast.study, range(10), split="train")
    fill(cast.study, [10], split="eval")
    fill(cast.study, [0], id="copy", scenario="copy", split="eval")


def test_a_release_has_the_same_audit_and_figures_with_a_second_process(cast, monkeypatch):
    with_a_leak(cast)
    options = {"keep_splits": "imported", "on_leak": "accept"}
    small = export(cast.study, "small", **options)
    monkeypatch.setattr(second_process, "LARGE", 1)
    monkeypatch.setattr(audit, "CONVERSATIONS_A_PART", 3)
    large = export(cast.study, "large", **options)

    released = [c for split in ("train", "eval") for c in conversations_of(large, split)]
    expected = Counter(finding.check for finding in check_corpus(released))
    assert manifest_of(large)["audit"] == manifest_of(small)["audit"] == expected
    assert expected["split-leak"] == expected["duplicate-text"] == 1
    assert files_of(large)["figures/splits.pdf"] == files_of(small)["figures/splits.pdf"]


def test_work_is_done_by_whichever_process_is_free(tmp_path):
    with Spool() as spool, second_process.sharing(spool, second_process.LARGE) as share:
        begun = tmp_path / "begun"
        first, _, _, last = map(share, (os.getpid, begun.touch, partial(time.sleep, 60), os.getpid))
        eventually(begun.exists)
        assert last().result == os.getpid()
        other = first().result
    assert other != os.getpid()
    assert not psutil.pid_exists(other)


def test_a_second_process_that_dies_at_work_is_named_and_leaves_the_rest_to_do(tmp_path):
    with Spool() as spool, second_process.sharing(spool, second_process.LARGE) as share:
        first, _ = map(share, (os.getpid, (tmp_path / "begun").touch))
        eventually((tmp_path / "begun").exists)
        other, fatal = psutil.Process(first().result), share(partial(os._exit, 3))
        eventually(lambda: other.status() == psutil.STATUS_ZOMBIE)
        assert share(os.getpid)().result == os.getpid()
        with pytest.raises(ChildProcessError, match="ended with status 3"):
            fatal()


def test_a_release_holds_the_current_annotation_of_accepted_chats_and_no_name(cast):
    chat = cast.annotated_chat(numbered(1), status=Status.ACCEPTED, writers=[cast.worker])
    fixed = numbered(1).with_references([(), numbered(1).turns[1].references, ()])
    revision = add_revision(chat, fixed, author=cast.worker, source=Revision.Source.FIX)
    for number, status in enumerate([Status.REVIEWING, Status.REMOVED, Status.GOLD], 2):
        cast.annotated_chat(numbered(number), status=status)

    release = requested(cast)
    assert conversations_of(release, "train") == [fixed.replace(split="train")]
    assert release.pins.get().revision == revision
    everything = b"".join(files_of(release).values()).decode()
    for member in cast.study.members.all():
        assert member.user.username not in everything
        assert member.pseudonym not in everything


def test_the_same_seed_gives_the_same_bytes_from_scratch(cast):
    fill(cast.study, range(20))

    def made(seed):
        release = export(cast.study, formats=tuple(WRITABLE), augment=1, seed=seed)
        data = archive_bytes(release)
        assert release.sha256 == hashlib.sha256(data).hexdigest()
        release.delete()
        return data

    assert made(1) == made(1) != made(2)


def test_an_unchanged_study_gives_the_same_release_again(cast):
    fill(cast.study, range(10))
    first = export(cast.study, keep_splits="none")
    assert export(cast.study, keep_splits="none", seed=5).version == "2.0"
    assert export(cast.study, keep_splits="none") == first


def test_the_manifest_has_the_options_the_counts_and_true_checksums(cast):
    fill(cast.study, range(20))
    release = export(cast.study, formats=("contrack",), dev_share=0.1, augment=2, seed=7)
    manifest, files = manifest_of(release), files_of(release)
    assert (manifest["format_version"], manifest["seed"], manifest["options"]["augment"]) == (
        3,
        7,
        2,
    )
    assert manifest["counts"]["dev"] == {"conversations": 2, "turns": 6, "references": 12}
    assert manifest["files"]["eval_augmented.txt"]["conversations"] == 6
    assert manifest["losses"] == {"contrack": {"turns' punctuation and spacing": 20}}
    del files["manifest.json"]
    assert {name: file["sha256"] for name, file in manifest["files"].items()} == {
        name: hashlib.sha256(data).hexdigest() for name, data in files.items()
    }


def test_a_later_version_keeps_splits_lists_changes_and_leaves_the_first_alone(cast):
    fill(cast.study, range(20))
    first = export(cast.study)
    before, old_bytes = splits_of(first), archive_bytes(first)
    held_out = next(n for n in range(2, 20) if before[numbered(n).id] == "eval")
    changed, removed = cast.study.chats.order_by("pk")[:2]
    add_revision(changed, changed.document, author=cast.worker, source=Revision.Source.FIX)
    move(removed, Status.REMOVED, "Removed", overrule=True)
    fill(cast.study, [50], scenario=f"s{held_out}")

    second = export(cast.study, seed=99)
    del before[removed.public_id]
    assert splits_of(second) == before | {numbered(50).id: "eval"}
    assert manifest_of(second)["changes"] == {
        "since": "1.0",
        "added": [numbered(50).id],
        "changed": [changed.public_id],
        "removed": [removed.public_id],
        "moved": [],
    }
    assert archive_bytes(first) == old_bytes


def test_after_a_new_draw_either_the_last_or_the_imported_splits_can_be_kept(cast):
    fill(cast.study, range(20), split="train")
    drawn = splits_of(export(cast.study, keep_splits="none"))
    assert Counter(drawn.values()) == {"train": 17, "eval": 3}
    assert splits_of(export(cast.study, keep_splits="earlier")) == drawn
    assert set(splits_of(export(cast.study, keep_splits="imported")).values()) == {"train"}


@pytest.mark.parametrize(
    ("resolution", "size", "leaks"), [("drop", 11, 0), ("redraw", 12, 0), ("accept", 12, 1)]
)
def test_a_leak_stops_a_release_until_it_is_resolved_or_accepted(cast, resolution, size, leaks):
    with_a_leak(cast)
    release = requested(cast)
    assert list(map(str, release.report.leaks)) == [
        f"copy (eval) has the same text as {numbered(0).id} (train)"
    ]
    with pytest.raises(EnrefError, match="cannot be downloaded"):
        releases.open_archive(release)

    releases.resolve_leak(release, resolution, by=cast.researcher)
    run_queued_jobs()
    release.refresh_from_db()
    manifest = manifest_of(release)
    assert (len(manifest["conversations"]), len(manifest["leaks"])) == (size, leaks)
    assert manifest["audit"].get("split-leak", 0) == leaks


def test_filters_choose_the_conversations(cast):
    version = cast.scenario().version
    cast.annotated_chat(numbered(1), status=Status.ACCEPTED, scenario_version=version)
    cast.annotated_chat(numbered(2), status=Status.ACCEPTED, origin=Chat.Origin.SOLO)
    cast.annotated_chat(status=Status.ACCEPTED)
    cast.study.chats.filter(scenario_key="s1").update(rating=3.5)
    cast.study.chats.filter(scenario_key="s2").update(rating=5)

    def scenarios(**filters):
        return sorted(export(cast.study, **filters).pins.values_list("scenario", flat=True))

    assert scenarios(min_rating=4) == scenarios(modes=("solo",)) == ["s2"]
    assert scenarios(topics=("Travel",)) == ["s1"]
    assert scenarios(min_turns=3) == ["s1", "s2"]
    with pytest.raises(EnrefError, match="passes the filters"):
        scenarios(topics=("sport",))


def test_copies_stay_in_their_split_and_draw_on_its_part_of_the_researchers_names(cast):
    women, men = world_names().female[:60], world_names().male[:60]
    table = "name,sex\n" + "".join(f"{f},F\n{m},M\n" for f, m in zip(women, men, strict=True))
    names = add_name_list(cast.study, SimpleUploadedFile("names.csv", table.encode()))
    fill(cast.study, range(10))
    release, used = export(cast.study, augment=3, names=names.sha256), {}
    for split in ("train", "eval"):
        copies = conversations_of(release, f"{split}_augmented")
        assert [copy.id for copy in copies] == [
            original.id.replace(":aug_0", f":aug_{number}")
            for original in conversations_of(release, split)
            for number in (1, 2, 3)
        ]
        used[split] = {person.name for copy in copies for person in copy.participants}
    assert not used["train"] & used["eval"]
    assert used["train"] | used["eval"] <= {*women, *men}


def test_erasing_a_chat_withdraws_only_the_releases_that_held_it(
    cast, django_capture_on_commit_callbacks
):
    fill(cast.study, [1])
    first = export(cast.study)
    fill(cast.study, [2])
    second = export(cast.study)
    erased = cast.study.chats.filter(scenario_key="s2")
    with django_capture_on_commit_callbacks(execute=True):
        assert releases.withdraw_releases_holding(erased, "A worker withdrew.") == [second]
    erased.delete()

    assert dict(Release.objects.values_list("version", "state")) == {
        "1.0": "ready",
        "2.0": "withdrawn",
    }
    assert [r.archive.storage.exists(r.archive.name) for r in (first, second)] == [True, False]
    assert manifest_of(export(cast.study, seed=1))["changes"]["removed"] == [numbered(2).id]


def test_a_release_is_not_published_if_a_chat_is_erased_while_it_is_built(cast, monkeypatch):
    fill(cast.study, [1, 2])

    pin = building._pin

    def pin_and_erase(*arguments):
        pin(*arguments)
        releases.withdraw_releases_holding(cast.study.chats.all()[:1], "A worker withdrew.")

    monkeypatch.setattr(building, "_pin", pin_and_erase)
    with pytest.raises(EnrefError, match="erased or redacted"):
        export(cast.study)
    assert not Release.objects.exists()


def test_a_job_that_runs_again_changes_nothing(cast):
    fill(cast.study, [1])
    release = requested(cast)
    Job.objects.filter(pk=release.job_id).update(state=Job.State.QUEUED)
    run_queued_jobs()
    assert Release.objects.get().archive == release.archive


@pytest.mark.parametrize(
    ("naming", "options", "message"),
    [
        ({"version": "1.0"}, {}, "already a release trip 1.0"),
        ({"version": "../2"}, {}, "version cannot be used"),
        ({"name": "a/b"}, {}, "name cannot be used"),
        ({}, {"formats": ("csv",)}, "one or more formats"),
        ({}, {"augment": 101}, "from 0 to 100 copies"),
        ({}, {"eval_share": float("nan")}, "leave room for train"),
        ({}, {"names": "abc"}, "no such list"),
    ],
)
def test_a_bad_request_names_the_cause(cast, naming, options, message):
    fill(cast.study, [1])
    releases.request_release(cast.researcher, Options())
    with pytest.raises(EnrefError, match=message):
        releases.request_release(cast.researcher, Options(**options), **naming)
    assert Release.objects.count() == 1
