# drey: compiled
"""A learner's numbers for one seat's moves."""

from operator import index
from typing import Any, Final

from librt.vecs import vec
from mypy_extensions import i64

from drey.ai.search.tree import mixed
from drey.domain.refusals import Cause, Refusal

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

    def move_of(self, action: Any) -> i64:
        """Takes whatever a learner gives, such as one of NumPy's integers."""
        size: int = len(self.moves)  # Beside an `i64`, a huge action would overflow.
        try:
            if 0 <= (number := index(action)) < size:
                return self.moves[number]
        except TypeError:
            pass
        detail = f"an action is a whole number from 0 to {size - 1}, not {action!r}"
        raise Refusal(Cause.ILLEGAL_MOVE, detail)

    def action_of(self, move: i64) -> i64:
        """Or `NO_ACTION`."""
        return self._slots[self._slot_of(move)]

    def _slot_of(self, move: i64) -> i64:
        last: i64 = len(self._slots) - 1
        slot = mixed(0, move) & last
        while self._slots[slot] != NO_ACTION and self.moves[self._slots[slot]] != move:
            slot = (slot + 1) & last
        return slot
