"""Hiding words in a conversation without moving any offset.

Each character of a hidden word is masked by one character, so `kim@example.org` becomes
`xxx@xxxxxxx.xxx`. Every span that was ever stored for the text stays right: those of references,
of reviewers' comments, and of a draft that is still open in somebody's browser.
"""

from collections.abc import Iterable
from itertools import count
from string import digits
from unicodedata import normalize

from enref.conversation import Conversation, Span
from enref.errors import EnrefError
from enref.tokens import word_view, words_of

_LETTER_MASK = "x"
#: Emoji and Chinese characters are words without spaces between them, and so is this mask.
_SIGN_MASK = "✖"
_SAFE_LABEL = "redacted"


def redact(conversation: Conversation, turn: int, span: Span) -> Conversation:
    """Mask the words that a span touches, and rename entities whose labels would betray them."""
    if not 0 <= turn < len(conversation.turns):
        raise EnrefError(f"This conversation has no message {turn + 1}.")
    turns = list(conversation.turns)
    text = turns[turn].text
    # A source file's own columns, such as the lemma, would repeat the words.
    turns[turn] = turns[turn].replace(text=mask(text, span), source=None)
    masked = conversation.replace(turns=tuple(turns))
    labels = (label for _, r in masked.references() for label in (r.entity, *r.members))
    renamed = safe_labels(labels, vanished_words(conversation, masked), masked)
    return _relabelled(masked, renamed)


def vanished_words(before: Conversation, after: Conversation) -> set[str]:
    """The words, in lower case, that a redaction has left nowhere in the text."""
    return _vocabulary(before) - _vocabulary(after)


def betraying_words(marked: Iterable[tuple[str, str]], text: Conversation) -> set[str]:
    """Given labels with the words that they mark: what the labels of masked words may give away."""
    words = {
        word
        for label, covered in marked
        if _LETTER_MASK * 2 in covered or _SIGN_MASK in covered
        if any(map(is_redacted, words_of(covered))) and not label.startswith(_SAFE_LABEL)
        for word in words_of(label.casefold())
        if not word.isdigit()
    }
    return words and words - _vocabulary(text)


def _vocabulary(conversation: Conversation) -> set[str]:
    return {word for turn in conversation.turns for word in words_of(turn.text.casefold())}


def safe_labels(labels: Iterable[str], hidden: set[str], text: Conversation) -> dict[str, str]:
    """A new label for each one that holds a hidden word. Participants keep theirs."""
    used = dict.fromkeys(labels)
    participants = {participant.entity for participant in text.participants}
    unused = (label for n in count(1) if (label := f"{_SAFE_LABEL}{n}") not in used)
    stems = set(map(_stem, hidden))
    return {
        label: next(unused)
        for label in used
        if label not in participants
        and not stems.isdisjoint(map(_stem, words_of(label.casefold())))
    }


def _stem(word: str) -> str:
    """A label may be composed where its word was not, and numbered to tell two people apart."""
    return normalize("NFC", word).rstrip(digits) or word


def mask_quotes(remark: str, hidden: set[str]) -> str:
    """A remark about a conversation, with the hidden words masked there too."""
    view, characters = word_view(remark), list(remark)
    for word, start, end in zip(view.words, view.starts, view.ends, strict=True):
        if word.casefold() in hidden:
            characters[start:end] = _mask_for(word)
    return "".join(characters)


def mask(text: str, span: Span) -> str:
    """The text, as long as before, with every word that the span touches masked."""
    view = word_view(text)
    touched = view.word_range(*span) if 0 <= span[0] < span[1] <= len(text) else None
    if touched is None:
        raise EnrefError("Choose at least one word to redact.")
    characters = list(text)
    for index in range(touched[0], touched[1] + 1):
        characters[view.starts[index] : view.ends[index]] = _mask_for(view.words[index])
    return "".join(characters)


def is_redacted(text: str) -> bool:
    """Whether nothing but masks and punctuation is left."""
    return not "".join(words_of(text)).strip(_LETTER_MASK + _SIGN_MASK)


def _mask_for(word: str) -> str:
    stands_alone = len(words_of(word + _LETTER_MASK)) > 1
    return (_SIGN_MASK if stands_alone else _LETTER_MASK) * len(word)


def _relabelled(conversation: Conversation, renamed: dict[str, str]) -> Conversation:
    return conversation.with_references(
        [
            reference.replace(
                entity=renamed.get(reference.entity, reference.entity),
                members=tuple(renamed.get(member, member) for member in reference.members),
            )
            for reference in turn.references
        ]
        for turn in conversation.turns
    )
