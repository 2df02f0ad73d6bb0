"""What a check is, what it is given, and what it reports."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, Self

import msgspec
from msgspec.structs import astuple

from enref.authorship import desk_of
from enref.checks.titles import check_title
from enref.conversation import Conversation, Reference, Span
from enref.facts import Fact, Params, Wording
from enref.languages import Lexicon, Pronoun
from enref.scheme import Scheme
from enref.tokens import words_of

#: An error cannot be right. A warning is usually wrong. A note is allowed, but worth counting.
Severity = Literal["error", "warning", "note"]


class Finding(msgspec.Struct, frozen=True, gc=False, eq=False):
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
    #: The message as a stable code and what fills its blanks. The code is empty if it has none.
    code: str = ""
    params: Params = {}

    @classmethod
    def saying(
        cls, check: str, severity: Severity, conversation: str, message: Wording, *place: int | None
    ) -> Self:
        fact = message if isinstance(message, Fact) else Fact("")
        turn, start, end = place or (None, None, None)
        return cls(
            check, severity, conversation, str(message), turn, start, end, fact.code, fact.params
        )

    def __eq__(self, other: object) -> bool:
        """The code is left out, so that a finding equals one made from its message alone."""
        return isinstance(other, Finding) and astuple(self)[:-2] == astuple(other)[:-2]

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(astuple(self)[:-2])

    @property
    def wording(self) -> Wording:
        """The message, in the form to store."""
        return Fact(self.code, self.params) if self.code else self.message

    @property
    def key(self) -> str:
        """Names the finding within its conversation, so that a dismissal outlives other edits."""
        parts = (self.check, self.turn, self.start, self.end)
        return ":".join(str(part) for part in parts if part is not None)


class Fault(NamedTuple):
    """What a check yields: its message, and where."""

    message: Wording
    turn: int | None = None
    span: Span | None = None


class Marked(msgspec.Struct, gc=False):
    """A reference with its turn's index, its speaker and its words."""

    turn: int
    speaker: str
    text: str
    reference: Reference

    def fault(self, message: Wording) -> Fault:
        return Fault(message, self.turn, self.reference.span)


def letters_and_digits(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


@dataclass
class Subject:
    """A conversation under check, with the views of it that several checks share."""

    conversation: Conversation
    lexicon: Lexicon
    scenario: str = ""
    entity_types: Collection[str] | None = None
    scheme: Scheme | None = None

    @cached_property
    def marked(self) -> list[Marked]:
        return [
            Marked(index, turn.speaker, turn.text[reference.start : reference.end], reference)
            for index, turn in enumerate(self.conversation.turns)
            for reference in turn.references
        ]

    @cached_property
    def marked_pronouns(self) -> list[tuple[Marked, tuple[Pronoun, ...]]]:
        """Each with all that it can mean."""
        return [(m, readings) for m in self.marked if (readings := self.lexicon.readings(m.text))]

    @cached_property
    def words(self) -> list[list[str]]:
        """Each turn's words, in lower case."""
        return [words_of(turn.text.casefold()) for turn in self.conversation.turns]

    @cached_property
    def from_the_desk(self) -> str:
        """The researcher's own texts that a wizard drew on, each as its `letters_and_digits`."""
        records = list(filter(None, map(desk_of, self.conversation.turns)))
        texts = {
            *(cell for record in records for row in record.rows for cell in row.cells.values()),
            *(t for r in records for c in r.canned for t in (c.template, *c.slots.values())),
        }
        return " ".join(map(letters_and_digits, texts))

    def label_of(self, entity_type: str) -> str:
        return (self.scheme and self.scheme.type_of(entity_type).label) or entity_type

    def name_of(self, entity: str) -> str:
        names = (p.name for p in self.conversation.participants if p.entity == entity)
        return next(names, entity)


@dataclass(frozen=True)
class Check:
    id: str
    severity: Severity
    summary: str

    @property
    def title(self) -> str:
        return check_title(self.id)

    def finding(self, conversation: str, fault: Fault) -> Finding:
        start, end = fault.span or (None, None)
        return Finding.saying(
            self.id, self.severity, conversation, fault.message, fault.turn, start, end
        )


@dataclass(frozen=True)
class Rule(Check):
    """A check that needs only one conversation."""

    faults: Callable[[Subject], Iterable[Fault]]


def rule(severity: Severity) -> Callable[[Callable[[Subject], Iterable[Fault]]], Rule]:
    """Make a rule of a function. Its name is the stable ID and its docstring the summary."""

    def make(faults: Callable[[Subject], Iterable[Fault]]) -> Rule:
        return Rule(faults.__name__.replace("_", "-"), severity, faults.__doc__ or "", faults)

    return make
