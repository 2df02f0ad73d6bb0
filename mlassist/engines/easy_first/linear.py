"""Linear models over hashed features, computed for many items at once."""

import zlib
from collections.abc import Mapping
from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import NDArray

Column = NDArray[Any]
#: A row for each template and a column for each item. The values are places in a weight table.
Codes = NDArray[np.uint32]
Weights = NDArray[np.float32]

_BATCH = 2000
#: An item that is already this nearly right is not worth a gradient.
_NEGLIGIBLE = 0.002


def symbol(text: str) -> int:
    """A number that stands for a word in a column, the same in every process."""
    return zlib.crc32(text.encode(errors="replace"))


class Templates:
    """Features written as `a+b`: one weight for each combination of values in those columns."""

    def __init__(self, text: str, bits: int) -> None:
        self.names = [tuple(template.split("+")) for template in text.split()]
        self.size, self._shift = 2**bits, 32 - bits
        self._columns = sorted({column for name in self.names for column in name})
        shape = max(map(len, self.names)), len(self.names)
        self._rows, self._factors = np.zeros(shape, int), np.zeros((*shape, 1), np.uint32)
        for index, name in enumerate(self.names):
            for place, column in enumerate(name):
                self._rows[place, index] = self._columns.index(column)
                self._factors[place, index] = _odd_number(*name, column)
        self._salts = np.array([[_odd_number(*name)] for name in self.names], np.uint32)

    def codes(self, columns: Mapping[str, Column]) -> Codes:
        table = np.array([columns[name] for name in self._columns], np.uint32)
        total = self._salts
        for rows, factors in zip(self._rows, self._factors, strict=True):
            total = total + table[rows] * factors
        return total >> np.uint32(self._shift)


def _odd_number(*parts: str) -> int:
    return int.from_bytes(blake2b("+".join(parts).encode(), digest_size=4).digest()) | 1


def scores(weights: Weights, codes: Codes) -> NDArray[np.float32]:
    total: NDArray[np.float32] = weights.take(codes, axis=0).sum(0)
    return total


class Logistic:
    """Logistic regression by AdaGrad. A table with several columns learns each one apart."""

    def __init__(self, *shape: int, rate: float) -> None:
        self.weights: Weights = np.zeros(shape, np.float32)
        self._squares, self._gradient = np.ones_like(self.weights), np.zeros_like(self.weights)
        self._rate = rate

    def learn(self, codes: Codes, labels: NDArray[np.bool_]) -> None:
        for start in range(0, len(labels), _BATCH):
            self._step(codes[:, start : start + _BATCH], labels[start : start + _BATCH])

    def _step(self, codes: Codes, labels: NDArray[np.bool_]) -> None:
        errors = (1 + np.tanh(scores(self.weights, codes) / 2)) / 2 - labels
        wrong = np.abs(errors).reshape(len(errors), -1).max(1) > _NEGLIGIBLE
        places = codes[:, wrong].ravel().astype(np.intp)
        np.add.at(self._gradient, places, np.concatenate([errors[wrong]] * len(codes)))
        gradient = self._gradient[places]
        self._squares[places] += gradient**2
        self.weights[places] -= self._rate * gradient / np.sqrt(self._squares[places])
        self._gradient[places] = 0
