"""The talk's training: an early-update structured perceptron, averaged."""

import numpy as np

from mlassist.engines.easy_first.agenda import HALT, Agenda, Join
from mlassist.engines.easy_first.features import LOCAL, Pairs
from mlassist.engines.easy_first.linear import Column, Weights

#: The talk's k: how many updates one wrong action may cause.
_UPDATES = 1


class Perceptron:
    def __init__(self) -> None:
        self._weights = np.zeros(LOCAL.size, np.float32)
        #: Each update times the step that made it, from which the average follows.
        self._timed = np.zeros(LOCAL.size)
        self._steps = 1

    @property
    def weights(self) -> Weights:
        """The average over all steps."""
        return (self._weights - self._timed / self._steps).astype(np.float32)

    def learn(self, pairs: Pairs, entities: Column) -> None:
        """Act until the best action is wrong, update toward the best right one, and go on."""
        agenda = Agenda(pairs, self._weights)
        corefer = entities[:, None] == entities
        while True:
            self._steps += 1
            action = agenda.peek()
            for _ in range(_UPDATES):
                if action and corefer[action]:
                    break
                right = _best_right_action(agenda, corefer)
                if right == action:
                    break
                self._update(agenda, right, +1)
                self._update(agenda, action, -1)
                agenda.score_all()
                action = agenda.peek()
            if not (action and corefer[action]):
                action = _best_right_action(agenda, corefer)
            if action is HALT:
                return
            agenda.perform(action)

    def _update(self, agenda: Agenda, action: Join | None, sign: int) -> None:
        """HALT has no features: it always scores 0."""
        if action:
            codes = agenda.codes(action)
            np.add.at(self._weights, codes, sign)
            np.add.at(self._timed, codes, sign * self._steps)


def _best_right_action(agenda: Agenda, corefer: Column) -> Join | None:
    """HALT is right only once no two clusters share an entity."""
    right = np.where(corefer, agenda.scores, -np.inf)
    if not np.isfinite(right).any():
        return HALT
    return Join(*divmod(int(right.argmax()), len(right)))
