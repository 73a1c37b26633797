# drey: compiled
"""A net with one hidden layer. It adds and multiplies in a fixed order, so all machines agree."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

UNIT: Final = 1024
"""The stored integer that stands for a weight of 1. A power of two, so division is exact."""


class Net:
    """`rows` has the hidden units' biases, then their weights for each feature in turn."""

    def __init__(self, rows: list[list[int]], outputs: list[int], bias: int) -> None:
        self.width: i64 = len(outputs)
        self.weights = vec[float]([weight / UNIT for row in rows for weight in row])
        self.outputs = vec[float]([weight / UNIT for weight in outputs])
        self.bias = bias / UNIT

    def begin(self) -> "Reading":
        return Reading(self, self.weights[: self.width], 0)


class Reading:
    """A net that is being told its features, always in the same order. A zero costs nothing."""

    def __init__(self, net: Net, sums: vec[float], told: i64) -> None:
        self._net = net
        self.sums = sums
        self.told: i64 = told

    def copy(self) -> "Reading":
        return Reading(self._net, self.sums[:], self.told)

    def put(self, feature: float) -> None:
        self.told += 1
        if feature != 0.0:
            weights, sums, width = self._net.weights, self.sums, self._net.width
            first = self.told * width
            for unit in range(width):
                sums[unit] += feature * weights[first + unit]

    def flag(self, is_so: bool) -> None:
        self.put(1.0 if is_so else 0.0)

    def share(self, count: i64, most: i64) -> None:
        """A count as a share of `most`, beyond which more makes no difference."""
        self.put(float(max(min(count, most), -most)) / float(most))

    def one_of(self, kind: i64, kinds: i64) -> None:
        """A flag for each kind. Any later kind counts as the last."""
        kind = min(kind, kinds - 1)
        self.skip(kind)
        self.put(1.0)
        self.skip(kinds - kind - 1)

    def skip(self, features: i64) -> None:
        """So many features that are zero."""
        self.told += features

    def output(self) -> float:
        outputs, sums = self._net.outputs, self.sums
        total = self._net.bias
        for unit in range(self._net.width):
            total += max(sums[unit], 0.0) * outputs[unit]
        return total
