"""What the editor shows at a word: the findings of checks, and a reviewer's comments."""

import zlib
from collections.abc import Collection, Iterable
from typing import Literal

import msgspec

from enref.checks import check_annotation, check_slips
from enref.checks.pronouns import unmarked_pronoun
from enref.conversation import Conversation
from enref.errors import EnrefError
from enref.scheme import Scheme
from studies.wording import gettext, said


class Comment(msgspec.Struct, frozen=True):
    """With no span it concerns a whole turn, and with no turn the whole chat."""

    text: str
    turn: int | None = None
    start: int | None = None
    end: int | None = None


class Note(Comment, frozen=True, kw_only=True):
    #: Stays the same through other edits, so that a dismissal lasts.
    key: str
    #: A hint is the warning about an unmarked pronoun, of which a blank chat is full.
    kind: Literal["error", "warning", "hint", "comment"]
    #: It is shown, and holds up no submit.
    is_advice: bool = False


class NotReady(EnrefError):
    """A submit that errors block, or that has warnings which the worker has yet to see."""

    code = "marks_not_ready"

    def __init__(self, notes: list[Note]) -> None:
        super().__init__(gettext("Some marks need another look."))
        self.notes = notes


def check_notes(annotated: Conversation, language: str, scheme: Scheme) -> list[Note]:
    findings = check_annotation(annotated, language=language, scheme=scheme)
    return [
        Note(
            said(finding.wording),
            finding.turn,
            finding.start,
            finding.end,
            key=finding.key,
            kind="error"
            if finding.severity == "error"
            else ("hint" if finding.check == unmarked_pronoun.id else "warning"),
            is_advice=finding.severity == "note",
        )
        for finding in findings + check_slips(annotated, language=language, scheme=scheme)
    ]


def comment_notes(comments: Iterable[object]) -> list[Note]:
    """Notes from mappings or objects that have a comment's fields."""
    return [
        Note(c.text, c.turn, c.start, c.end, key=f"comment:{_digest(c)}", kind="comment")
        for c in msgspec.convert(list(comments), list[Comment], from_attributes=True)
    ]


def _digest(comment: Comment) -> int:
    return zlib.crc32(msgspec.json.encode(comment))


def require_ready(notes: list[Note], dismissed: Collection[str], despite_warnings: bool) -> None:
    """Errors always block a submit. Warnings do until they are dismissed or overruled."""
    settled = set(dismissed)
    binding = (note for note in notes if not note.is_advice)
    if any(n.kind == "error" or not (despite_warnings or n.key in settled) for n in binding):
        raise NotReady(notes)
