"""Stoyanov and Eisner's easy-first coreference: the surest join first, until HALT is the best."""

from collections.abc import Sequence

from enref.conversation import Conversation
from mlassist.engines.easy_first.classifier import PairClassifier
from mlassist.engines.easy_first.finder import Finder
from mlassist.engines.easy_first.learning import fit
from mlassist.engines.easy_first.perceptron import Perceptron
from mlassist.engines.easy_first.resolver import Resolver
from mlassist.engines.saved import SavedModel
from mlassist.engines.training import ProgressCallback, TrainingOptions


def train(
    conversations: Sequence[Conversation], options: TrainingOptions, progress: ProgressCallback
) -> SavedModel:
    learner = PairClassifier() if options.pairwise_weights else Perceptron()
    return saved("easy-first", fit(learner, "easy-first", conversations, options, progress))


def saved(kind: str, resolver: Resolver) -> SavedModel:
    finder = resolver.finder
    config = {"labels": finder.labels, "longest": finder.longest, "nests": finder.nests}
    weights = {
        "spans": finder.span_weights,
        "labels": finder.label_weights,
        "links": resolver.link_weights,
        "members": resolver.member_weights,
    }
    return SavedModel(kind, config | {"search": resolver.search, "halts": resolver.halts}, weights)


def load(model: SavedModel, encoder: str | None) -> Resolver:
    config, weights = model.config, model.weights
    labels = [(entity_type, letter) for entity_type, letter in config["labels"]]
    finder = Finder(labels, config["longest"], config["nests"], weights["spans"], weights["labels"])
    halts = tuple(config["halts"])
    return Resolver(finder, config["search"], weights["links"], weights["members"], halts)
