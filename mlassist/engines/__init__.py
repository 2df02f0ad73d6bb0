"""The tracking models. Nothing here imports Django, and torch is imported only on first use."""

from mlassist.engines.registry import BUILT_IN, KINDS, load_tracker, train
from mlassist.engines.training import Progress, TrainingOptions

__all__ = ["BUILT_IN", "KINDS", "Progress", "TrainingOptions", "load_tracker", "train"]
