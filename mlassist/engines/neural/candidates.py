"""Which earlier mentions each mention is compared with, and the features of each such pair.

Nothing here depends on what the model decided about a mention, so all pairs are scored at once.
"""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlassist.engines.neural.reading import NOBODY, STEM_LETTERS, Passage, Reader

#: A mention sees the participants, this many mentions back, and the last with the same words.
REACH = 48
_DISTANCES = np.array([1, 2, 3, 4, 5, 7, 10, 14, 20, 30])
_WORDS_APART = np.array([1, 2, 3, 4, 7])
#: How many values each pair feature takes.
_SIZES = (4, len(_DISTANCES) + 2, len(_DISTANCES) + 5, 8, 3, len(_WORDS_APART) + 2)
FEATURE_VALUES = sum(_SIZES)
_OFFSETS = np.cumsum((0, *_SIZES[:-1]))

Ints = NDArray[np.int64]


class Mention(NamedTuple):
    """A span, or a participant standing in as one: then `speaker` is the participant's index."""

    #: Counts a conversation's spans from 0. NOBODY for a participant.
    serial: int
    passage: int
    speaker: int
    addressee: int
    text: int
    last_word: int
    stem: int
    #: The serial of the latest earlier span with the same words.
    namesake: int
    #: Its first and last word in the passage.
    first: int = 0
    last: int = 0


class MentionLog:
    """One conversation's spans so far."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self.spans: list[Mention] = []
        self._latest: dict[int, int] = {}

    def add(self, passage: Passage, first: int, last: int) -> None:
        serial = len(self.spans)
        text, last_word, stem = _hashes(passage.view.words[first : last + 1])
        place = passage.number, passage.speaker, passage.addressee
        namesake = self._latest.get(text, NOBODY)
        self.spans.append(Mention(serial, *place, text, last_word, stem, namesake, first, last))
        self._latest[text] = serial

    def in_view(self, since: int) -> list[Mention]:
        """The participants, every span that those from serial `since` on can see, and those."""
        near = max(0, since - REACH)
        far = sorted({m.namesake for m in self.spans[since:] if 0 <= m.namesake < near})
        people = zip(self._reader.names, self._reader.joined, strict=True)
        return [
            *(
                Mention(NOBODY, joined, index, NOBODY, *_hashes(name), NOBODY)
                for index, (name, joined) in enumerate(people)
            ),
            *(self.spans[serial] for serial in far),
            *self.spans[near:],
        ]


def _hashes(words: Sequence[str]) -> tuple[int, int, int]:
    text, last, stem = " ".join(words), words[-1], words[0][:STEM_LETTERS]
    return zlib.crc32(text.encode()), zlib.crc32(last.encode()), zlib.crc32(stem.encode())


class Pairs(NamedTuple):
    """Rows of a table of mentions, in order of `mention` and then of `other`.

    `other` comes earlier, or later in the same passage, where it can only be a member.
    """

    mention: Ints
    other: Ints
    features: Ints

    def where(self, keep: NDArray[np.bool_]) -> "Pairs":
        return Pairs(self.mention[keep], self.other[keep], self.features[keep])

    def of_links(self, is_group: NDArray[np.bool_]) -> "Pairs":
        """A link points back, from a group to a group or from one to one."""
        alike = is_group[self.other] == is_group[self.mention]
        return self.where(alike & (self.other < self.mention))


def pair_up(views: Sequence[tuple[list[Mention], int]]) -> Pairs:
    """Pairs for each conversation's view and the count of new spans that end it.

    The table of mentions is the views, end to end.
    """
    table = np.array([mention for view, _ in views for mention in view], np.int64)
    serial, passage, speaker, addressee, text, last_word, stem, namesake, first, last = table.T
    mentions, others, end = [], [], 0
    for view, new in views:
        start, end = end, end + len(view)
        own, every = (slice(end - new, end), None), slice(start, end)
        gap = serial[own] - serial[every]
        seen = (abs(gap) <= REACH) | (serial[every] == NOBODY) | (serial[every] == namesake[own])
        rows, columns = np.nonzero(seen & (gap != 0) & (passage[every] <= passage[own]))
        mentions.append(rows + end - new)
        others.append(columns + start)
    i, j = np.concatenate(mentions), np.concatenate(others)

    is_participant = serial[j] == NOBODY
    voice = np.where(speaker[j] == speaker[i], 0, np.where(speaker[j] == addressee[i], 1, 2))
    passages_back = np.digitize(passage[i] - passage[j], _DISTANCES) + 1
    gap = serial[i] - serial[j]
    spans_back = np.where(gap > 0, np.digitize(gap, _DISTANCES) + 4, np.minimum(-gap, 4))
    alike = (text[i] == text[j]) * 4 + (last_word[i] == last_word[j]) * 2 + (stem[i] == stem[j])
    words_apart = np.digitize(np.maximum(first[i] - last[j], first[j] - last[i]), _WORDS_APART)
    features = (
        np.where(is_participant, voice + 1, 0),
        np.where(is_participant, 0, passages_back),
        np.where(is_participant, 0, spans_back),
        alike,
        np.where(is_participant, 0, 1 + (voice > 0)),
        np.where(is_participant | (passage[i] != passage[j]), 0, 1 + words_apart),
    )
    return Pairs(i, j, np.stack(features, 1) + _OFFSETS)


class Slots(NamedTuple):
    """Each entity that could belong to each group, in order of group."""

    #: The pairs of a group and a mention of one individual, and the slot that each informs.
    pairs: Pairs
    of_pair: Ints
    #: Each slot's group, as an index into `groups`, and its entity.
    group: Ints
    entity: Ints
    #: The groups' rows in the table of mentions.
    groups: Ints


def member_slots(pairs: Pairs, is_group: NDArray[np.bool_], entities: Ints) -> Slots:
    """`is_group` and `entities`, which numbers from 0, cover the table of mentions."""
    pairs = pairs.where(is_group[pairs.mention] & ~is_group[pairs.other])
    base = int(entities.max()) + 1
    keys, of_pair = np.unique(pairs.mention * base + entities[pairs.other], return_inverse=True)
    groups, group = np.unique(keys // base, return_inverse=True)
    return Slots(pairs, of_pair, group, keys % base, groups)
