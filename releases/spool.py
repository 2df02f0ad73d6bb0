"""Conversations parked in a temporary file, so that a corpus of any size can be read twice."""

import hashlib
import tempfile
from collections.abc import Iterable, Iterator
from typing import Self

import msgspec

from enref.conversation import Conversation

_ENCODER = msgspec.json.Encoder()
_DECODER = msgspec.json.Decoder(Conversation)


def digest_of(conversation: Conversation) -> str:
    """The SHA-256 of the conversation's JSON."""
    return hashlib.sha256(_ENCODER.encode(conversation)).hexdigest()


class Spool:
    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._ends = [0]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._file.close()

    def __len__(self) -> int:
        return len(self._ends) - 1

    def add(self, conversation: Conversation) -> str:
        """Returns its `digest_of`."""
        encoded = _ENCODER.encode(conversation)
        self._file.seek(self._ends[-1])
        self._ends.append(self._ends[-1] + self._file.write(encoded))
        return hashlib.sha256(encoded).hexdigest()

    def read(self, indices: Iterable[int]) -> Iterator[Conversation]:
        """The conversations at these places in the order of adding."""
        for index in indices:
            self._file.seek(self._ends[index])
            yield _DECODER.decode(self._file.read(self._ends[index + 1] - self._ends[index]))
