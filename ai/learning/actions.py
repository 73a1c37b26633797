# drey: compiled
"""A learner's numbers for one seat's moves."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from drey.ai.search.tree import mixed

NO_ACTION: Final = -1


class Actions:
    """An action is a place in the list of `moves`."""

    def __init__(self, moves: list[int]) -> None:
        self.moves = vec[i64](moves)
        # Not a dict, in which codes that differ only in their high bits would all collide.
        slots: i64 = 1
        while slots < 2 * len(moves):
            slots *= 2
        self._slots = vec[i64]([NO_ACTION] * slots)
        for action, move in enumerate(moves):
            self._slots[self._slot_of(move)] = action

    def action_of(self, move: i64) -> i64:
        """Or `NO_ACTION`."""
        return self._slots[self._slot_of(move)]

    def _slot_of(self, move: i64) -> i64:
        last: i64 = len(self._slots) - 1
        slot = mixed(0, move) & last
        while self._slots[slot] != NO_ACTION and self.moves[self._slots[slot]] != move:
            slot = (slot + 1) & last
        return slot
