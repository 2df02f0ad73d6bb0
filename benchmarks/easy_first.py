"""Easy-first on little data, and how its time grows with a document's mentions."""

import math
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import linear_regression

from benchmarks.harness.report import benchmark_command
from enref import formats
from enref.conversation import Conversation, Turn
from enref.metrics import score
from mlassist.engines import load_tracker, train
from mlassist.engines.easy_first.agenda import Agenda
from mlassist.engines.easy_first.features import Pairs
from mlassist.engines.easy_first.resolver import Resolver
from mlassist.engines.easy_first.text import Text
from mlassist.engines.registry import training_part

_MENTIONS = 125, 250, 500, 1000


@benchmark_command
def benchmark(quick: bool, data: Path) -> dict[str, float]:
    """Easy-first's accuracy after two train files, and its CPU time to train and to cluster."""
    files = sorted((data / "contrack" / "train").iterdir())
    test = list(formats.read(data / "contrack" / "test"))
    resolver, _ = _trained(training_part([*formats.read(files[:2]), *test]))
    figures = {"conll_after_two_files": round(score(test, resolver.predict(test))["conll"], 1)}
    if not quick:
        figures["train_300_cpu_s"] = round(_trained(list(formats.read(files[:4]))[:300])[1], 1)
    seconds = []
    for size in _MENTIONS:
        [pairs] = resolver.pairs_of(Text(_one_long_chat(test, size)), gold_mentions=True)
        seconds.append(min(_clustering_seconds(resolver, pairs) for _ in range(1 if quick else 3)))
        figures[f"cluster_{size}_mentions_cpu_ms"] = round(1000 * seconds[-1])
    slope = linear_regression([*map(math.log, _MENTIONS)], [*map(math.log, seconds)]).slope
    return figures | {"growth_exponent": round(slope, 2)}


def _trained(conversations: Sequence[Conversation]) -> tuple[Resolver, float]:
    with tempfile.TemporaryDirectory() as folder:
        start = time.process_time()
        train("easy-first", conversations, Path(folder) / "model")
        seconds = time.process_time() - start
        resolver = load_tracker(Path(folder) / "model")
    assert isinstance(resolver, Resolver)
    return resolver, seconds


def _clustering_seconds(resolver: Resolver, pairs: Pairs) -> float:
    start = time.process_time()
    list(Agenda(Pairs(pairs.mentions), resolver.link_weights, resolver.halts[True]).run())
    return time.process_time() - start


def _one_long_chat(conversations: Sequence[Conversation], mentions: int) -> Conversation:
    """Chats end to end, all spoken by the first one's two participants."""
    cast = conversations[0].participants
    turns: list[Turn] = []
    for conversation in conversations:
        for turn in conversation.turns:
            speaker = cast[turn.speaker != conversation.participants[0].entity].entity
            turns.append(turn.replace(speaker=speaker, references=turn.references[:mentions]))
            mentions -= len(turns[-1].references)
        if not mentions:
            break
    return Conversation(participants=cast, turns=tuple(turns))
