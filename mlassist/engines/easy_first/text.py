"""A document as one run of words, each with what the word lists say about it."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from enref.conversation import Conversation, Gender, Participant, Reference
from enref.languages import ENGLISH
from enref.names import fold, is_lookalike, name_gender
from enref.tokens import word_view
from mlassist.engines.sieve.mentions import first_name
from mlassist.engines.sieve.vocabulary import english_names, place_names

_TITLES: dict[str, Gender] = {
    **dict.fromkeys("mr sir lord master king prince duke gentleman captain".split(), "male"),
    **dict.fromkeys("mrs ms miss madam madame queen princess duchess maid".split(), "female"),
}
GENDERED_NOUNS = {**ENGLISH.person_nouns, **_TITLES}


class Word(NamedTuple):
    text: str
    key: str
    #: What the word lists take it for: "name:female", "place", "person:male" and so on.
    category: str
    turn: int
    start: int
    end: int
    #: The punctuation before and after it. A turn's edge counts as "|".
    before: str
    after: str
    sentence: int
    #: Odd inside quotation marks. It goes up at each one.
    quotation: int
    #: The participant whom "I", "you" or a participant's name points to.
    points_to: Participant | None


class Text:
    def __init__(self, conversation: Conversation) -> None:
        self.conversation = conversation
        self.words = list(_words(conversation))
        self._starts = [(word.turn, word.start) for word in self.words]
        self._ends = [(word.turn, word.end) for word in self.words]

    def marked(self) -> dict[tuple[int, int], Reference]:
        """The conversation's references, by their first and last word, in reading order."""
        found = {}
        for turn, reference in self.conversation.references():
            first = bisect_left(self._ends, (turn, reference.start + 1))
            last = bisect_left(self._starts, (turn, reference.end)) - 1
            if first <= last:
                found[first, last] = reference
        return dict(sorted(found.items(), key=lambda item: item[0]))


def _words(conversation: Conversation) -> Iterator[Word]:
    people = {participant.entity: participant for participant in conversation.participants}
    by_name = {first_name(participant): participant for participant in people.values()}
    speaker, listener = [*people.values(), None, None][:2]
    sentence = quotation = 0
    for index, turn in enumerate(conversation.turns):
        if people.get(turn.speaker) is not speaker:
            speaker, listener = people.get(turn.speaker), speaker
        words, starts, ends = word_view(turn.text)
        edges = zip([0, *ends], [*starts, len(turn.text)], strict=True)
        gaps = ["".join(turn.text[end:start].split())[:4] for end, start in edges]
        gaps[0], gaps[-1] = "|" + gaps[0], gaps[-1] + "|"
        for place, word in enumerate(words):
            key, category = _look_up(word)
            gap = gaps[place]
            sentence += gap.strip("|.?!") != gap
            quotation += _quotation_marks(gap)
            points_to = {"me": speaker, "you": listener}.get(category, by_name.get(key))
            yield Word(
                *(word, key, category, index, starts[place], ends[place], gap, gaps[place + 1]),
                *(sentence, quotation, points_to),
            )
        quotation += _quotation_marks(gaps[-1]) if words else 0


def _quotation_marks(gap: str) -> int:
    return sum(map(gap.count, '"“”')) if gap else 0


@lru_cache(maxsize=65536)
def _look_up(word: str) -> tuple[str, str]:
    key = fold(word)
    return key, _category(key)


def _category(key: str) -> str:
    if pronoun := ENGLISH.pronouns.get(key):
        if pronoun.person == 3:
            return {"female": "she", "male": "he"}.get(pronoun.gender or "", "they")
        return "you" if pronoun.person == 2 else "we" if pronoun.plural else "me"
    if key in ("it", "its", "there", "here"):
        return "it"
    if key in GENDERED_NOUNS:
        return f"person:{GENDERED_NOUNS[key]}"
    if key in ENGLISH.group_nouns:
        return "group"
    if key in ENGLISH.place_nouns:
        return "place"
    if key in ENGLISH.stop_words:
        return key
    if gender := name_gender(key):
        doubt = "place" if key in place_names() else "word" if is_lookalike(key) else ""
        return f"{doubt}{'english' * (key in english_names())}name:{gender}"
    return "placename" if key in place_names() else "word" if is_lookalike(key) else "rare"
