"""From the heads' own probabilities to the chance that a reference is wholly right."""

from collections.abc import Sequence
from dataclasses import dataclass

import msgspec
import numpy as np
from numpy.typing import NDArray

#: Until it is fitted, the confidence is the product of the heads' probabilities.
UNFITTED = (1.0, *(0.0,) * 8)
_PULL_TO_UNFITTED = 2.0
_SUREST = 1 - 1e-4


class Tuning(msgspec.Struct, frozen=True):
    """What is set on the development split, after training."""

    #: The least probability at which a span is suggested.
    span_threshold: float = 0.5
    calibration: tuple[float, ...] = UNFITTED


@dataclass(slots=True)
class Certainty:
    span: float
    type: float
    letter: float
    is_group: bool
    link: float = 1.0
    members: float = 1.0
    is_participant: bool = False


def _features(certainties: Sequence[Certainty]) -> NDArray[np.float64]:
    rows = np.array(
        [
            (c.span, c.type * c.letter, c.link, c.members, c.is_group, c.is_participant, 1)
            for c in certainties
        ]
    )
    parts, flags = rows[:, :4], rows[:, 4:]
    sure = np.column_stack([parts.prod(1), parts]).clip(1 - _SUREST, _SUREST)
    odds = np.log(sure / (1 - sure))
    return np.column_stack([odds, flags, odds[:, 0] * flags[:, 0]])


def confidences(certainties: Sequence[Certainty], weights: Sequence[float]) -> list[float]:
    odds = np.exp(_features(certainties) @ np.array(weights))
    return list((odds / (1 + odds)).round(3).tolist())


def calibrate(certainties: Sequence[Certainty], right: Sequence[bool]) -> tuple[float, ...]:
    """A logistic regression, which a few examples move only a little from `UNFITTED`."""
    from scipy.optimize import minimize
    from scipy.special import expit

    features, truth = _features(certainties), np.array(right)

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        odds, moved = features @ weights, weights - UNFITTED
        value = (np.logaddexp(0, odds) - truth * odds).sum() + _PULL_TO_UNFITTED * moved @ moved
        return value, (expit(odds) - truth) @ features + 2 * _PULL_TO_UNFITTED * moved

    return tuple(minimize(loss, UNFITTED, jac=True).x.round(4).tolist())
