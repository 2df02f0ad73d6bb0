"""How far a figure can be trusted, by drawing the conversations again with replacement."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from enref.metrics.counts import Counts, Tally

RESAMPLES = 1000
_TAIL = 0.025


class Interval(NamedTuple):
    """The middle 95% of the resampled figures."""

    low: float
    high: float

    @classmethod
    def of(cls, samples: Sequence[float]) -> "Interval":
        ordered, cut = sorted(samples), int(_TAIL * len(samples))
        return cls(ordered[cut], ordered[-1 - cut])


class Comparison(NamedTuple):
    """The second system's figure minus the first's."""

    difference: float
    interval: Interval
    #: Two-sided: how often luck in the choice of conversations would give so large a difference.
    p: float


def intervals(
    counts: Sequence[Counts], *, resamples: int = RESAMPLES, seed: int = 0
) -> dict[str, Interval]:
    """An interval for each measure, from the counts of one or more conversations."""
    samples = [scores for [scores] in _resampled_scores([counts], resamples, seed)]
    return {name: Interval.of([scores[name] for scores in samples]) for name in samples[0]}


def paired_bootstrap(
    first: Sequence[Counts], second: Sequence[Counts], *, resamples: int = RESAMPLES, seed: int = 0
) -> dict[str, Comparison]:
    """Compare two systems' counts on the same conversations, drawing the same ones for both."""
    samples = list(_resampled_scores([first, second], resamples, seed))
    ours, theirs = Counts.total(first).scores(), Counts.total(second).scores()
    comparisons = {}
    for name in ours:
        observed = theirs[name] - ours[name]
        drawn = [b[name] - a[name] for a, b in samples]
        as_large = sum(abs(difference - observed) >= abs(observed) for difference in drawn)
        p = (as_large + 1) / (resamples + 1)
        comparisons[name] = Comparison(observed, Interval.of(drawn), p)
    return comparisons


def resampled_totals(
    rows: Counter[tuple[float, ...]], resamples: int, seed: int
) -> Iterator[list[float]]:
    """The column totals of each resample. Equal rows are drawn together, which is faster."""
    import numpy as np

    table, size = np.array(list(rows), dtype=float), rows.total()
    shares = np.array(list(rows.values())) / size
    generator = np.random.default_rng(seed)
    for _ in range(resamples):
        yield np.einsum("r,rc->c", generator.multinomial(size, shares), table).tolist()


def _resampled_scores(
    systems: Sequence[Sequence[Counts]], resamples: int, seed: int
) -> Iterator[list[dict[str, float]]]:
    names = list(systems[0][0])
    rows = Counter(
        tuple(number for counts in conversation for name in names for number in counts[name])
        for conversation in zip(*systems, strict=True)
    )
    for totals in resampled_totals(rows, resamples, seed):
        numbers = iter(totals)
        yield [
            Counts(
                (name, Tally(*(next(numbers) for _ in Tally._fields))) for name in names
            ).scores()
            for _ in systems
        ]
