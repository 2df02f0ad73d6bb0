"""The standard measures of coreference, as the CoNLL reference scorer defines them."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from math import comb

from enref.metrics.counts import Counts, Tally
from enref.metrics.matching import best_matching

Clusters = Iterable[Iterable[Hashable]]


def count_clusters(gold: Clusters, predicted: Clusters) -> Counts:
    """MUC, B³, CEAF-e, CEAF-m, BLANC and LEA for one document's clusters of mentions.

    Singletons are kept. A mention that is given twice stays where it came first.
    """
    gold_cluster, predicted_cluster = _cluster_numbers(gold), _cluster_numbers(predicted)
    gold_sizes, predicted_sizes = (
        Counter(gold_cluster.values()),
        Counter(predicted_cluster.values()),
    )
    shared = Counter(
        (cluster, predicted_cluster[mention])
        for mention, cluster in gold_cluster.items()
        if mention in predicted_cluster
    )
    cells = [(size, gold_sizes[g], predicted_sizes[p]) for (g, p), size in shared.items()]
    gold_mentions, predicted_mentions = len(gold_cluster), len(predicted_cluster)
    similarity = {
        (g, p): 2 * size / (gold_sizes[g] + predicted_sizes[p]) for (g, p), size in shared.items()
    }
    gold_links, predicted_links = _links(gold_sizes.values()), _links(predicted_sizes.values())
    return Counts(
        muc=Tally.of(
            shared.total() - len(shared),
            gold_mentions - len(gold_sizes),
            predicted_mentions - len(predicted_sizes),
        ),
        b3=Tally(
            sum(size * size / whole for size, whole, _ in cells),
            gold_mentions,
            sum(size * size / whole for size, _, whole in cells),
            predicted_mentions,
        ),
        ceafe=Tally.of(_best_total(similarity), len(gold_sizes), len(predicted_sizes)),
        ceafm=Tally.of(_best_total(shared), gold_mentions, predicted_mentions),
        lea=Tally(
            sum(_lea_credit(size, whole, other) for size, whole, other in cells),
            gold_mentions,
            sum(_lea_credit(size, whole, other) for size, other, whole in cells),
            predicted_mentions,
        ),
        blanc_links=Tally.of(_links(shared.values()), gold_links, predicted_links),
        blanc_non_links=Tally.of(
            _shared_non_links(shared),
            comb(gold_mentions, 2) - gold_links,
            comb(predicted_mentions, 2) - predicted_links,
        ),
    )


def _cluster_numbers(clusters: Clusters) -> dict[Hashable, int]:
    numbers: dict[Hashable, int] = {}
    for number, cluster in enumerate(clusters):
        for mention in cluster:
            numbers.setdefault(mention, number)
    return numbers


def _links(sizes: Iterable[int]) -> int:
    return sum(comb(size, 2) for size in sizes)


def _best_total(weights: Mapping[tuple[int, int], float]) -> float:
    return sum(weights[pair] for pair in best_matching(weights).items())


def _lea_credit(shared: int, size: int, other_size: int) -> float:
    """A cluster's size times the share of its links that one cluster of the other side holds."""
    if size == 1:
        return other_size == 1  # A singleton's one link is to itself.
    return size * comb(shared, 2) / comb(size, 2)


def _shared_non_links(shared: Counter[tuple[int, int]]) -> int:
    """Pairs that both sides keep apart, counted by inclusion and exclusion and never listed."""
    by_gold: Counter[int] = Counter()
    by_predicted: Counter[int] = Counter()
    for (gold, predicted), size in shared.items():
        by_gold[gold] += size
        by_predicted[predicted] += size
    linked = _links(by_gold.values()) + _links(by_predicted.values()) - _links(shared.values())
    return comb(shared.total(), 2) - linked
