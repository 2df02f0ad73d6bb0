"""The Contrack paper's four endpoints: micro F1 over the label bits of each word."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from enref.conversation import Conversation
from enref.metrics.alignment import references_by_place
from enref.metrics.counts import Counts, Tally
from enref.tokens import WordView, word_view

_PROPERTY_BITS = frozenset("fmng")


class _Bits(NamedTuple):
    new: set[Hashable]
    id: set[Hashable]
    properties: set[Hashable]
    membership: set[Hashable]


_NO_BITS = _Bits(set(), set(), set(), set())


def count_endpoints(gold: Conversation, predicted: Conversation) -> Counts:
    views = [word_view(turn.text) for turn in gold.turns]
    predicted_bits = _bits_by_word(predicted, views)
    sums = [[0, 0, 0] for _ in _Bits._fields]
    for word, wanted in _bits_by_word(gold, views).items():
        given = predicted_bits.get(word, _NO_BITS)
        if ("property", "g") not in wanted.properties:
            wanted, given = wanted._replace(membership=set()), given._replace(membership=set())
        for row, gold_bits, given_bits in zip(sums, wanted, given, strict=True):
            row[0] += len(gold_bits & given_bits)
            row[1] += len(gold_bits)
            row[2] += len(given_bits)
    rows = zip(_Bits._fields, sums, strict=True)
    return Counts((f"paper_{name}", Tally.of(*row)) for name, row in rows)


def _bits_by_word(
    conversation: Conversation, views: Sequence[WordView]
) -> dict[tuple[int, int], _Bits]:
    references = references_by_place(conversation)
    labels = [p.entity for p in conversation.participants]
    seen = set(labels)
    labels += (reference.entity for reference in references.values())
    serial = {label: number for number, label in enumerate(dict.fromkeys(labels))}
    bits = {}
    for (turn, start, end), reference in references.items():
        is_new = reference.entity not in seen
        seen.add(reference.entity)
        properties: set[Hashable] = {("type", reference.type)}
        if reference.property_letter in _PROPERTY_BITS:
            properties.add(("property", reference.property_letter))
        members: set[Hashable] = {serial[m] for m in reference.members if m in serial}
        first, last = views[turn].word_range(start, end) or (0, -1)
        for word in range(first, last + 1):
            new: set[Hashable] = {"begins" if word == first else "inside"} if is_new else set()
            bits[turn, word] = _Bits(new, {serial[reference.entity]}, properties, members)
    return bits
