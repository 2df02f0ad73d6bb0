"""Checks for details that could identify or reach a real person."""

import re
from collections.abc import Iterator

from enref.checks.findings import Fault, Subject, letters_and_digits, rule
from enref.checks.phone_numbers import phone_numbers
from enref.phrases import Found
from enref.redaction import is_redacted

# Each pattern starts only at the edge of a word and bounds its repeats, so a search is linear.
_HOST = r"(?:[\w-]{1,63}\.){1,8}"
_EMAIL = re.compile(
    r"(?<![\w.+-])[\w.+-]{1,64}(?:[@＠]| ?[(\[]at[)\]] ?)"
    r"(?:[\w-]{1,63}(?:\.| ?[(\[]dot[)\]] ?)){1,8}[^\W\d_]{2,24}",
    re.IGNORECASE,
)
# Endings that are also words (.it, .me, .so) count only before a path: "ok.so" is a missed space.
_LINK = re.compile(
    rf"(?:\b(?:https?://|www\.)|(?<![\w@＠.-]){_HOST}"
    r"(?:[a-z]{2,6}/|(?:com|org|net|edu|gov|io|info|biz|uk|eu|de|fr|ru|cn|xyz)\b(?![\w.]{0,64}@)))"
    r"(?:\S*[^\s.,;:!?)\]'\"”’])?",
    re.IGNORECASE,
)
_PROLIFIC_ID = re.compile(
    r"(?<![0-9a-z])(?![0-9]{24}|[a-f]{24})[0-9a-f]{24}(?![0-9a-z])", re.IGNORECASE
)


@rule("warning")
def email_address(subject: Subject) -> Iterator[Fault]:
    """Something like an e-mail address."""
    for index, match in _matches(subject, _EMAIL, clues=r"@＠(\["):
        yield Fault(Found.EMAIL_ADDRESS(), index, match.span())


@rule("warning")
def phone_number(subject: Subject) -> Iterator[Fault]:
    """Something like a phone number: 7 to 15 digits that are not a date or a price."""
    for index, turn in enumerate(subject.conversation.turns):
        for span in phone_numbers(turn.text):
            if not _is_from_the_desk(subject, turn.text[slice(*span)]):
                yield Fault(Found.PHONE_NUMBER(), index, span)


@rule("warning")
def link(subject: Subject) -> Iterator[Fault]:
    """Something like a web address."""
    for index, match in _matches(subject, _LINK, clues="./"):
        yield Fault(Found.LINK(), index, match.span())


@rule("warning")
def prolific_id(subject: Subject) -> Iterator[Fault]:
    """Something like an ID from Prolific: 24 hexadecimal digits."""
    for index, match in _matches(subject, _PROLIFIC_ID, clues="0-9"):
        yield Fault(Found.PROLIFIC_ID(), index, match.span())


@rule("warning")
def speaker_contact(subject: Subject) -> Iterator[Fault]:
    """A speaker's name that is like an e-mail address, a phone number, a link or a Prolific ID."""
    for participant in subject.conversation.participants:
        name = participant.name
        patterns = (pattern.search(name) for pattern in (_EMAIL, _LINK, _PROLIFIC_ID))
        if not name.isalpha() and (any(patterns) or any(phone_numbers(name))):
            yield Fault(Found.SPEAKER_CONTACT())


def _matches(
    subject: Subject, pattern: re.Pattern[str], clues: str
) -> Iterator[tuple[int, re.Match[str]]]:
    """The pattern's matches, skipping the many turns that hold none of its `clues`."""
    has_clue = re.compile(f"[{clues}]").search
    for index, turn in enumerate(subject.conversation.turns):
        if has_clue(turn.text):
            for match in pattern.finditer(turn.text):
                if not is_redacted(match[0]) and not _is_from_the_desk(subject, match[0]):
                    yield index, match


def _is_from_the_desk(subject: Subject, detail: str) -> bool:
    """A restaurant's number in the study's own table is nobody's private detail."""
    return letters_and_digits(detail) in subject.from_the_desk
