"""What a check is, what it is given, and what it reports."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import msgspec

from enref.conversation import Conversation, Reference, Span
from enref.languages import Lexicon
from enref.tokens import words_of

#: An error cannot be right. A warning is usually wrong. A note is allowed, but worth counting.
Severity = Literal["error", "warning", "note"]


class Finding(msgspec.Struct, frozen=True, gc=False):
    """One faulty reference, turn or conversation."""

    check: str
    severity: Severity
    conversation: str
    message: str
    #: The turn's index, from 0. None for the conversation as a whole.
    turn: int | None = None
    #: The words concerned. None for a whole turn.
    start: int | None = None
    end: int | None = None

    @property
    def key(self) -> str:
        """Names the finding within its conversation, so that a dismissal outlives other edits."""
        parts = (self.check, self.turn, self.start, self.end)
        return ":".join(str(part) for part in parts if part is not None)


class Fault(NamedTuple):
    """What a check yields: its message, and where."""

    message: str
    turn: int | None = None
    span: Span | None = None


class Marked(NamedTuple):
    """A reference with its turn's index, its speaker and its words."""

    turn: int
    speaker: str
    text: str
    reference: Reference

    def fault(self, message: str) -> Fault:
        return Fault(message, self.turn, self.reference.span)


@dataclass
class Subject:
    """A conversation under check, with the views of it that several checks share."""

    conversation: Conversation
    lexicon: Lexicon
    scenario: str = ""
    entity_types: Collection[str] | None = None

    @cached_property
    def marked(self) -> list[Marked]:
        return [
            Marked(index, turn.speaker, turn.text[reference.start : reference.end], reference)
            for index, turn in enumerate(self.conversation.turns)
            for reference in turn.references
        ]

    @cached_property
    def words(self) -> list[list[str]]:
        """Each turn's words, in lower case."""
        return [words_of(turn.text.casefold()) for turn in self.conversation.turns]

    def name_of(self, entity: str) -> str:
        names = (p.name for p in self.conversation.participants if p.entity == entity)
        return next(names, entity)


@dataclass(frozen=True)
class Check:
    id: str
    severity: Severity
    summary: str

    def finding(self, conversation: str, fault: Fault) -> Finding:
        start, end = fault.span or (None, None)
        return Finding(self.id, self.severity, conversation, fault.message, fault.turn, start, end)


@dataclass(frozen=True)
class Rule(Check):
    """A check that needs only one conversation."""

    faults: Callable[[Subject], Iterable[Fault]]


def rule(severity: Severity) -> Callable[[Callable[[Subject], Iterable[Fault]]], Rule]:
    """Make a rule of a function. Its name is the stable ID and its docstring the summary."""

    def make(faults: Callable[[Subject], Iterable[Fault]]) -> Rule:
        return Rule(faults.__name__.replace("_", "-"), severity, faults.__doc__ or "", faults)

    return make
