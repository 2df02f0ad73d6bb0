"""How an early error spreads: the Contrack paper's table 2 and figure 6."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from enref.conversation import Conversation
from enref.metrics import align_entities

_TURNS = 10
_WORDS = 12


@dataclass(frozen=True)
class Accuracy:
    """Of some gold references, the share in per cent that each test holds for."""

    references: int
    #: The span was found.
    detected: float
    #: It has its entity's serial number, with teacher forcing and without.
    forced: float
    free: float
    #: Without forcing, its entity is right once entities are aligned, so that a missed
    #: entity does not shift every later number.
    aligned: float


@dataclass(frozen=True)
class Propagation:
    overall: Accuracy
    by_turn: dict[str, Accuracy]
    by_word: dict[str, Accuracy]


Outcome = tuple[bool, bool, bool, bool]


def measure_propagation(
    gold: Sequence[Conversation], forced: Sequence[Conversation], free: Sequence[Conversation]
) -> Propagation:
    by_turn: dict[int, list[Outcome]] = defaultdict(list)
    by_word: dict[str, list[Outcome]] = defaultdict(list)
    for versions in zip(gold, forced, free, strict=True):
        for turn, words, outcome in _outcomes(*versions):
            by_turn[min(turn, _TURNS)].append(outcome)
            by_word[words].append(outcome)
    frequent = Counter({word: len(own) for word, own in by_word.items()}).most_common(_WORDS)
    return Propagation(
        _accuracy(list(chain(*by_turn.values()))),
        {f"{turn}{'+' * (turn == _TURNS)}": _accuracy(by_turn[turn]) for turn in sorted(by_turn)},
        {word: _accuracy(by_word[word]) for word, _ in frequent},
    )


def _outcomes(
    gold: Conversation, forced: Conversation, free: Conversation
) -> Iterator[tuple[int, str, Outcome]]:
    aligned = align_entities(gold, free)
    serials = {participant.entity: number for number, participant in enumerate(gold.participants)}
    free_serials = dict(serials)
    for index, turn in enumerate(gold.turns):
        # A forced turn starts from the gold numbers, and counts on from there.
        forced_ids = _numbered(forced, index, dict(serials))
        free_ids, gold_ids = _numbered(free, index, free_serials), _numbered(gold, index, serials)
        free_labels = {r.span: r.entity for r in free.turns[index].references}
        for span, reference in {r.span: r for r in turn.references}.items():
            outcome = (
                span in free_ids,
                forced_ids.get(span) == gold_ids[span],
                free_ids.get(span) == gold_ids[span],
                span in free_labels and aligned.get(free_labels[span]) == reference.entity,
            )
            yield index, turn.text[slice(*span)].casefold(), outcome


def _numbered(
    conversation: Conversation, turn: int, serials: dict[str, int]
) -> dict[tuple[int, int], int]:
    """Each span's serial number. New entities are added to `serials`."""
    references = conversation.turns[turn].references
    return {r.span: serials.setdefault(r.entity, len(serials)) for r in references}


def _accuracy(outcomes: Sequence[Outcome]) -> Accuracy:
    shares = (100 * sum(column) / len(outcomes) for column in zip(*outcomes, strict=True))
    return Accuracy(len(outcomes), *shares)
