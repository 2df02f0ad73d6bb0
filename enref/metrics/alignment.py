"""Two annotations of one text, set side by side: whose entity is whose, and what differs."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from enref.conversation import Conversation, Reference
from enref.metrics.matching import best_matching

#: What identifies a reference: its turn's index, its start and its end.
Place = tuple[int, int, int]
Fault = Literal["missed", "spurious", "type", "property", "entity", "members"]


class Verdict(NamedTuple):
    """One span that either side marks, with each side's reference and what is wrong there."""

    turn: int
    start: int
    end: int
    gold: Reference | None
    predicted: Reference | None
    faults: tuple[Fault, ...]

    @property
    def place(self) -> Place:
        return self.turn, self.start, self.end

    @property
    def right(self) -> bool:
        return not self.faults


def references_by_place(conversation: Conversation) -> dict[Place, Reference]:
    """The references that count: where two share a span, the later one."""
    return {(turn, r.start, r.end): r for turn, r in conversation.references()}


def align_entities(gold: Conversation, predicted: Conversation) -> dict[str, str]:
    """The gold label for each predicted label that has one, chosen to share the most spans."""
    return best_matching(shared_spans(gold, predicted))


def judge(gold: Conversation, predicted: Conversation) -> list[Verdict]:
    """A verdict on every span of either annotation, in reading order. The texts must be equal."""
    golds, guesses = references_by_place(gold), references_by_place(predicted)
    aligned = align_entities(gold, predicted)
    verdicts = []
    for place in sorted(golds.keys() | guesses.keys()):
        wanted, given = golds.get(place), guesses.get(place)
        verdicts.append(Verdict(*place, wanted, given, tuple(faults_of(wanted, given, aligned))))
    return verdicts


def faults_of(
    gold: Reference | None, predicted: Reference | None, aligned: Mapping[str, str]
) -> Iterator[Fault]:
    """What is wrong with one predicted reference, given `align_entities`."""
    if gold is None or predicted is None:
        yield "missed" if gold else "spurious"
        return
    if gold.type != predicted.type:
        yield "type"
    if gold.property_letter != predicted.property_letter:
        yield "property"
    if {aligned.get(member) for member in predicted.members} != set(gold.members):
        yield "members" if gold.plural and predicted.plural else "entity"
    elif not gold.members and aligned.get(predicted.entity) != gold.entity:
        yield "entity"


def shared_spans(gold: Conversation, predicted: Conversation) -> Counter[tuple[str, str]]:
    """How many spans each predicted entity shares with each gold one, the header included."""
    golds, guesses = references_by_place(gold), references_by_place(predicted)
    both = [(guesses[place], golds[place]) for place in sorted(golds.keys() & guesses.keys())]
    header = zip(predicted.participants, gold.participants, strict=False)
    shared = Counter((given.entity, wanted.entity) for given, wanted in header)
    shared.update((given.entity, wanted.entity) for given, wanted in both)
    # A member that no span refers to is known only by the groups that it belongs to.
    gold_named, predicted_named = named_entities(gold), named_entities(predicted)
    shared.update(
        (member, gold_member)
        for given, wanted in both
        for member in given.members
        if member not in predicted_named
        for gold_member in wanted.members
        if gold_member not in gold_named
    )
    return shared


def named_entities(conversation: Conversation) -> set[str]:
    """The labels of the participants and of whatever a span refers to."""
    references = references_by_place(conversation).values()
    return {p.entity for p in conversation.participants} | {r.entity for r in references}
