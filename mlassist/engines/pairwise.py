"""The easy-first talk's baseline: classify each pair of mentions, then take the transitive closure.

It shares its mention finder and its local features with `easy_first`, so only the method differs.
"""

from collections.abc import Sequence

from enref.conversation import Conversation
from mlassist.engines.easy_first import load, saved
from mlassist.engines.easy_first.classifier import PairClassifier
from mlassist.engines.easy_first.learning import fit
from mlassist.engines.saved import SavedModel
from mlassist.engines.training import ProgressCallback, TrainingOptions

__all__ = ["load", "train"]


def train(
    conversations: Sequence[Conversation], options: TrainingOptions, progress: ProgressCallback
) -> SavedModel:
    return saved("pairwise", fit(PairClassifier(), "closure", conversations, options, progress))
