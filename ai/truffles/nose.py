# drey: compiled
"""The best simple player: it plans its own turn from memory, and ends it well placed for the next.

Worth is in points. It reads only the acorns that have been seen, and of the rest only which tiles
are still missing. It never reads a face-down truffle.
"""

from typing import Final

from mypy_extensions import i64

from drey.ai.truffles.worlds import ImaginedForest
from drey.domain.bits import NOTHING, holds, including, size_of
from drey.domain.truffles import rules
from drey.domain.truffles.board import BARE, OAKS, SLOTS

TRUFFLE: Final = 1200
_FIRST_WAY: Final = 300
_SECOND_WAY: Final = 200
_FURTHER_WAY: Final = 20
_DISCOVERY: Final = 10
_NO_SLOT: Final = -1
_GOES: Final = 3


class Nose:
    """What the seat to move can smell from where the pigs stand now."""

    def __init__(self, forest: ImaginedForest) -> None:
        self._forest = forest
        self._board = forest.board
        self._seat: i64 = forest.to_move
        self._occupied: i64 = forest.rivals_spaces(self._seat)
        self._fruitful: i64 = NOTHING
        for oak in range(i64(OAKS)):
            if forest.can_take(self._seat, oak):
                self._fruitful = including(self._fruitful, forest.board.leaves[oak])

    def worth(self, move: i64) -> i64:
        forest = self._forest
        space = forest.pigs[self._seat]
        if forest.phase == rules.LIFTING:
            return self._lift(space, move - rules.LIFT_PILE, _GOES)
        if forest.phase == rules.PLACING:
            return self._go(self._board.leaves[move - rules.PLACE_PIG], _NO_SLOT, _GOES)
        if move == rules.GO_AGAIN or forest.phase == rules.SWAPPING:
            return 0
        return TRUFFLE if forest.expert else TRUFFLE + self._scarcity(move - rules.TAKE_DOTS)

    def _go(self, space: i64, open_slot: i64, goes: i64) -> i64:
        best: i64 = 0
        for slot in range(i64(SLOTS)):
            if slot != open_slot:
                best = max(best, self._lift(space, slot, goes))
        return best

    def _lift(self, space: i64, slot: i64, goes: i64) -> i64:
        forest = self._forest
        if holds(forest.seen, slot):
            return self._run(space, slot, forest.acorns[slot], goes)
        total: i64 = 0
        for other in range(i64(SLOTS)):
            if not holds(forest.seen, other):
                total += self._run(space, slot, forest.acorns[other], goes)
        return total // (SLOTS - size_of(forest.seen)) + _DISCOVERY

    def _run(self, space: i64, slot: i64, steps: i64, goes: i64) -> i64:
        landing = self._board.landing(space, steps, self._occupied)
        if holds(self._fruitful, landing):
            return TRUFFLE + self._footing(landing)
        if self._board.ground[landing] != BARE and goes > 1:
            return self._go(landing, slot, goes - 1)
        return self._footing(landing)

    def _footing(self, space: i64) -> i64:
        """What it is worth to begin the next turn here. A rival can spoil any single way."""
        ways: i64 = 0
        for first in range(i64(SLOTS)):
            landing = self._board.landing(space, self._forest.acorns[first], self._occupied)
            if holds(self._fruitful, landing) or (
                self._board.ground[landing] != BARE and self._is_one_lift_away(landing, first)
            ):
                ways += 1
        if ways == 0:
            return self._nearness(space)
        return _FIRST_WAY if ways == 1 else _FIRST_WAY + _SECOND_WAY + _FURTHER_WAY * (ways - 2)

    def _is_one_lift_away(self, space: i64, open_slot: i64) -> bool:
        for slot in range(i64(SLOTS)):
            steps = self._forest.acorns[slot]
            if slot != open_slot and holds(
                self._fruitful, self._board.landing(space, steps, self._occupied)
            ):
                return True
        return False

    def _nearness(self, space: i64) -> i64:
        spaces = self._board.spaces
        nearest = spaces
        for leaf in self._board.leaves:
            if holds(self._fruitful, leaf) and leaf != space:
                nearest = min(nearest, leaf - space if leaf > space else leaf - space + spaces)
        return spaces - nearest

    def _scarcity(self, dots: i64) -> i64:
        """Higher for a truffle that the oaks ahead do not offer, so that those stay useful."""
        forest = self._forest
        here = forest.oak_beside(self._seat)
        scarcity: i64 = 0
        for step in range(i64(1), OAKS):
            if not holds(forest.new_dots(self._seat, (here + step) % OAKS), dots):
                scarcity += (OAKS - step) * (OAKS - step)
        return scarcity
