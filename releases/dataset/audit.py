"""Counting a release's findings, in parts that two processes can share."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial

from enref.checks import check_conversation
from enref.checks.copies import Copies
from enref.conversation import Split
from enref.splits import Item
from releases.spool import Shelf

CONVERSATIONS_A_PART = 200


def parts_of_audit(
    shelf: Shelf, places: Mapping[Split, Sequence[int]], language: str
) -> Iterator[Callable[[], Counter[str]]]:
    """Each counts by check. With `count_copies`, they find what `check_corpus` finds."""
    for indices in places.values():
        for start in range(0, len(indices), CONVERSATIONS_A_PART):
            part = shelf.only(indices[start : start + CONVERSATIONS_A_PART])
            yield partial(_count_faults, part, language)


def total_of(parts: Iterable[Counter[str]]) -> dict[str, int]:
    """The most frequent first."""
    counts = sum(parts, Counter[str]())
    return dict(sorted(counts.items(), key=lambda found: (-found[1], found[0])))


def count_copies(items: Sequence[Item], places: Mapping[Split, Sequence[int]]) -> Counter[str]:
    copies, twice = Copies(), []
    for split, indices in places.items():
        for item in (items[index] for index in indices):
            twice += copies.add_known(item.id, item.text_key, item.scenario, split)
    return Counter(finding.check for finding in (*twice, *copies.leaks()))


def _count_faults(shelf: Shelf, language: str) -> Counter[str]:
    conversations = shelf.read(range(len(shelf.spans)))
    return Counter(f.check for c in conversations for f in check_conversation(c, language=language))
