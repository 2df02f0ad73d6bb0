"""Hiding words in a conversation without moving any offset.

Each character of a hidden word is masked by one character, so `kim@example.org` becomes
`xxx@xxxxxxx.xxx`. Every span that was ever stored for the text stays right: those of references,
of reviewers' comments, and of a draft that is still open in somebody's browser.
"""

from itertools import count

from enref.conversation import Conversation, Span
from enref.errors import EnrefError
from enref.tokens import word_view, words_of

_LETTER_MASK = "x"
#: Emoji and Chinese characters are words without spaces between them, and so is this mask.
_SIGN_MASK = "✖"


def redact(conversation: Conversation, turn: int, span: Span) -> Conversation:
    """Mask the words that a span touches, and rename entities whose labels would betray them."""
    if not 0 <= turn < len(conversation.turns):
        raise EnrefError(f"This conversation has no message {turn + 1}.")
    turns = list(conversation.turns)
    text = turns[turn].text
    # A source file's own columns, such as the lemma, would repeat the words.
    turns[turn] = turns[turn].replace(text=mask(text, span), source=None)
    hidden = set(words_of(text.casefold()))
    for kept in turns:
        hidden.difference_update(words_of(kept.text.casefold()))
    return _without_labels_from(hidden, conversation.replace(turns=tuple(turns)))


def mask(text: str, span: Span) -> str:
    """The text, as long as before, with every word that the span touches masked."""
    view = word_view(text)
    touched = view.word_range(*span) if 0 <= span[0] < span[1] <= len(text) else None
    if touched is None:
        raise EnrefError("Choose at least one word to redact.")
    characters = list(text)
    for index in range(touched[0], touched[1] + 1):
        word = view.words[index]
        stands_alone = len(words_of(word + _LETTER_MASK)) > 1
        sign = _SIGN_MASK if stands_alone else _LETTER_MASK
        characters[view.starts[index] : view.ends[index]] = sign * len(word)
    return "".join(characters)


def is_redacted(text: str) -> bool:
    """Whether nothing but masks and punctuation is left."""
    return not "".join(words_of(text)).strip(_LETTER_MASK + _SIGN_MASK)


def _without_labels_from(hidden: set[str], conversation: Conversation) -> Conversation:
    labels = dict.fromkeys(
        label for _, r in conversation.references() for label in (r.entity, *r.members)
    )
    participants = {participant.entity for participant in conversation.participants}
    unused = (label for n in count(1) if (label := f"redacted{n}") not in labels)
    renamed = {
        label: next(unused)
        for label in labels
        if label not in participants and not hidden.isdisjoint(words_of(label.casefold()))
    }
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
