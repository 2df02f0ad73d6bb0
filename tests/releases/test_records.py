"""A reader can check a release's agreement, and cannot find out who anyone is."""

import itertools
import json
import shutil
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import msgspec
import pytest
from click.testing import CliRunner

from benchmarks.harness.simulated_study import Plan, SimulatedStudy
from collector.models import Seat
from corpus.models import Chat
from enref import formats
from enref.attributes import Attribute
from enref.conversation import Conversation
from enref.errors import EnrefError
from releases.models import Release
from releases.services import building, releases
from releases.services.statements import change_statement
from review.services.reviews import submit_review
from server.cli import main
from stewardship.erasure import effect_of_erasing, erase_worker
from studies.models import EntrySettings, Role, User
from tests.support.annotating import annotate, edited, set_annotation_options
from tests.support.cast import ANNOTATED
from tests.support.finished_study import FinishedStudy, marked
from tests.support.releases import (
    archive_bytes,
    card_of,
    export,
    files_of,
    fill,
    lines_of,
    splits_of,
)
from tests.support.reviewing import review, set_review_options
from tests.support.scheme import set_scheme

STORED = Path(__file__).parent / "fixtures" / "format_3.zip"
#: It imports nothing of Enref's, and prints the rows that it expects on the card.
READERS_SCRIPT = """
import collections, itertools, json, sys, zipfile
import krippendorff

archive = zipfile.ZipFile(sys.argv[1])

def grouped(name):
    [path] = [path for path in archive.namelist() if path.endswith(name)]
    found = collections.defaultdict(list)
    for row in map(json.loads, archive.read(path).splitlines()):
        found[row["conversation"]].append(row)
    return [rows for rows in found.values() if len(rows) > 1]

def spans(row):
    turns = enumerate(row["document"]["turns"])
    return {(n, r["start"], r["end"]) for n, turn in turns for r in turn["references"]}

marks = [map(spans, rows) for rows in grouped("annotations.jsonl")]
pairs = [pair for together in marks for pair in itertools.combinations(together, 2)]
f1 = 200 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)
print(f"| Spans | {f1:.1f} |")
scores = zip(*([row["score"] for row in rows] for rows in grouped("ratings.jsonl")))
alpha = krippendorff.alpha(list(scores), level_of_measurement="ordinal")
print(f"all chats rated twice | Ordinal alpha | {alpha:.2f} |")
"""
#: The command, in a process that cannot import the server's framework.
WITHOUT_DJANGO = "import sys; sys.modules['django'] = None; from server.cli import main; main()"


