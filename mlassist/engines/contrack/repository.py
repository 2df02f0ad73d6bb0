"""The entity repository, and the input features and labels that the paper reads from it."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from enref.conversation import Reference
from mlassist.engines.contrack.words import Words

#: The paper's K.
MAX_ENTITIES = 20
MAX_ELEMENTS = 100
#: A longer turn is read in parts, so that the repository always has room.
MAX_WORDS = 60
LETTERS = "fmnusg"
_TURNS_TOLD_APART = 12

# The columns of an element's Boolean features. The entity types come last, as they vary by corpus.
ID = slice(0, MAX_ENTITIES)
MEMBERS = slice(ID.stop, ID.stop + MAX_ENTITIES)
NEW = slice(MEMBERS.stop, MEMBERS.stop + 2)
SENDER, RECIPIENT, IS_REFERENCE, IS_WORD, IS_FIRST_NAME = range(NEW.stop, NEW.stop + 5)
TURNS_AGO = IS_FIRST_NAME + 1
LETTER = slice(TURNS_AGO + _TURNS_TOLD_APART, TURNS_AGO + _TURNS_TOLD_APART + len(LETTERS))
TYPE = slice(LETTER.stop, None)
PROPERTIES = slice(LETTER.start, None)
GROUP = LETTER.start + LETTERS.index("g")

Bits = NDArray[np.bool_]


class Marked(NamedTuple):
    """A reference, with its first and last word in the passage."""

    first: int
    last: int
    reference: Reference


@dataclass(frozen=True)
class Step:
    """One input sequence: the repository's references, oldest first, and then the words."""

    reference_bits: Bits
    reference_vectors: list[NDArray[np.float16]]
    word_bits: Bits
    word_vectors: NDArray[np.float16]


class _Entry(NamedTuple):
    entity: str
    turn: int
    bits: Bits
    vector: NDArray[np.float16]


class Repository:
    def __init__(self, types: Sequence[str], static_size: int) -> None:
        self._types, self._static_size = types, static_size
        self._width = LETTER.stop + len(types)
        #: The entities that hold an ID, the one longest unmentioned first.
        self.ids: dict[str, int] = {}
        self._participants: list[_Entry] = []
        self._entries: deque[_Entry] = deque(maxlen=MAX_ELEMENTS)
        self._static_sums: dict[str, tuple[NDArray[np.float32], int]] = {}

    def step(self, words: Words, speaker: str, turn: int) -> Step:
        room = MAX_ELEMENTS - len(words.vectors) - len(self._participants)
        entries = self._participants + list(self._entries)[-room:]
        participants = {entry.entity for entry in self._participants}
        bits = np.zeros((len(entries), self._width), bool)
        for row, entry in zip(bits, entries, strict=True):
            row[:] = entry.bits
            row[TURNS_AGO + min(turn - entry.turn, _TURNS_TOLD_APART - 1)] = True
            if entry.entity in participants:
                row[SENDER if entry.entity == speaker else RECIPIENT] = True
        word_bits = np.zeros((len(words.vectors), self._width), bool)
        word_bits[:, IS_WORD], word_bits[:, IS_FIRST_NAME] = True, words.is_first_name
        return Step(bits, [entry.vector for entry in entries], word_bits, words.vectors)

    def assign_id(self, entity: str) -> int:
        """The entity's ID. Past K entities, the one longest unmentioned gives its ID up."""
        if entity in self.ids:
            self.ids[entity] = self.ids.pop(entity)
        elif len(self.ids) < MAX_ENTITIES:
            self.ids[entity] = min(set(range(MAX_ENTITIES)) - set(self.ids.values()))
        else:
            self.ids[entity] = self._forget_one()
        return self.ids[entity]

    def withdraw(self, entities: Iterable[str]) -> None:
        """Free the IDs of entities that were numbered but never stored."""
        for entity in entities:
            self.ids.pop(entity, None)

    def add_participants(self, words: Words, participants: Sequence[Marked]) -> None:
        self.add(words, participants, turn=-1)
        self._participants = list(self._entries)
        self._entries.clear()

    def add(self, words: Words, references: Iterable[Marked], turn: int) -> Bits:
        """Store a passage's references, and return them as a row of labels for each word."""
        references = list(references)
        for marked in references:
            self.assign_id(marked.reference.entity)
        labels = np.zeros((len(words.vectors), self._width), bool)
        for first, last, reference in references:
            if reference.entity not in self.ids:
                continue
            span = slice(first, last + 1)
            bits = self._bits(reference)
            labels[span] = bits
            labels[first + 1 : last + 1, NEW] = False, bits[NEW.start]
            bits[IS_REFERENCE], bits[IS_FIRST_NAME] = True, words.is_first_name[span].any()
            vector = self._vector(reference.entity, words.vectors[span].astype(np.float32))
            self._entries.append(_Entry(reference.entity, turn, bits, vector))
        return labels

    def _bits(self, reference: Reference) -> Bits:
        bits = np.zeros(self._width, bool)
        bits[self.ids[reference.entity]] = True
        bits[NEW.start] = reference.entity not in self._static_sums
        bits[MEMBERS][[self.ids[m] for m in reference.members if m in self.ids]] = True
        bits[LETTER.start + LETTERS.index(reference.property_letter)] = True
        bits[TYPE] = [reference.type == known for known in self._types]
        return bits

    def _vector(self, entity: str, rows: NDArray[np.float32]) -> NDArray[np.float16]:
        """The mean static vector of the entity's words so far, then this reference in context."""
        total, count = self._static_sums.get(entity, (np.zeros(self._static_size, np.float32), 0))
        total, count = total + rows[:, : self._static_size].sum(0), count + len(rows)
        self._static_sums[entity] = total, count
        parts = total / count, rows[:, self._static_size :].mean(0)
        return np.concatenate(parts).astype(np.float16)

    def _forget_one(self) -> int:
        participants = {entry.entity for entry in self._participants}
        entity = next(entity for entity in self.ids if entity not in participants)
        freed = self.ids.pop(entity)
        self._static_sums.pop(entity, None)
        self._entries = deque((e for e in self._entries if e.entity != entity), MAX_ELEMENTS)
        for entry in self._entries:
            entry.bits[MEMBERS.start + freed] = False
        return freed
