"""Which words of a turn may refer to someone or somewhere."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from enref.conversation import Gender, Participant
from enref.languages import ENGLISH, Pronoun
from enref.name_lookalikes import MONTHS
from enref.names import fold, is_lookalike, name_gender
from enref.tokens import word_view, words_of
from mlassist.engines.sieve import vocabulary as known


class Kind(Enum):
    ME = auto()
    YOU = auto()
    WE = auto()
    HE_OR_SHE = auto()
    THEY = auto()
    NAME = auto()
    PERSON_NOUN = auto()
    SOMEONE = auto()
    GROUP_NOUN = auto()
    PLACE = auto()
    PLACES = auto()
    THERE = auto()


@dataclass
class Mention:
    turn: int
    start: int
    end: int
    kind: Kind
    #: The words, folded to one spelling.
    key: str
    gender: Gender
    #: The folded word before it.
    after: str
    #: The mention just before it, as in "my mom", "aunt Sue", or across the "and" of "Sue and Al".
    follows: "Mention | None" = None


class MentionFinder:
    """Reads one conversation. A word that was once clearly a name or a place stays one."""

    def __init__(self, participants: Sequence[Participant]) -> None:
        self._names = {first_name(participant) for participant in participants}
        self._places: set[str] = set()

    def find(self, turn: int, text: str) -> Iterator[Mention]:
        view = word_view(text)
        keys = [fold(word) for word in view.words]
        punctuated = any(mark in text for mark in ".?!")
        previous, previous_last, index = None, -2, 0
        while index < len(keys):
            gap = text[view.ends[index - 1] : view.starts[index]] if index else "."
            window = _Window(view.words, keys, index, punctuated and not gap.strip(" ,"))
            joined = previous_last == index - 1 - (window.key(-1) == "and")
            last = index + (_is_two_word_place(window) and window.key(0) not in self._names)
            kind = Kind.PLACE if last > index else self._kind(window, previous if joined else None)
            if kind:
                key = " ".join(keys[index : last + 1])
                span = view.text_span(index, last)
                mention = Mention(turn, *span, kind, key, _gender(kind, key), window.key(-1))
                mention.follows = previous if joined else None
                yield mention
                previous, previous_last = mention, last
            index = last + 1

    def _kind(self, window: "_Window", follows: Mention | None) -> Kind | None:
        key = window.key(0)
        if key in ENGLISH.pronouns:
            return None if key in ("im", "ive") else _pronoun_kind(ENGLISH.pronouns[key])
        if window.key(1) == "t" or (key in known.VERB_NAMES and window.key(1) in known.SUBJECTS):
            return None
        if key in self._names and (window.is_capitalised(0) or key not in known.VERB_NAMES):
            return Kind.NAME
        if kind := _noun_kind(window):
            return kind
        if key in known.place_names() and _names_a_place(window):
            return Kind.PLACE
        if _is_name(window, follows):
            self._names.add(key)
            return Kind.NAME
        if key in self._places or _is_unlisted_place(window):
            self._places.add(key)
            return Kind.PLACE
        if window.key(-1) == "the" and _is_proper(window) and key.endswith("s"):
            return Kind.GROUP_NOUN
        return None


def first_name(participant: Participant) -> str:
    return fold(next(iter(words_of(participant.name)), ""))


@dataclass(frozen=True)
class _Window:
    """A word with its neighbours, which are named by their distance from it."""

    words: list[str]
    keys: list[str]
    index: int
    #: True only where punctuation shows that no sentence starts here, so a capital means a name.
    is_mid_sentence: bool

    def key(self, offset: int) -> str:
        return self.keys[self.index + offset] if self._has(offset) else ""

    def is_capitalised(self, offset: int) -> bool:
        return self._has(offset) and self.words[self.index + offset][0].isupper()

    def has_ahead(self, keys: frozenset[str]) -> bool:
        return not keys.isdisjoint(self.keys[self.index : self.index + 6])

    def _has(self, offset: int) -> bool:
        return 0 <= self.index + offset < len(self.keys)


def _pronoun_kind(pronoun: Pronoun) -> Kind:
    if pronoun.person == 1:
        return Kind.WE if pronoun.plural else Kind.ME
    if pronoun.person == 2:
        return Kind.YOU
    return Kind.THEY if pronoun.plural else Kind.HE_OR_SHE


def _noun_kind(window: _Window) -> Kind | None:
    key = window.key(0)
    if key in known.PERSON_NOUNS:
        return Kind.PERSON_NOUN
    if key in known.INDEFINITES:
        return Kind.SOMEONE
    if key in known.GROUP_NOUNS:
        return Kind.GROUP_NOUN
    if key in known.PLURAL_PLACE_NOUNS:
        return Kind.PLACES
    if key in known.PLACE_NOUNS:
        return Kind.PLACE
    if key in known.LOOSE_PLACE_NOUNS and window.key(-2) in known.PLACE_PREPOSITIONS:
        return Kind.PLACE if window.key(-1) in known.DETERMINERS else None
    if key == "it" and window.key(1) in ("s", "is") and window.has_ahead(known.PLACE_NOUNS):
        return Kind.THERE
    if key == "there" and window.index and not window.is_capitalised(0):
        exists = window.key(1) in known.BEING or window.key(-1) in known.NOT_BEFORE_A_PLACE
        return None if exists else Kind.THERE
    return None


def _is_two_word_place(window: _Window) -> bool:
    return (
        window.key(0) in known.PLACE_PREFIXES
        and window.is_capitalised(0)
        and window.is_capitalised(1)
        and (window.key(1) in known.place_names() or not is_lookalike(window.key(1)))
    )


def _names_a_place(window: _Window) -> bool:
    """Paris is a place after "in", and a person otherwise. Texas is always a place."""
    return window.key(-1) in ("in", "at", "visit") or window.key(0) not in known.english_names()


def _is_unlisted_place(window: _Window) -> bool:
    """As in "a train from Porto". With a second capital, the name's end is too hard to tell."""
    stands_alone = not window.is_capitalised(1) or window.key(1) in ENGLISH.stop_words
    return window.key(-1) in known.BEFORE_PLACE_NAMES and _is_proper(window) and stands_alone


def _is_name(window: _Window, follows: Mention | None) -> bool:
    key = window.key(0)
    if key in known.RARELY_NAMES or window.key(-1) == "the":
        return False
    listed = name_gender(key) is not None
    if listed and not is_lookalike(key):
        return window.is_capitalised(0) or len(key) > 3
    beside_a_name = (
        (follows is not None and follows.kind is Kind.NAME and window.key(-1) == "and")
        or (window.key(1) == "and" and window.is_capitalised(2) and name_gender(window.key(2)))
        or window.key(-1) in known.BEFORE_NAMES
    )
    if key in known.english_names():
        likely = beside_a_name or window.is_mid_sentence or key not in known.VERB_NAMES
        is_date = key in MONTHS and not beside_a_name
        return window.is_capitalised(0) and bool(likely) and not is_date
    after_noun = follows is not None and follows.kind is Kind.PERSON_NOUN
    return _is_proper(window) and bool(beside_a_name or after_noun)


def _is_proper(window: _Window) -> bool:
    word = window.words[window.index]
    return word.istitle() and word.isalpha() and len(word) > 2 and not is_lookalike(word)


def _gender(kind: Kind, key: str) -> Gender:
    if kind is Kind.HE_OR_SHE:
        return ENGLISH.pronouns[key].gender or "unknown"
    if kind is Kind.NAME:
        return name_gender(key) or "unknown"
    return known.PERSON_NOUNS.get(key, "unknown")
