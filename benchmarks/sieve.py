"""How often each rule of the sieve is right, which is where its confidences come from."""

from collections import Counter
from pathlib import Path

from benchmarks.harness.report import benchmark_command
from enref import formats
from enref.metrics import judge
from mlassist.engines.sieve import Sieve, links_of


@benchmark_command
def benchmark(quick: bool, data: Path) -> dict[str, float]:
    """The share of each sieve rule's suggestions that are wholly right on the public train set."""
    gold = list(formats.read(data / "contrack" / "train"))[:: 5 if quick else 1]
    made: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for wanted, given in zip(gold, Sieve().predict(gold), strict=True):
        rights = {verdict.place for verdict in judge(wanted, given) if verdict.right}
        for link in links_of(wanted):
            mention = link.mention
            rule = f"{mention.kind.name.lower()}.{link.rule}"
            made[rule] += 1
            right[rule] += (mention.turn, mention.start, mention.end) in rights
    return {rule: round(right[rule] / made[rule], 2) for rule in sorted(made)}
