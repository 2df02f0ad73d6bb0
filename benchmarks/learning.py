"""Whether the tracker learns a corpus unlike the one that `starter` knows."""

import tempfile
from pathlib import Path
from time import process_time
from typing import Any

import click

from benchmarks.harness.report import benchmark_command
from enref import formats
from enref.metrics import score
from mlassist.engines import TrainingOptions, load_tracker, train
from mlassist.engines.registry import STARTER_FOLDER

_MEASURES = ("span", "conll", "exact", "work_saved")


@benchmark_command
@click.option("--documents", default=20, show_default=True, help="How many to learn from.")
def benchmark(quick: bool, data: Path, documents: int) -> dict[str, Any]:
    """Continue from starter on part of LitBank, and score both on every tenth document."""
    corpus = list(formats.read(data / "litbank"))
    if quick:
        corpus, documents = [c.replace(turns=c.turns[:6]) for c in corpus], 12
    held_out = corpus[::10]
    learning = [c for index, c in enumerate(corpus) if index % 10][:documents]
    figures: dict[str, Any] = {"learnt_from": len(learning), "held_out": len(held_out)}
    with tempfile.TemporaryDirectory() as folder:
        start = process_time()
        train("tracker", learning, Path(folder), TrainingOptions(start_from=STARTER_FOLDER))
        figures["training_cpu_s"] = round(process_time() - start)
        for name, model in (("starter", "starter"), ("retrained", folder)):
            scores = score(held_out, load_tracker(model).predict(held_out))
            figures |= {f"{name}_{measure}": round(scores[measure], 1) for measure in _MEASURES}
    return figures
