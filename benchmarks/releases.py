"""How `enref import` and `enref export` grow with the corpus, in time and in memory."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from benchmarks.harness.report import benchmark_command
from enref import formats
from enref.conversation import Conversation, Turn

TIMES = 10


@benchmark_command
def benchmark(quick: bool, data: Path) -> dict[str, Any]:
    """Import and export the public corpus, and then ten times as much. Seconds are CPU time."""
    corpus = data / "contrack"
    source = corpus / "test" / "test_001.txt" if quick else corpus
    figures: dict[str, Any] = {}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        # The first command also creates the database, which is no part of an import's cost.
        _enref(folder, "import", corpus / "test" / "test_004.txt", "--study", "first")
        for times in (1, TIMES):
            file, study = folder / f"{times}.txt", f"times-{times}"
            formats.write(_repeated(source, times), file)
            seconds, memory, _ = _enref(folder, "import", file, "--study", study)
            figures |= {f"import_{times}x_s": seconds, f"import_{times}x_mib": memory}
            options = ("--study", study, "--out", folder / study, "--json")
            seconds, memory, output = _enref(folder, "export", *options)
            figures |= {f"export_{times}x_s": seconds, f"export_{times}x_mib": memory}
            result = json.loads(output)
            figures |= {f"export_{times}x_{k}_s": v for k, v in result["cpu_seconds"].items()}
            figures[f"conversations_{times}x"] = sum(result["conversations"].values())
    return figures


def _repeated(source: Path, times: int) -> Iterator[Conversation]:
    """Each round has IDs and texts of its own, so that none is skipped or grouped with another."""
    for number in range(times):
        for found in formats.read(source):
            if number:
                turns = (*found.turns, Turn(found.turns[0].speaker, str(number)))
                found = found.replace(id=f"{number}_{found.id}", turns=turns)
            yield found


def _enref(folder: Path, *arguments: str | Path) -> tuple[float, int, str]:
    """The command's CPU seconds, its peak memory in MiB and its output."""
    environment = {**os.environ, "ENREF_HOME": str(folder / "home"), "DATABASE_URL": ""}
    command = [sys.executable, "-m", "server", *map(str, arguments)]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise click.ClickException(f"enref {arguments[0]} failed.")
    per_mib = 2**20 if sys.platform == "darwin" else 2**10
    return round(usage.ru_utime + usage.ru_stime, 2), usage.ru_maxrss // per_mib, output
