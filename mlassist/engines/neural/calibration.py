"""From the heads' own probabilities to the chance that a reference is wholly right."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

_PULL_TO_START = 1.0
_SUREST = 1 - 1e-4


class Tuning(msgspec.Struct, frozen=True):
    """Two logistic regressions that are fitted on the development split, after training.

    Until then each passes on its first feature, which is the network's own log odds.
    """

    second_look: tuple[float, ...] = (1.0,) + (0.0,) * 9
    confidence: tuple[float, ...] = (1.0,) + (0.0,) * 8


@dataclass(slots=True)
class Certainty:
    span: float
    type: float
    letter: float
    is_group: bool
    link: float = 1.0
    members: float = 1.0
    is_participant: bool = False


def log_odds(probabilities: NDArray[Any]) -> NDArray[np.float64]:
    sure = probabilities.astype(np.float64).clip(1 - _SUREST, _SUREST)
    return np.asarray(np.log(sure / (1 - sure)))


def certainty_features(certainties: Sequence[Certainty]) -> NDArray[np.float64]:
    rows = np.array(
        [
            (c.span, c.type * c.letter, c.link, c.members, c.is_group, c.is_participant, 1)
            for c in certainties
        ]
    )
    parts, flags = rows[:, :4], rows[:, 4:]
    odds = log_odds(np.column_stack([parts.prod(1), parts]))
    return np.column_stack([odds, flags, odds[:, 0] * flags[:, 0]])


def confidences(certainties: Sequence[Certainty], weights: Sequence[float]) -> list[float]:
    odds = np.exp(certainty_features(certainties) @ np.array(weights))
    return list((odds / (1 + odds)).round(3).tolist())


def regress(
    features: NDArray[np.float64], outcomes: Sequence[bool], start: Sequence[float]
) -> tuple[float, ...]:
    """Logistic regression, which a few examples move only a little from `start`."""
    from scipy.optimize import minimize
    from scipy.special import expit

    truth = np.array(outcomes)

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        odds, moved = features @ weights, weights - start
        value = (np.logaddexp(0, odds) - truth * odds).sum() + _PULL_TO_START * moved @ moved
        return value, (expit(odds) - truth) @ features + 2 * _PULL_TO_START * moved

    return tuple(minimize(loss, start, jac=True).x.round(4).tolist())
