"""The limits of docs/limits.md on files, each tried on a command with capped memory and time."""

import json
import resource
import zipfile
from pathlib import Path

import pytest

from tests.support.commands import embedded_in, run_enref

MEMORY_BYTES, CPU_SECONDS = 500 * 2**20, 60
BACKUP = Path(__file__).parents[1] / "fixtures/0.1/backup.zip"
CSV_HEADER = "conversation,speaker,text\n"
REFERENCE = {"start": 0, "end": 1, "entity": "e"}


def jsonl(*turns, **fields):
    return json.dumps({"id": "c", "turns": turns, **fields})


def turn(**fields):
    return {"speaker": "ana", "text": "a", **fields}


def people(count):
    return [{"entity": f"p{n}", "name": "P"} for n in range(count)]


OVERSIZED = {
    "line.jsonl": (lambda: jsonl(turn(text="a" * 32_000_001)), "32,000,000"),
    "turns.jsonl": (lambda: jsonl(*[turn()] * 20_001), "20,000"),
    "references.jsonl": (lambda: jsonl(turn(references=[REFERENCE] * 100_001)), "100,000"),
    "participants.jsonl": (lambda: jsonl(turn(), participants=people(1001)), "1,000"),
    "id.jsonl": (lambda: jsonl(turn(), id="i" * 201), "200"),
    "lines.conll": (lambda: "#begin document (d); part 0\n" + "d 0 0 a -\n" * 500_001, "500,000"),
    "lines.conllu": (
        lambda: "# newdoc id = d\n" + "1\ta\t_\t_\t_\t_\t_\t_\t_\t_\n\n" * 500_001,
        "500,000",
    ),
    "friends.json": (
        lambda: '{"season_id": "s", "episodes": [' + (" " * 99 + "\n") * 320_001,
        "32,000,000",
    ),
    "rows.csv": (lambda: CSV_HEADER + "".join(f"{n // 9},a,b\n" for n in range(10**6 + 1)), "rows"),
    "cell.csv": (lambda: CSV_HEADER + "c,a," + "t" * 131_073, "131"),
    "header.csv": (lambda: "A title\n" * 51 + CSV_HEADER + "c,a,hello", "header"),
}


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS,) * 2)


def refusal(folder, *arguments):
    """What the command prints when it fails."""
    ended = run_enref(embedded_in(folder / "home"), *arguments, cwd=folder, preexec_fn=cap)
    assert ended.returncode > 0
    assert "Traceback" not in ended.stderr
    return ended.stderr


@pytest.mark.parametrize("name", OVERSIZED)
def test_a_file_past_a_limit_is_refused(name, tmp_path):
    content, words = OVERSIZED[name]
    (tmp_path / name).write_text(content())
    assert words in refusal(tmp_path, "convert", name, "--out", "out.jsonl")
    assert not (tmp_path / "out.jsonl").exists()


@pytest.mark.parametrize("swollen", ["manifest.json", "tables/annotation.revision.jsonl"])
def test_a_backup_whose_manifest_or_row_unpacks_past_the_limit_is_refused(swollen, tmp_path):
    with (
        zipfile.ZipFile(BACKUP) as sound,
        zipfile.ZipFile(tmp_path / "backup.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as z,
    ):
        for name in sound.namelist():
            with z.open(name, "w") as entry:
                entry.writelines([b" " * 2**20] * 600 if name == swollen else [sound.read(name)])
    assert "256 MiB" in refusal(tmp_path, "restore", "backup.zip")
