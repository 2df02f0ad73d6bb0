"""What the network is shown at each step: which conversations, and in what disguise."""

import random
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from enref.augmentation import Augmenter
from enref.conversation import Conversation, Turn
from enref.tokens import text_key, word_view, words_of
from mlassist.engines.neural.loss import Example
from mlassist.engines.neural.reading import Vocabulary

_BATCH_WORDS = 1100
_MIN_BATCHES = 24
_EXCERPT_WORDS = 700
_DEVELOPMENT_SHARE = 0.06
_DEVELOPMENT_TEXTS = 200
_RENAMED = 0.5
#: Of the renamed examples, the share whose names are read as if no list held them.
_UNLISTED = 0.7
_HASTY = 0.12
_CONTRACTION = re.compile(r"(?<=[a-z]n)[ '’](?=t\b)|(?<=\bi)[ '’](?=m\b|ve\b)", re.IGNORECASE)
_SHORT_FORMS = {"you": "u", "your": "ur", "are": "r"}
_SHORTENED = re.compile(rf"\b(?:{'|'.join(_SHORT_FORMS)})\b", re.IGNORECASE)


def cut_development(
    conversations: Sequence[Conversation],
) -> tuple[list[Conversation], list[Conversation]]:
    """The conversations to learn from, and those kept back. Copies of a text stay together."""
    keys = [text_key(conversation) for conversation in conversations]
    texts = sorted(set(keys))
    kept_back = set(texts[: min(_DEVELOPMENT_TEXTS, int(len(texts) * _DEVELOPMENT_SHARE))])
    keyed = list(zip(keys, conversations, strict=True))
    return [c for k, c in keyed if k not in kept_back], [c for k, c in keyed if k in kept_back]


def plan_batches(
    conversations: Sequence[Conversation], epochs: int, seed: int
) -> list[list[Conversation]]:
    """Every step's conversations. An epoch shows each text once, under one of its annotations."""
    rng = random.Random(seed)
    annotations: dict[str, list[list[tuple[Conversation, int]]]] = {}
    for conversation in conversations:
        annotations.setdefault(text_key(conversation), []).append(list(_excerpts(conversation)))
    texts = [rng.sample(copies, len(copies)) for copies in annotations.values()]
    words = sum(size for copies in texts for _, size in copies[0])
    budget = min(_BATCH_WORDS, words / _MIN_BATCHES)
    batches: list[list[Conversation]] = []
    room = 0.0
    for epoch in range(epochs):
        excerpts = [excerpt for copies in texts for excerpt in copies[epoch % len(copies)]]
        rng.shuffle(excerpts)
        for excerpt, size in excerpts:
            if room <= 0:
                batches.append([])
                room = budget
            batches[-1].append(excerpt)
            room -= size
    return batches


def _excerpts(conversation: Conversation) -> Iterator[tuple[Conversation, int]]:
    """A long conversation in parts that fit a batch, each with its number of words."""
    start = size = 0
    for end, turn in enumerate(conversation.turns, 1):
        size += sum(word[0].isalnum() for word in words_of(turn.text))
        if size and (size >= _EXCERPT_WORDS or end == len(conversation.turns)):
            yield conversation.replace(turns=conversation.turns[start:end]), size
            start, size = end, 0


def disguise(
    conversation: Conversation, vocabulary: Vocabulary, blind: Vocabulary, rng: random.Random
) -> Example:
    """Often with other names, and now and then as someone in a hurry would type it."""
    if rng.random() < _RENAMED:
        conversation = next(Augmenter(seed=rng.getrandbits(32)).copies(conversation, 1))
        if rng.random() < _UNLISTED:
            vocabulary = blind
    if rng.random() < _HASTY:
        conversation = conversation.replace(turns=tuple(map(in_haste, conversation.turns)))
    return Example(conversation, vocabulary)


def in_haste(turn: Turn) -> Turn:
    """With “im”, “dont” and “u”. A reference to “I” grows to the whole of “im”."""
    edits = sorted(
        [(*match.span(), "") for match in _CONTRACTION.finditer(turn.text)]
        + [(*m.span(), _SHORT_FORMS[m[0].lower()]) for m in _SHORTENED.finditer(turn.text)]
    )
    pieces, shifts, position = [], [0], 0
    for start, end, short in edits:
        pieces += [turn.text[position:start], short]
        shifts.append(shifts[-1] + len(short) - (end - start))
        position = end
    ends = [end for _, end, _ in edits]

    def moved(offset: int) -> int:
        return offset + shifts[bisect_left(ends, offset + 1)]

    text = "".join([*pieces, turn.text[position:]])
    view, references = word_view(text), []
    for reference in turn.references:
        if words := view.word_range(moved(reference.start), moved(reference.end)):
            start, end = view.text_span(*words)
            references.append(reference.replace(start=start, end=end))
    return Turn(turn.speaker, text, tuple(references))