def python(*arguments):
    done = subprocess.run(
        [sys.executable, "-c", *map(str, arguments)], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_script_gets_a_simulated_studys_agreement_from_its_archive(db, tmp_path, monkeypatch):
    samples = files("server.demo").joinpath("chats.jsonl").read_bytes()
    truths = msgspec.json.Decoder(Conversation).decode_lines(samples)
    plan = Plan(8, 0, 0, 100, {"careful": 2, "careless": 1})
    simulated = SimulatedStudy(truths, plan, controls=True, seed=0)
    set_review_options(simulated.study, second_rating_percent=100)

    scores = itertools.chain([2], itertools.cycle([4, 5, 5]))

    def with_doubts(*arguments, score, **options):
        return submit_review(*arguments, score=score and next(scores), **options)

    monkeypatch.setattr("benchmarks.harness.simulated_study.submit_review", with_doubts)
    simulated.run()
    release = export(simulated.study, formats=("contrack",), records=True)
    (archive := tmp_path / "release.zip").write_bytes(archive_bytes(release))

    card, rows = card_of(release), python(READERS_SCRIPT, archive).splitlines()
    answer = json.loads(python(WITHOUT_DJANGO, "agreement", archive, "--json"))

    assert [row in card for row in rows] == [True, True], rows
    assert "100.0" not in rows[0]
    assert answer["matches_card"]
    assert {f["measure"] for f in answer["agreement"]} >= {"span", "conll", "exact", "alpha"}
    for figure in (f for f in answer["agreement"] if f["among"] == "annotators"):
        value, (low, high) = figure["value"], figure["interval"]
        assert f"| {figure['label']} | {value:.1f} | {low:.1f} to {high:.1f} |" in card
    assert not all(rating["released"] for rating in lines_of(release, "records/ratings.jsonl"))
    assert rows[0] in card_of(export(simulated.study))


def test_a_full_release_has_no_account_name_platform_id_code_or_address(cast):
    done = FinishedStudy(cast)
    chat, outsider = done.write(*done.workers[1:3]), done.recruit()
    set_annotation_options(cast.study, double_percent=100)
    annotate(done.workers[0], marked(chat))
    annotate(outsider, edited(marked(chat), 0, 0, entity=outsider.participant_id))
    review(cast.reviewer, 4)
    door = EntrySettings.of(cast.study)
    codes = [code for code, *_ in door.hand_offs.values()]
    set_annotation_options(
        cast.study, guidelines=f"Mark all. The code is {codes[0]}, at {door.key}."
    )
    change_statement(cast.study, {"purpose": "A test."})

    release = export(cast.study, formats=tuple(formats.WRITABLE), records=True, augment=1)

    everything = b"".join([*files_of(release).values(), *map(str.encode, files_of(release))])
    people = cast.study.members.all()
    secrets = [
        *User.objects.values_list("username", flat=True),
        *(text for member in people for text in (member.pseudonym, member.participant_id)),
        *(visit.submission_id for member in people for visit in member.visits.all()),
        *(*codes, door.key, "platformstudy7", "127.0.0.1", "ethics@", "7946 0", "A private"),
    ]
    assert [secret for secret in secrets if secret and secret.encode() in everything] == []
    assert len(lines_of(release, "records/annotations.jsonl")) == 4
    assert b"You may stop. Complain to xxxxxx@" in everything


@pytest.mark.parametrize("from_first_release", [False, True])
def test_each_turn_has_its_writer_under_one_pseudonym(cast, from_first_release):
    done = FinishedStudy(cast, pairs=1)
    done.add_chat(done.workers[0], done.recruit(), annotator=done.workers[0])
    if from_first_release:
        Seat.objects.update(wrote=None)

    release = export(cast.study, records=True)

    first, second = lines_of(release, "records/writers.jsonl")
    [both] = {*first["writers"]} & {*second["writers"]}
    assert (first["turns"], second["turns"]) == (["P1", "P2"] * 5, second["writers"] * 5)
    assert [row["annotator"] for row in lines_of(release, "records/annotations.jsonl")] == [
        both
    ] * 2
    assert {row["reviewer"] for row in lines_of(release, "records/ratings.jsonl")} == {"P4"}
    assert not any(name.startswith("records/") for name in files_of(export(cast.study)))


def test_erasing_a_reviewer_withdraws_only_a_release_that_has_their_pseudonym(cast):
    FinishedStudy(cast, pairs=1)
    plain, full = export(cast.study), export(cast.study, records=True)
    assert effect_of_erasing(cast.reviewer).releases == [full]

    erase_worker(cast.reviewer)

    assert dict(Release.objects.values_list("pk", "state")) == {
        plain.pk: "ready",
        full.pk: "withdrawn",
    }
    [rating] = lines_of(export(cast.study, records=True), "records/ratings.jsonl")
    assert (rating["reviewer"], rating["score"]) == (None, 5)


@pytest.mark.parametrize("step", [(releases, "take_snapshot"), (building, "write_release")])
def test_a_reviewer_who_is_erased_while_it_is_built_is_in_no_release(cast, monkeypatch, step):
    FinishedStudy(cast, pairs=1)
    real = getattr(*step)

    def then_erase(*arguments):
        result = real(*arguments)
        erase_worker(cast.reviewer)
        return result

    monkeypatch.setattr(*step, then_erase)
    with pytest.raises(EnrefError, match="erased or redacted"):
        export(cast.study, records=True)
    assert not Release.objects.exists()


def test_writers_are_kept_apart_at_a_cost_that_the_card_states(cast):
    done = FinishedStudy(cast, pairs=0)
    people = [done.recruit() for _ in range(7)]
    for one, other in itertools.pairwise(people):
        done.add_chat(one, other)
    assert "In eval, 1 of 1 conversation had a writer who is also in train." in card_of(
        export(cast.study)
    )

    release = export(cast.study, writers_apart=True, records=True, keep_splits="none")

    split_of, sides = splits_of(release), {"train": set(), "eval": set()}
    for row in lines_of(release, "records/writers.jsonl"):
        sides[split_of[row["conversation"]]].update(row["writers"])
    assert (len(sides["train"]), len(sides["eval"]), len(sides["train"] | sides["eval"])) == (
        5,
        2,
        7,
    )
    for expected in (
        "No known writer is in two splits.",
        "Keeping writers apart cost 1 of 6 conversations (17%)",
        "|  | Left out to keep writers apart | 1 | 17% |",
        "Reviewers rated 5 of the 5 conversations",
    ):
        assert expected in card_of(release)
    assert splits_of(export(cast.study, writers_apart=True, seed=9)) == split_of


def test_writers_who_cannot_be_kept_apart_get_a_refusal_with_the_cause(cast):
    fill(cast.study, range(5))
    with pytest.raises(EnrefError, match="who wrote imported"):
        export(cast.study, writers_apart=True)
    done = FinishedStudy(cast, pairs=1)
    done.add_chat(done.workers[0], done.recruit())
    with pytest.raises(EnrefError, match="share so many writers"):
        export(cast.study, writers_apart=True, modes=("paired",))
    export(cast.study, modes=("paired",))
    with pytest.raises(EnrefError, match="Draw all splits anew"):
        export(cast.study, writers_apart=True, modes=("paired",))


@pytest.fixture
def stored(tmp_path):
    shutil.unpack_archive(STORED, tmp_path)
    return next(tmp_path.iterdir())


def agreement(path):
    return CliRunner().invoke(main, ["agreement", str(path)], catch_exceptions=False)


def test_a_stored_release_of_format_3_reads_whole_and_gives_its_figures(stored):
    for path in (STORED, stored, stored.parent):
        result = agreement(path)
        assert (result.exit_code, "98.5" in result.stdout) == (0, True)
    said = CliRunner().invoke(main, ["stats", str(stored), "--json"])
    assert json.loads(said.stdout)["splits"] == {"train": 8, "eval": 1}
    assert said.stderr.count("method") == 1


def test_a_changed_record_is_found_out(stored):
    path = stored / "records" / "ratings.jsonl"
    path.write_text(path.read_text().replace('"score":5', '"score":1', 1))
    result = agreement(stored)
    assert result.exit_code == 1
    assert "ratings.jsonl has changed" in result.stderr
    assert "not the figures on the release's card" in result.stderr


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        (
            "records/annotations.jsonl",
            '"end":',
            '"end":9',
            "annotations.jsonl, line 1: this is not",
        ),
        ("records/ratings.jsonl", '"score"', '"marks"', "ratings.jsonl, line 1: this is not"),
        ("manifest.json", "{", "[", "manifest.json: this is not"),
        ("manifest.json", "records/", "other/", "export --records"),
    ],
)
def test_a_damaged_release_is_refused_with_the_place(stored, name, old, new, cause):
    (stored / name).write_text((stored / name).read_text().replace(old, new))
    result = agreement(stored)
    assert (result.exit_code, cause in result.stderr) == (1, True), result.stderr


