import json

import pytest
from click.testing import CliRunner

from enref import formats
from enref.tokens import text_key
from server.cli import main
from studies.models import Study

CHAT = """conv:{0}:aug_0:chat_0:chataug_0| ines omar| [person:ines f 0-0][person:omar m 1-1]
ines| Did mom like number {0}| [person:mom f 1-1]

"""

pytestmark = pytest.mark.django_db


def enref(*arguments, fails=False):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert bool(result.exit_code) == fails, result.output
    return result


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.txt").write_text("".join(CHAT.format(n) for n in range(7)))
    (tmp_path / "in" / "raw.csv").write_text("conversation,speaker,text\nr,Ana,Hello\n")
    (tmp_path / "in" / "SOURCE.md").write_text("Made by Lab A")
    return tmp_path / "in"


def test_import_makes_the_study_and_export_replaces_only_its_own_files(corpus, tmp_path):
    said = enref("import", corpus, "--study", "pilot").stdout
    assert said == "Imported 8 conversations into pilot: 7 accepted, 1 to annotate.\n"
    out = tmp_path / "out"
    enref("export", "--study", "pilot", "--out", out, "--augment", 1, "--licence", "mit")
    assert len(list(formats.read(out / "train_augmented.txt"))) == 6
    (out / "notes.md").write_text("Mine")

    said = json.loads(
        enref("export", "--study", "pilot", "--out", out, "--to", "jsonl", "--json").stdout
    )
    assert (said["version"], said["conversations"]) == ("2.0", {"train": 6, "eval": 1})
    left = {"README.md", "manifest.json", "figures", "train.jsonl", "eval.jsonl", "notes.md"}
    left |= {"tables", "CITATION.cff", "croissant.json"}
    assert {path.name for path in out.iterdir()} == left
    card = (out / "README.md").read_text()
    assert "> Made by Lab A" in card
    assert "license: mit" in card


@pytest.mark.parametrize("name", ["README.md", "train.txt"])
def test_export_does_not_overwrite_someone_elses_file(corpus, tmp_path, name):
    enref("import", corpus, "--study", "pilot")
    (tmp_path / name).write_text("Mine")
    said = enref("export", "--study", "pilot", "--out", tmp_path, fails=True).stderr
    assert f"{name} is not part of a release" in said
    assert (tmp_path / name).read_text() == "Mine"


def test_a_bad_file_leaves_no_study_and_an_unknown_study_is_named(corpus, tmp_path):
    (corpus / "b.txt").write_text(CHAT.format(9).replace("mom f 1-1", "mom f 5-4"))
    assert "b.txt, line 2" in enref("import", corpus, "--study", "pilot", fails=True).stderr
    assert not Study.objects.exists()
    said = enref("export", "--study", "pilot", "--out", tmp_path / "out", fails=True).stderr
    assert "There is no study 'pilot'" in said


def labels(conversation):
    """Each reference's words and properties, with entities numbered as they appear."""
    numbers = {}
    return [
        (
            index,
            [conversation.turns[index].text.count(" ", 0, edge) for edge in r.span],
            (r.type, r.property_letter),
            [numbers.setdefault(label, len(numbers)) for label in (r.entity, *r.members)],
        )
        for index, r in conversation.references()
    ]


def test_the_public_corpus_comes_back_byte_for_byte_and_can_be_resplit(shared_data, tmp_path):
    public = shared_data / "contrack"
    enref("import", public, "--study", "public")
    assert "leak in 24" in enref("export", "--study", "public", "--out", tmp_path).stderr
    for folder, name in (("train", "train.txt"), ("test", "eval.txt")):
        original = b"".join(path.read_bytes() for path in sorted((public / folder).iterdir()))
        assert (tmp_path / name).read_bytes() == original

    enref("export", "--study", "public", "--out", tmp_path, "--resplit", "--augment", 1)
    texts, count = {}, 0
    for split in ("train", "eval"):
        originals = list(formats.read(tmp_path / f"{split}.txt"))
        copies = list(formats.read(tmp_path / f"{split}_augmented.txt"))
        assert list(map(labels, copies)) == list(map(labels, originals))
        texts[split] = set(map(text_key, originals + copies))
        count += sum(copy.reference_count for copy in copies)
    assert not texts["train"] & texts["eval"]
    assert count == 117_963


