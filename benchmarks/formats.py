"""How time and memory grow when converting and exporting ten times the corpus."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import click

import enref
from benchmarks.harness.report import benchmark_command

FACTOR = 10
QUICK_CONVERSATIONS = 100
#: Each step's input and output.
CONVERSIONS = {
    "contrack_to_jsonl": ("corpus.txt", "a.jsonl"),
    "jsonl_to_parquet": ("a.jsonl", "a.parquet"),
    "jsonl_to_conll2012": ("a.jsonl", "a.conll"),
    "jsonl_to_corefud": ("a.jsonl", "a.conllu"),
    "conll2012_to_contrack": ("a.conll", "b.txt"),
    "corefud_to_contrack": ("a.conllu", "c.txt"),
}
QUICK_CONVERSIONS = ["contrack_to_jsonl", "jsonl_to_corefud"]


@benchmark_command
def benchmark(quick: bool, data: Path) -> dict[str, float]:
    """Run `enref convert` and `enref export` on the public corpus, then on ten times as much.

    Times are CPU seconds of the whole command, and memory is its peak in the larger run.
    """
    size = QUICK_CONVERSATIONS if quick else None
    once, tenfold = (_measured(data / "contrack", size, copies, quick) for copies in (1, FACTOR))
    figures = {}
    for step, (seconds, megabytes) in tenfold.items():
        figures[f"{step}_s"] = round(once[step][0], 2)
        figures[f"{step}_tenfold_ratio"] = round(seconds / once[step][0], 1)
        figures[f"{step}_tenfold_mb"] = round(megabytes)
    return figures


def _measured(
    corpus: Path, size: int | None, copies: int, quick: bool
) -> dict[str, tuple[float, float]]:
    with tempfile.TemporaryDirectory() as folder:
        enref.write(_multiplied(corpus, size, copies), Path(folder, "corpus.txt"))
        steps = {
            step: _run(folder, "convert", source, "--out", target)
            for step, (source, target) in CONVERSIONS.items()
            if not quick or step in QUICK_CONVERSIONS
        }
        _run(folder, "import", "corpus.txt", "--study", "scale")
        return steps | {"export": _run(folder, "export", "--study", "scale", "--out", "release")}


def _multiplied(corpus: Path, size: int | None, copies: int) -> Iterator[enref.Conversation]:
    """Each copy has its own IDs and a word of its own, so that none is taken for a double."""
    for copy in range(copies):
        for conversation in islice(enref.read(corpus), size):
            *turns, last = conversation.turns
            last = last.replace(text=f"{last.text} copy{copy}")
            yield conversation.replace(id=f"{copy}_{conversation.id}", turns=(*turns, last))


def _run(folder: str, *arguments: str) -> tuple[float, float]:
    """The CPU seconds and peak megabytes of one command, on a database of its own."""
    click.echo(f"enref {' '.join(arguments)}", err=True)
    environment = {k: v for k, v in os.environ.items() if k not in ("DATABASE_URL", "REDIS_URL")}
    environment |= {"ENREF_HOME": f"{folder}/home", "PYTHONPATH": str(Path(__file__).parents[1])}
    log = Path(folder, "log")
    with log.open("wb") as output:
        command = [sys.executable, "-m", "server", *arguments]
        child = subprocess.Popen(command, cwd=folder, env=environment, stdout=output, stderr=output)
    _, child.returncode, usage = os.wait4(child.pid, 0)
    if child.returncode:
        raise click.ClickException(log.read_text())
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return usage.ru_utime + usage.ru_stime, peak_bytes / 1e6
