"""What every tracking model offers."""

from collections.abc import Iterable, Iterator
from typing import Protocol

from enref.conversation import Conversation


class Tracker(Protocol):
    def predict(self, conversations: Iterable[Conversation]) -> Iterator[Conversation]:
        """Yield each conversation, in order, with the model's references in place of its own.

        Predicting changes nothing else, and never reads the references that it is given.
        """
        ...
