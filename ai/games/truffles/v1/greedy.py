# drey: compiled
"""The best simple player: it plans its own turn from memory, to take a truffle and end well placed.

Worth is in points. Only the acorns that have been seen count, and the rest are averaged. No
face-down truffle is ever read.
"""

from typing import Final

from mypy_extensions import i64

from drey.ai.games.truffles.v1.reach import Reach, has_a_way
from drey.ai.games.truffles.v1.worlds import ImaginedForest
from drey.domain.games.bits import all_below, excluding, holds, including, size_of
from drey.domain.games.truffles import rules
from drey.domain.games.truffles.board import OAKS, SLOTS

TRUFFLE: Final = 1200
_SPOILING: Final = 400
_FIRST_WAY: Final = 300
_SECOND_WAY: Final = 250
_THIRD_WAY: Final = 20
_FAR: Final = 60
_DISCOVERY: Final = 10
_NO_SLOT: Final = -1
_GOES: Final = 5
_GOES_AFTER_A_GUESS: Final = 2


class GreedyPlayer:
    """Weighs the moves of the seat to move. A `wary` player also tries to spoil the next turn."""

    def __init__(self, forest: ImaginedForest, wary: bool) -> None:
        self._forest = forest
        self._reach = Reach(forest)
        self._place: i64 = self._reach.place_of(max(forest.pigs[forest.to_move], 0))
        self._wary = False
        # Spoiling is dear to judge, so it is judged only for endings that it could make the best.
        self._worth_to_beat: i64 = 0
        if wary and forest.phase == rules.LIFTING:
            if forest.seen == all_below(SLOTS):
                self._worth_to_beat = self._go(self._place, forest.open_slot, _GOES)
            self._wary = True

    def worth(self, move: i64) -> i64:
        forest = self._forest
        if forest.phase == rules.LIFTING:
            return self._lift(self._place, move - rules.LIFT_PILE, _GOES)
        if forest.phase == rules.PLACING:
            leaf = forest.board.leaves[move - rules.PLACE_PIG]
            return self._go(self._reach.place_of(leaf), _NO_SLOT, _GOES)
        if move == rules.GO_AGAIN or forest.phase == rules.SWAPPING:
            return 0
        return i64(TRUFFLE) if forest.expert else TRUFFLE + self._scarcity(move - rules.TAKE_DOTS)

    def is_sure_of_a_truffle(self, move: i64) -> bool:
        if self._forest.phase == rules.LIFTING:
            return self._is_sure(self._place, move - rules.LIFT_PILE)
        return self._forest.phase == rules.CHOOSING and move != rules.GO_AGAIN

    def _is_sure(self, place: i64, slot: i64) -> bool:
        if not holds(self._forest.seen, slot):
            return False
        landing = self._reach.after(place, self._forest.acorns[slot])
        if holds(self._reach.again, landing):
            for other in range(i64(SLOTS)):
                if other != slot and self._is_sure(landing, other):
                    return True
        return holds(self._reach.fruitful, landing)

    def _go(self, place: i64, open_slot: i64, goes: i64) -> i64:
        best: i64 = 0
        for slot in range(i64(SLOTS)):
            if slot != open_slot:
                best = max(best, self._lift(place, slot, goes))
        return best

    def _lift(self, place: i64, slot: i64, goes: i64) -> i64:
        forest = self._forest
        if holds(forest.seen, slot):
            return self._run(place, slot, forest.acorns[slot], goes)
        goes = min(goes, _GOES_AFTER_A_GUESS)
        total: i64 = 0
        for other in range(i64(SLOTS)):
            if not holds(forest.seen, other):
                total += self._run(place, slot, forest.acorns[other], goes)
        return total // (SLOTS - size_of(forest.seen)) + _DISCOVERY

    def _run(self, place: i64, slot: i64, steps: i64, goes: i64) -> i64:
        landing = self._reach.after(place, steps)
        if holds(self._reach.again, landing) and goes > 1:
            return self._go(landing, slot, goes - 1)
        worth = self._footing(landing)
        if holds(self._reach.fruitful, landing):
            worth += TRUFFLE
        if self._wary and worth + _SPOILING >= self._worth_to_beat and self._spoils(landing, steps):
            worth += _SPOILING
        return worth

    def _footing(self, place: i64) -> i64:
        """What it is worth to begin the next turn here. A rival can spoil any single way."""
        reach = self._reach
        if not holds(reach.one_way, place):
            return _FAR - reach.distance(place)
        second: i64 = _SECOND_WAY if holds(reach.two_ways, place) else 0
        third: i64 = _THIRD_WAY if holds(reach.three_ways, place) else 0
        return _FIRST_WAY + second + third

    def _spoils(self, place: i64, open_steps: i64) -> bool:
        """Whether ending here, with this tile open, leaves the next seat no way to a truffle."""
        forest = self._forest
        rival = forest.seat_after(forest.to_move)
        occupied = excluding(forest.rivals_spaces(rival), forest.pigs[forest.to_move])
        occupied = including(occupied, self._reach.space_of(place))
        return not has_a_way(forest, rival, occupied, open_steps)

    def _scarcity(self, dots: i64) -> i64:
        """Higher for a truffle that the oaks ahead do not offer, so that those stay useful."""
        forest = self._forest
        here = forest.oak_beside(forest.to_move)
        scarcity: i64 = 0
        for step in range(i64(1), OAKS):
            if not holds(forest.new_dots(forest.to_move, (here + step) % OAKS), dots):
                scarcity += (OAKS - step) * (OAKS - step)
        return scarcity
