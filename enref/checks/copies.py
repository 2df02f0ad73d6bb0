"""Checks that compare a corpus's conversations with each other."""

from collections.abc import Iterator

from enref.checks.findings import Check, Fault, Finding
from enref.conversation import Conversation
from enref.tokens import text_key

DUPLICATE_TEXT = Check(
    "duplicate-text", "warning", "A conversation with the same words as an earlier one."
)
SPLIT_LEAK = Check(
    "split-leak", "error", "An eval conversation whose text or scenario is also in train."
)


class Copies:
    """Finds duplicates and leaks in one pass, keeping only each conversation's ID and digest."""

    def __init__(self) -> None:
        self._first_with_text: dict[str, str] = {}
        self._train_texts: dict[str, str] = {}
        self._train_scenarios: dict[str, str] = {}
        self._held_out: list[tuple[str, str, str]] = []

    def add(self, conversation: Conversation) -> Iterator[Finding]:
        """Take in a conversation, and report it if its text came before."""
        key = text_key(conversation)
        if conversation.split == "train":
            self._train_texts.setdefault(key, conversation.id)
            self._train_scenarios.setdefault(conversation.scenario, conversation.id)
        elif conversation.split:
            self._held_out.append((conversation.id, key, conversation.scenario))
        if key in self._first_with_text:
            fault = Fault(f"It has the same text as {self._first_with_text[key]}.")
            yield DUPLICATE_TEXT.finding(conversation.id, fault)
        else:
            self._first_with_text[key] = conversation.id

    def leaks(self) -> Iterator[Finding]:
        """To be asked last, since train may come after eval."""
        for conversation, key, scenario in self._held_out:
            if key in self._train_texts:
                message = f"Its text is also in train, as {self._train_texts[key]}."
            elif scenario and scenario in self._train_scenarios:
                message = f"Its scenario is also in train, in {self._train_scenarios[scenario]}."
            else:
                continue
            yield SPLIT_LEAK.finding(conversation, Fault(message))
