# drey: compiled
"""A net with one hidden layer. It adds and multiplies in a fixed order, so all machines agree."""

from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64, mypyc_attr

UNIT: Final = 1024
"""The stored integer that stands for a weight of 1. A power of two, so division is exact."""
MOST_UNITS: Final = 16

# Compiled, a tuple of fixed size is plain numbers: it needs no memory of its own, and no check of
# its bounds. A narrower net is filled up with units whose weights are all zero.
Four = tuple[float, float, float, float]
Units = tuple[Four, Four, Four, Four]


@mypyc_attr(acyclic=True)
class Reading:
    """Whatever is being told some features, always in the same order. A zero costs nothing."""

    def __init__(self) -> None:
        self.told: i64 = 0

    def take(self, feature: float) -> None:
        """The last that was told, which is not zero."""
        raise NotImplementedError

    def keep(self) -> None:
        """What was told so far holds for each of the moves that are still to be described."""
        raise NotImplementedError

    def close(self) -> None:
        """Ends one move's features, and goes back to those that were kept."""
        raise NotImplementedError

    def put(self, feature: float) -> None:
        self.told += 1
        if feature != 0.0:
            self.take(feature)

    def flag(self, is_so: bool) -> None:
        self.told += 1
        if is_so:
            self.take(1.0)

    def share(self, count: i64, most: i64) -> None:
        """A count as a share of `most`, beyond which more makes no difference."""
        self.told += 1
        if count != 0:
            self.take(float(max(min(count, most), -most)) / float(most))

    def one_of(self, kind: i64, kinds: i64) -> None:
        """A flag for each kind. Any later kind counts as the last."""
        last = self.told + kinds
        self.told += min(kind + 1, kinds)
        self.take(1.0)
        self.told = last

    def skip(self, features: i64) -> None:
        """So many features that are zero."""
        self.told += features


class _Row:
    """A weight for each hidden unit."""

    def __init__(self, stored: list[int]) -> None:
        if len(stored) > MOST_UNITS:
            raise ValueError(f"a net has at most {MOST_UNITS} hidden units, not {len(stored)}")
        weights = [weight / UNIT for weight in stored] + [0.0] * (MOST_UNITS - len(stored))
        fours = [_four(weights[first:]) for first in range(0, MOST_UNITS, 4)]
        self.weights: Units = fours[0], fours[1], fours[2], fours[3]


class Net:
    """`rows` has the hidden units' biases, then their weights for each feature in turn."""

    def __init__(self, rows: list[list[int]], outputs: list[int], bias: int) -> None:
        self.rows = vec[_Row]([_Row(row) for row in rows])
        self.outputs = _Row(outputs).weights
        self.bias = bias / UNIT


@mypyc_attr(acyclic=True, free_list_len=1)
class Sums(Reading):
    """What has reached each hidden unit of a net so far, and its output for each closed move."""

    def __init__(self, net: Net, moves: i64) -> None:
        super().__init__()
        self.outputs = vec[float](capacity=moves)
        self._net = net
        self._sums = net.rows[0].weights
        self._kept = self._sums
        self._kept_told: i64 = 0

    def take(self, feature: float) -> None:
        weights = self._net.rows[self.told].weights
        sums = self._sums
        self._sums = (
            _added(sums[0], feature, weights[0]),
            _added(sums[1], feature, weights[1]),
            _added(sums[2], feature, weights[2]),
            _added(sums[3], feature, weights[3]),
        )

    def keep(self) -> None:
        self._kept = self._sums
        self._kept_told = self.told

    def close(self) -> None:
        self.outputs = append(self.outputs, self.output())
        self._sums = self._kept
        self.told = self._kept_told

    def output(self) -> float:
        outputs, sums = self._net.outputs, self._sums
        total = _fired(self._net.bias, sums[0], outputs[0])
        total = _fired(total, sums[1], outputs[1])
        total = _fired(total, sums[2], outputs[2])
        return _fired(total, sums[3], outputs[3])


def _four(numbers: list[float]) -> Four:
    return numbers[0], numbers[1], numbers[2], numbers[3]


def _added(sums: Four, feature: float, weights: Four) -> Four:
    return (
        sums[0] + feature * weights[0],
        sums[1] + feature * weights[1],
        sums[2] + feature * weights[2],
        sums[3] + feature * weights[3],
    )


def _fired(total: float, sums: Four, outputs: Four) -> float:
    """The total with what four more units give."""
    total += _rectified(sums[0]) * outputs[0]
    total += _rectified(sums[1]) * outputs[1]
    total += _rectified(sums[2]) * outputs[2]
    return total + _rectified(sums[3]) * outputs[3]


def _rectified(number: float) -> float:
    """Exactly `max(number, 0.0)`, without a branch that the processor could not foresee."""
    return 0.5 * (number + abs(number))
