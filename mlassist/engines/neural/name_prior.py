"""What gender a name's spelling suggests: a logistic regression on its hashed letter groups."""

import zlib
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from enref.names import NamePool, fold

BUCKETS = 2**19
_STEPS = 80
_STEP_SIZE = 0.25
_PENALTY = 0.15
_SURE = 4.0


def letter_groups(word: str) -> list[int]:
    marked = f"<{word[:24]}>"
    groups = [marked[i : i + n] for n in (2, 3, 4, 5) for i in range(len(marked) - n + 1)]
    # The whole name counts three times, so that a known name outweighs its ending.
    groups += [f"{copy}{marked}" for copy in range(3)]
    return [zlib.crc32(group.encode(errors="replace")) % BUCKETS for group in groups]


def leaning(weights: NDArray[np.float32], word: str) -> float:
    """From -1 (surely male) to 1 (surely female), for a folded word."""
    return max(-1.0, min(1.0, float(weights[letter_groups(word)].sum()) / _SURE))


def fit_name_prior(pools: Iterable[NamePool]) -> NDArray[np.float32]:
    """Each pool weighs the same in all, so a long national list does not drown a world list."""
    from scipy.sparse import csr_array
    from scipy.special import expit

    pools = list(pools)
    longest = max(map(len, pools))
    rows = [
        (letter_groups(fold(name)), is_female, longest / len(pool))
        for pool in pools
        for is_female, names in ((1.0, pool.female), (0.0, pool.male))
        for name in names
    ]
    groups, labels, shares = zip(*rows, strict=True)
    columns = np.concatenate(groups)
    ends = np.cumsum([0, *map(len, groups)])
    spellings = csr_array((np.ones(len(columns)), columns, ends), shape=(len(rows), BUCKETS))
    target, share = np.array(labels), np.array(shares)
    weights, squares = np.zeros(BUCKETS), np.ones(BUCKETS)
    for _ in range(_STEPS):  # AdaGrad
        errors = (expit(spellings @ weights) - target) * share
        gradient = errors @ spellings + _PENALTY * weights
        squares += gradient**2
        weights -= _STEP_SIZE * gradient / np.sqrt(squares)
    return weights.astype(np.float32)
