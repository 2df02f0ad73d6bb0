"""Setting the span threshold and the calibration, on conversations that training never saw."""

from collections.abc import Sequence

from enref.conversation import Conversation
from enref.metrics import count_verdicts, judge
from mlassist.engines.neural.calibration import Tuning, calibrate
from mlassist.engines.neural.network import Network
from mlassist.engines.neural.tracking import NeuralTracker

THRESHOLDS = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8)
#: Fewer would move the settings by chance alone.
MIN_REFERENCES = 150


def tune(network: Network, tuning: Tuning, development: Sequence[Conversation]) -> Tuning:
    """The threshold with the best `exact`, and a calibration for it."""
    if sum(conversation.reference_count for conversation in development) < MIN_REFERENCES:
        return tuning
    trials = [_trial(network, threshold, development) for threshold in THRESHOLDS]
    return max(trials, key=lambda trial: trial[0])[1]


def _trial(
    network: Network, threshold: float, development: Sequence[Conversation]
) -> tuple[float, Tuning]:
    tracker = NeuralTracker(network, Tuning(threshold))
    verdicts, certainties, right = [], [], []
    for gold, decisions in tracker.decide_all(development):
        predicted = tracker.annotated(gold, decisions)
        verdicts += (own := judge(gold, predicted))
        is_right = {verdict.place: verdict.right for verdict in own}
        certainties += [decision.certainty for decision in decisions]
        right += [is_right[turn, *reference.span] for turn, reference in predicted.references()]
    tuning = Tuning(threshold, calibrate(certainties, right)) if right else tracker.tuning
    return count_verdicts(verdicts).scores()["exact"], tuning