def test_export_previews_names_the_cards_gaps_and_keeps_the_statement(corpus, tmp_path):
    enref("import", corpus, "--study", "pilot")
    export = ("export", "--study", "pilot", "--out", tmp_path / "out")

    said = enref(
        *export, "--preview", "--statement", "Intended use=A = B", "--leave-out", "consent"
    )

    assert "Wrote a preview of pilot 1.0" in said.stdout
    assert "nothing on: Purpose; Limits and risks" in said.stderr
    assert "Wrote pilot 1.0" in enref(*export, "--leave-out", "consent").stdout
    assert "A = B" in (tmp_path / "out" / "README.md").read_text()
    assert "same release" in enref(*export).stderr
    assert "Wrote pilot 2.0" in enref(*export, "--leave-out", "nothing").stdout
    assert "SECTION=TEXT" in enref(*export, "--statement", "purpose", fails=True).stderr


def test_a_preview_warns_of_a_phone_number(db, tmp_path):
    (log := tmp_path / "log.csv").write_text("speaker,text\nAna,Ring me on +44 7700 900123\n")
    said = enref("import", log, "--study", "pilot", "--preview").stderr
    assert "1 warning: Something like a phone number" in said


def test_an_import_is_previewed_made_released_with_a_key_or_undone(corpus, tmp_path):
    log = tmp_path / "test.jsonl"
    turn = {"speaker": "a", "text": "Lisbon", "act": "ask", "mail": "a@example.org"}
    turn["references"] = [{"start": 0, "end": 6, "entity": "lisbon", "type": "GPE"}]
    people = [{"entity": "a", "name": "Ana"}]
    log.write_text(json.dumps({"id": "1", "participants": people, "turns": [turn]}))
    arguments = "import", log, "--study", "pilot", "--type", "GPE=location"

    preview = enref(*arguments, "--preview")
    assert (
        preview.stdout == "1\n  Ana: Lisbon\nWould import 1 conversation into pilot: 1 accepted.\n"
    )
    assert "1 in eval. --split none" in preview.stderr
    assert "personal details: 'act', 'mail'" in preview.stderr
    assert "No reference has the type" in enref(*arguments, "--type", "x=", fails=True).stderr
    assert not Study.objects.exists()

    undoing = enref(*arguments).stderr.split("take it back: enref ")[1].split()
    assert "test.jsonl, 1 conversation" in enref("undo-import", "--study", "pilot").stdout
    assert enref(*undoing).stdout == "Deleted its 1 conversation from pilot.\n"

    undoing = enref(*arguments, "--meta", "act").stderr.split("take it back: enref ")[1].split()
    exporting = "export", "--study", "pilot", "--to", "jsonl", "--out", tmp_path / "out"
    assert "Imported data are left out: 'act'" in enref(*exporting).stderr
    enref(*exporting, "--meta", "all")
    [released] = formats.read(tmp_path / "out")
    assert (released.turns[0].meta, released.turns[0].references[0].type) == (
        {"act": "ask"},
        "location",
    )
    assert "A release holds 1" in enref(*undoing, fails=True).stderr


def test_a_fault_names_the_way_past_it_only_where_there_is_one(tmp_path):
    (tmp_path / "a.txt").write_text(CHAT.format(1) + CHAT.format(2).replace("1-1]\n\n", "5-4]\n\n"))
    (tmp_path / "b.json").write_text("[{")
    assert "--skip-bad" in enref("import", tmp_path / "a.txt", "--study", "a", fails=True).stderr
    assert (
        "--skip-bad" not in enref("import", tmp_path / "b.json", "--study", "a", fails=True).stderr
    )
