# drey: compiled
"""Picking the best thing to do within a turn's walk, and the first move towards it."""

from mypy_extensions import i64, mypyc_attr

from drey.ai.games.squirrels.v1.imagined import ImaginedPark
from drey.domain.games.bits import (
    NOTHING,
    excluding,
    holds,
    including,
    lowest,
    nth,
    only,
    size_of,
    without_lowest,
)
from drey.domain.games.dice import Dice
from drey.domain.games.squirrels.codes import (
    DIG,
    END,
    END_TURN,
    FORAGE,
    STEP,
    coded,
    target_of,
    verb_of,
)
from drey.domain.games.squirrels.grid import NOWHERE, SIDES


def any_of(members: i64, dice: Dice) -> i64:
    if without_lowest(members) == NOTHING:
        return lowest(members)
    return nth(members, dice.below(size_of(members)))


@mypyc_attr(acyclic=True, free_list_len=1)
class Errands:
    """Keeps the best offer. Each step that an errand takes multiplies its value by `stride`."""

    def __init__(self, park: ImaginedPark, stride: float) -> None:
        self._park = park
        grid = park.grid
        self._grid = grid
        self._stride = stride
        walkable = park.open_cells()
        rivals: i64 = NOTHING
        for seat in range(park.seats):
            cell = park.squirrels[seat].cell
            if seat != park.to_move and cell != NOWHERE:
                rivals = including(rivals, cell)
        self.diggable: i64 = walkable & park.filled & ~rivals
        if park.came_from != NOWHERE:
            walkable = excluding(walkable, park.came_from)
        # Where the squirrel can stand after no step, after one and after two.
        self.here: i64 = only(park.mover().cell)
        self._near: i64 = NOTHING
        self._far: i64 = NOTHING
        if park.moves_left > 0:
            self._near = grid.around(self.here) & walkable
        if park.moves_left > 1:
            self._far = grid.around(self._near) & walkable
        self._value = -1.0
        self._verb: i64 = END
        self._spots: i64 = self.here
        self._cells: i64 = NOTHING

    def is_idle(self) -> bool:
        return self._value < 0.0

    def offer_dig(self, cells: i64, value: float) -> None:
        if value > self._value:
            cells &= self.diggable
            self._offer(DIG, self._grid.around(cells), cells, value)

    def offer_forage(self, value: float) -> None:
        spots: i64 = NOTHING
        for side in range(i64(SIDES)):
            if self._park.woods_left[side] > 0:
                spots |= self._grid.edges[side]
        self._offer(FORAGE, spots, NOTHING, value)

    def offer_rest(self, cells: i64, value: float) -> None:
        """Ending the turn on one of these cells."""
        self._offer(END, cells, NOTHING, value)

    def _offer(self, verb: i64, spots: i64, cells: i64, value: float) -> None:
        if spots & self.here == NOTHING:
            value *= self._stride
            if spots & self._near == NOTHING:
                value *= self._stride
                if spots & self._far == NOTHING:
                    return
        if value > self._value:
            self._value = value
            self._verb = verb
            self._spots = spots
            self._cells = cells

    def first_move(self, dice: Dice) -> i64:
        return coded(self._first_verb(), any_of(self._first_targets(), dice))

    def can_begin_with(self, move: i64) -> bool:
        return verb_of(move) == self._first_verb() and holds(self._first_targets(), target_of(move))

    def _first_verb(self) -> i64:
        return i64(STEP) if self._spots & self.here == NOTHING else self._verb

    def _first_targets(self) -> i64:
        if self._spots & self.here == NOTHING:
            if self._spots & self._near != NOTHING:
                return self._spots & self._near
            return self._grid.around(self._spots & self._far) & self._near
        if self._verb == DIG:
            return self._cells & self._grid.around(self.here)
        if self._verb == END:
            return only(target_of(END_TURN))
        sides: i64 = NOTHING
        for side in range(i64(SIDES)):
            if self._park.can_forage(self._park.mover().cell, side):
                sides = including(sides, side)
        return sides