def test_what_is_no_release_is_refused(stored):
    assert "it has no manifest.json" in agreement(stored / "tables").stderr
    assert "not a whole zip archive" in agreement(stored / "README.md").stderr


def test_agreement_on_attributes_is_on_the_card_and_is_recomputed(cast, tmp_path):
    set_scheme(cast.study, attributes=[Attribute("wikidata", kind="text")])
    set_annotation_options(cast.study, double_percent=100)
    chat = cast.chat()
    for ids in (("Q1", "Q597"), ("Q1", "Q45")):
        first = edited(ANNOTATED, 0, 0, attributes={"wikidata": ids[0]})
        annotate(cast.person(Role.WORKER), edited(first, 1, 2, attributes={"wikidata": ids[1]}))
    Chat.objects.filter(pk=chat.pk).update(status="accepted")
    release = export(cast.study, records=True)
    (tmp_path / "release.zip").write_bytes(archive_bytes(release))

    result = agreement(tmp_path / "release.zip")

    # Of four values, one pair differs: 1 - 3 * 2 / (16 - 6).
    assert "| wikidata: nominal alpha | 0.40 | - | 1 | 2 |" in card_of(release)
    assert (result.exit_code, "0.40" in result.stdout, "50.0" in result.stdout) == (0, True, True)
