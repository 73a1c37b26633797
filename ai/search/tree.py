# drey: compiled
"""The statistics of one search, in flat arrays that are sized once."""

from math import sqrt
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

ROOT: Final = 0
MISSING: Final = 0
"""What `find` gives for a move that was never tried. The root is nobody's child."""

# Factors and masks are small enough that no product overflows, which only compiled code wraps.
_HASH_MASK: Final = 0x3FFFFFFF
_HASH_FACTOR: Final = 0x9E3779B1


def mixed(key: i64, value: i64) -> i64:
    """A 30-bit hash of such a hash and any other number."""
    product: i64 = ((key ^ value ^ (value >> 30)) & _HASH_MASK) * _HASH_FACTOR
    return (product ^ (product >> 29)) & _HASH_MASK


class Tree:
    """A node is a move, made by one seat with one outlook after its parent's move."""

    def __init__(self, capacity: i64) -> None:
        numbers = vec[i64]([0] * (capacity + 1))
        fractions = vec[float]([0.0] * (capacity + 1))
        self.size: i64 = 1
        self.parent = numbers
        self.seat = numbers[:]
        self.outlook = numbers[:]
        self.move = numbers[:]
        self.visits = numbers[:]
        # How often the move could have been chosen, which varies from world to world.
        self.available = numbers[:]
        self.prior = fractions
        self.mean = fractions[:]
        # 1 / sqrt(visits), kept because a node is weighed far more often than it is visited.
        self.doubt = fractions[:]
        # Children are hashed, not listed: chance can give one node thousands of outlooks.
        slots: i64 = 16
        while slots < 2 * capacity:
            slots *= 2
        self._slots = vec[i64]([MISSING] * slots)
        self._last_slot: i64 = slots - 1

    def find(self, parent: i64, seat: i64, outlook: i64, move: i64) -> i64:
        return self._slots[self._slot_of(parent, seat, outlook, move)]

    def add(self, parent: i64, seat: i64, outlook: i64, move: i64, prior: float) -> i64:
        node = self.size
        self.size += 1
        self._slots[self._slot_of(parent, seat, outlook, move)] = node
        self.parent[node] = parent
        self.seat[node] = seat
        self.outlook[node] = outlook
        self.move[node] = move
        self.prior[node] = prior
        self.available[node] = 1
        return node

    def credit(self, node: i64, reward: float) -> None:
        visits = self.visits[node] + 1
        self.visits[node] = visits
        self.mean[node] += (reward - self.mean[node]) / float(visits)
        self.doubt[node] = 1.0 / sqrt(float(visits))

    def _slot_of(self, parent: i64, seat: i64, outlook: i64, move: i64) -> i64:
        slot = mixed(mixed(parent, outlook), move) & self._last_slot
        while True:
            node = self._slots[slot]
            if node == MISSING or (
                self.move[node] == move
                and self.parent[node] == parent
                and self.outlook[node] == outlook
                and self.seat[node] == seat
            ):
                return slot
            slot = (slot + 1) & self._last_slot
