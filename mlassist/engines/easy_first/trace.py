"""A document's joins in the order made, each with the features that decided it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from enref.conversation import Conversation
from mlassist.engines.easy_first.agenda import Agenda, Join
from mlassist.engines.easy_first.features import GLOBAL, LOCAL
from mlassist.engines.easy_first.mentions import Mention
from mlassist.engines.easy_first.resolver import Resolver
from mlassist.engines.easy_first.text import Text


class Reason(NamedTuple):
    weight: float
    #: The feature's columns with their values, such as `a_kind=name b_kind=he`.
    feature: str
    is_global: bool


class TracedJoin(NamedTuple):
    score: float
    #: The best pair of mentions, and the sizes of the two clusters that it brings together.
    earlier: Mention
    later: Mention
    sizes: tuple[int, int]
    #: Every feature, the weightiest first. Their weights add up to the score.
    reasons: list[Reason]


def trace(
    resolver: Resolver, conversation: Conversation, *, gold_mentions: bool = False
) -> Iterator[TracedJoin]:
    for pairs in resolver.pairs_of(Text(conversation), gold_mentions):
        agenda = Agenda(pairs, resolver.link_weights, resolver.halts[gold_mentions])
        vocabulary = pairs.vocabulary()
        for join in agenda.run():
            a, b = (int(side[agenda.best_pair(join)]) for side in (pairs.a, pairs.b))
            first, second = (int((agenda.owners == agenda.owners[m]).sum()) for m in (a, b))
            weights = resolver.link_weights[agenda.codes(join)].tolist()
            described = zip(weights, _features(agenda, join, vocabulary), strict=True)
            reasons = [Reason(weight, *feature) for weight, feature in described]
            reasons.sort(key=lambda reason: -abs(reason.weight))
            score = float(agenda.scores[join])
            yield TracedJoin(score, pairs.mentions[a], pairs.mentions[b], (first, second), reasons)


def _features(agenda: Agenda, join: Join, vocabulary: dict[int, str]) -> Iterator[tuple[str, bool]]:
    pairs, best = agenda.pairs, [agenda.best_pair(join)]
    local = pairs.columns(pairs.a[best], pairs.b[best])
    whole = agenda.columns(np.array([join.first]), np.array([join.second]))
    for templates, columns in (LOCAL, local), (GLOBAL, whole):
        values = {
            name: vocabulary[column.item()] or "none"
            if column.dtype == np.uint32
            else column.item()
            for name, column in columns.items()
        }
        for names in templates.names:
            yield " ".join(f"{name}={values[name]}" for name in names), templates is GLOBAL
