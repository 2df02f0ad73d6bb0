"""Conversations parked in a temporary file, so that a corpus of any size can be read twice."""

import hashlib
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, Self

import msgspec

from enref.conversation import Conversation, Split

_ENCODER = msgspec.json.Encoder()
_DECODER = msgspec.json.Decoder(Conversation)


def digest_of(conversation: Conversation) -> str:
    """The SHA-256 of the conversation's JSON."""
    return hashlib.sha256(_ENCODER.encode(conversation)).hexdigest()


class Shelf(NamedTuple):
    """A spool's contents. A process that inherits the descriptor can read them at the same time."""

    descriptor: int
    #: Where each conversation starts, and its size.
    spans: list[tuple[int, int]]

    def only(self, indices: Iterable[int]) -> "Shelf":
        return Shelf(self.descriptor, [self.spans[index] for index in indices])

    def read(self, indices: Iterable[int]) -> Iterator[Conversation]:
        for index in indices:
            start, size = self.spans[index]
            yield _DECODER.decode(os.pread(self.descriptor, size, start))

    def in_split(self, indices: Iterable[int], split: Split) -> Iterator[Conversation]:
        return (conversation.replace(split=split) for conversation in self.read(indices))

    def in_splits(self, places: Mapping[Split, Iterable[int]]) -> Iterator[Conversation]:
        return (c for split, indices in places.items() for c in self.in_split(indices, split))


class Spool:
    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._spans: list[tuple[int, int]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._file.close()

    def __len__(self) -> int:
        return len(self._spans)

    def add(self, conversation: Conversation) -> str:
        """Returns its `digest_of`."""
        encoded = _ENCODER.encode(conversation)
        start = sum(self._spans[-1]) if self._spans else 0
        self._spans.append((start, self._file.write(encoded)))
        return hashlib.sha256(encoded).hexdigest()

    def read(self, indices: Iterable[int]) -> Iterator[Conversation]:
        """The conversations at these places in the order of adding."""
        return self.shelf.read(indices)

    @property
    def shelf(self) -> Shelf:
        self._file.flush()
        return Shelf(self._file.fileno(), self._spans)
