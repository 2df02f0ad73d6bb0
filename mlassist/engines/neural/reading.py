"""From turns to passages of tokens, each placed in a window of bounded length.

The network sees folded words only: no case, accents, punctuation or emoji. However those are
typed, it answers the same.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from enref.conversation import Participant, Turn
from enref.names import fold
from enref.tokens import WordView, word_view, words_of
from mlassist.engines.neural.name_prior import Leaning

NOBODY = -1
STEM_LETTERS = 3
#: What a word can be: ordinary, or all or the stem of the speaker's or another's name.
ORDINARY, OWN_NAME, OTHER_NAME, OWN_STEM, OTHER_STEM = range(ROLES := 5)
_MAX_WINDOW = 320
_MAX_PIECES = 6


class Word(NamedTuple):
    key: str
    tokens: tuple[int, ...]
    leaning: float


class Vocabulary:
    """Looks each distinct word up once."""

    def __init__(self, tokenizer: Any, leaning: Leaning, positions: int) -> None:
        self._tokenizer = tokenizer.backend_tokenizer
        self._tokenizer.no_padding()
        self._unknown: int = tokenizer.unk_token_id
        self._leaning = leaning
        self.separator: int = tokenizer.sep_token_id
        self.window = min(_MAX_WINDOW, positions)
        self.word = lru_cache(maxsize=50_000)(self._word)

    def _word(self, text: str) -> Word | None:
        """None for an emoji."""
        key = fold(text)
        if not text[0].isalnum():
            return None
        tokens = self._tokenizer.encode(f" {key}", add_special_tokens=False).ids[:_MAX_PIECES]
        return Word(key, tuple(tokens) or (self._unknown,), self._leaning(key))


@dataclass(slots=True)
class Passage:
    """A turn, or one part of a long turn. Its first token is a separator."""

    number: int
    turn: int
    speaker: int
    addressee: int
    #: Flips when the speaker changes, which tells voices apart however many there are.
    voice: int
    view: WordView
    words: list[Word]
    roles: list[int]
    length: int
    position: int = 0
    #: Set where the passage opens a window: the earlier passages that the window repeats first.
    context: "tuple[Passage, ...] | None" = None


class Reader:
    """Reads one conversation a turn at a time. Where a passage goes never depends on later ones."""

    def __init__(self, vocabulary: Vocabulary, participants: Iterable[Participant]) -> None:
        self._vocabulary = vocabulary
        self.participants: list[Participant] = []
        #: For each participant, the words of their name, and the first passage to know of them.
        self.names: list[list[str]] = []
        self.joined: list[int] = []
        self.index_of: dict[str, int] = {}
        self._by_name: dict[str, int] = {}
        self._by_stem: dict[str, int] = {}
        self._window: list[Passage] = []
        self._speaker = self._addressee = NOBODY
        self._voice = self._passages = self.turns = 0
        for participant in participants:
            self._join(participant)

    def read(self, turn: Turn) -> list[Passage]:
        self._pass_word_to(turn.speaker)
        passages = []
        for view, words, length in self._parts(turn.text):
            passage = Passage(
                self._passages,
                self.turns,
                self._speaker,
                self._addressee,
                self._voice,
                view,
                words,
                [self._role(word.key) for word in words],
                length,
            )
            self._place(passage)
            self._passages += 1
            passages.append(passage)
        self.turns += 1
        return passages

    def _join(self, participant: Participant) -> None:
        index = self.index_of[participant.entity] = len(self.participants)
        name = [fold(word) for word in words_of(participant.name)] or [""]
        self.participants.append(participant)
        self.names.append(name)
        self.joined.append(self._passages)
        for word in name:
            if len(word) > 1:
                self._by_name.setdefault(word, index)
        self._by_stem.setdefault(name[0][:STEM_LETTERS], index)

    def _pass_word_to(self, label: str) -> None:
        if label and label not in self.index_of:
            self._join(Participant(label, label))
        speaker = self.index_of.get(label, NOBODY)
        if speaker != self._speaker:
            self._voice ^= 1
            self._addressee, self._speaker = self._speaker, speaker
        if self._addressee == NOBODY and speaker != NOBODY and len(self.participants) > 1:
            self._addressee = int(speaker == 0)

    def _role(self, key: str) -> int:
        if (index := self._by_name.get(key)) is not None:
            return OWN_NAME if index == self._speaker else OTHER_NAME
        if (index := self._by_stem.get(key[:STEM_LETTERS])) is not None:
            return OWN_STEM if index == self._speaker else OTHER_STEM
        return ORDINARY

    def _parts(self, text: str) -> Iterator[tuple[WordView, list[Word], int]]:
        longest = self._vocabulary.window // 2
        view, length = WordView([], [], []), 1
        words: list[Word] = []
        for typed, start, end in zip(*word_view(text), strict=True):
            if (word := self._vocabulary.word(typed)) is None:
                continue
            if length + len(word.tokens) > longest:
                yield view, words, length
                view, words, length = WordView([], [], []), [], 1
            view.words.append(word.key)
            view.starts.append(start)
            view.ends.append(end)
            words.append(word)
            length += len(word.tokens)
        if words:
            yield view, words, length

    def _place(self, passage: Passage) -> None:
        used = sum(earlier.length for earlier in self._window)
        if not self._window or used + passage.length > self._vocabulary.window:
            while used > self._vocabulary.window // 3:
                used -= self._window.pop(0).length
            passage.context = tuple(self._window)
        passage.position = used
        self._window.append(passage)
