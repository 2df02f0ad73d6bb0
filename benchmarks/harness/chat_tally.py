"""Compares what workers sent with what their screens showed and what the database holds."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple


class Tally(NamedTuple):
    lost: int
    doubled: int
    misordered: int


def tally(sent: Sequence[Sequence[str]], copies: Sequence[Sequence[str]]) -> Tally:
    """One room's faults. Each message is counted once for a fault in any copy.

    `sent` has each writer's distinct texts in order, and `copies` each transcript.
    """
    lost, doubled, misordered = set[str](), set[str](), set[str]()
    for copy in copies:
        place = {text: index for index, text in enumerate(dict.fromkeys(copy))}
        lost.update(text for texts in sent for text in texts if text not in place)
        doubled.update(text for text, times in Counter(copy).items() if times > 1)
        for order in (*sent, *copies):
            shared = [text for text in dict.fromkeys(order) if text in place]
            misordered.update(b for a, b in pairwise(shared) if place[a] > place[b])
    return Tally(len(lost), len(doubled), len(misordered))
