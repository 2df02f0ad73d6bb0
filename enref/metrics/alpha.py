"""Krippendorff's alpha for ordinal ratings."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, combinations

from enref.metrics.bootstrap import RESAMPLES, Interval, resampled_totals


def ordinal_alpha(units: Iterable[Sequence[int]]) -> float | None:
    """Agreement on the ratings that each unit got: 1 is perfect, and 0 is chance.

    A unit with one rating says nothing. None where there are no two different ratings to compare.
    """
    size, rows = _rows(units)
    totals = [sum(row[at] * n for row, n in rows.items()) for at in range(size * (size + 1) // 2)]
    return _alpha(size, totals)


def alpha_interval(
    units: Iterable[Sequence[int]], *, resamples: int = RESAMPLES, seed: int = 0
) -> Interval | None:
    """The bootstrap interval of `ordinal_alpha`, over the resamples in which it is defined."""
    size, rows = _rows(units)
    if not rows:
        return None
    alphas = (_alpha(size, totals) for totals in resampled_totals(rows, resamples, seed))
    defined = [alpha for alpha in alphas if alpha is not None]
    return Interval.of(defined) if defined else None


def _rows(units: Iterable[Sequence[int]]) -> tuple[int, Counter[tuple[float, ...]]]:
    """The size of the scale, and per unit: each value's count, then each pair's coincidences."""
    patterns = Counter(tuple(sorted(unit)) for unit in units if len(unit) > 1)
    scale = sorted({value for unit in patterns for value in unit})
    rows: Counter[tuple[float, ...]] = Counter()
    for unit, repeats in sorted(patterns.items()):
        counts = [unit.count(value) for value in scale]
        pairs = [low * high / (len(unit) - 1) for low, high in combinations(counts, 2)]
        rows[*counts, *pairs] = repeats
    return len(scale), rows


def _alpha(size: int, totals: Sequence[float]) -> float | None:
    counts, coincidences = totals[:size], totals[size:]
    # The ordinal distance between two values is the distance between their mean ranks.
    ranks = [upto - count / 2 for upto, count in zip(accumulate(counts), counts, strict=True)]
    observed = expected = 0.0
    for (low, high), together in zip(combinations(range(size), 2), coincidences, strict=True):
        distance = (ranks[high] - ranks[low]) ** 2
        observed += together * distance
        expected += counts[low] * counts[high] * distance
    return 1 - (sum(counts) - 1) * observed / expected if expected else None
