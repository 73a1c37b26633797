# drey: compiled
"""What the nets are told of a Park: the table, who buried where, and the seat's own cards."""

from typing import Final, cast

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from drey.ai.games.squirrels.v1.imagined import ImaginedPark
from drey.ai.games.squirrels.v1.instincts import LAST_ROUND, LATE, TREAT, UNTOUCHED
from drey.ai.learning.judge import Judge
from drey.ai.learning.net import Reading
from drey.domain.games.bits import NOTHING, holds, lowest, only, size_of, without_lowest
from drey.domain.games.position import Position
from drey.domain.games.squirrels.cards import copies_in
from drey.domain.games.squirrels.codes import BURY, DIG, END, FORAGE, STEP, target_of, verb_of
from drey.domain.games.squirrels.grid import NOWHERE, SIDES
from drey.domain.games.squirrels.pieces import ENOUGH
from drey.domain.games.squirrels.rules import WINTER_ROUNDS

_WORTHS: Final = 4
_CELL_KINDS: Final = 9
_HUNGER_FEATURES: Final = 4
_HAND_FEATURES: Final = 3


@mypyc_attr(acyclic=True, free_list_len=1)
class Survey:
    """The Park as sets of cells, as one seat knows it."""

    def __init__(self, park: ImaginedPark, seat: i64) -> None:
        self.park = park
        grid, own = park.grid, park.caches[seat]
        self.rocks: i64 = NOTHING
        self.plain: i64 = NOTHING
        self.treats: i64 = NOTHING
        self.feasts: i64 = NOTHING
        # By how much its caches are richer than plain food.
        self.surplus: i64 = 0
        cells = own
        while cells != NOTHING:
            cell = lowest(cells)
            worth = park.worth_at(cell)
            if worth == 0:
                self.rocks |= only(cell)
            elif worth < TREAT:
                self.plain |= only(cell)
            else:
                self.treats |= only(cell)
                if worth > TREAT:
                    self.feasts |= only(cell)
                self.surplus += worth - 1
            cells = without_lowest(cells)
        self.foreign: i64 = park.filled & ~own & ~park.grounds[UNTOUCHED]
        self.fresh: i64 = self.foreign & park.grounds[LAST_ROUND]
        self.late: i64 = self.foreign & park.grounds[LATE]
        self.untouched: i64 = park.grounds[UNTOUCHED]
        self.rivals: i64 = NOTHING
        self.hungry: i64 = 0
        self.least_need: i64 = ENOUGH
        for rival in range(park.seats):
            squirrel = park.squirrels[rival]
            if rival != seat and squirrel.cell != NOWHERE:
                self.rivals |= only(squirrel.cell)
                self.hungry += 1
                self.least_need = min(self.least_need, ENOUGH - squirrel.nutrition)
        self.beside_rivals: i64 = grid.around(self.rivals)
        self.near_rivals: i64 = grid.around(self.beside_rivals) | self.beside_rivals
        self.in_rivals_reach: i64 = grid.around(self.near_rivals) | self.near_rivals
        self.open: i64 = park.open_cells()
        self.diggable: i64 = self.open & park.filled & ~self.rivals
        self.by_woods = _woods(park)

    def kind_of(self, cell: i64) -> i64:
        if holds(self.foreign, cell):
            return 0 if holds(self.fresh, cell) else 1 if holds(self.late, cell) else 2
        if holds(self.untouched, cell):
            return 3
        if holds(self.treats, cell):
            return 4 if holds(self.feasts, cell) else 5
        return 6 if holds(self.plain, cell) else 7 if holds(self.rocks, cell) else 8

    def describe_cell(self, cell: i64, reading: Reading) -> None:
        reading.flag(holds(self.beside_rivals, cell))
        reading.flag(not holds(self.near_rivals, cell))
        reading.flag(not holds(self.in_rivals_reach, cell))
        reading.share(SIDES - size_of(self.park.grid.beside(cell)), 2)

    def describe_digs(self, cells: i64, reading: Reading) -> None:
        """What could be dug among these cells."""
        cells &= self.diggable
        reading.flag(cells & self.feasts != NOTHING)
        reading.flag(cells & self.treats != NOTHING)
        reading.flag(cells & self.plain != NOTHING)
        reading.flag(cells & self.rocks != NOTHING)
        reading.share(size_of(cells & self.fresh), 2)
        reading.flag(cells & self.late != NOTHING)
        reading.flag(cells & self.foreign != NOTHING)
        reading.share(size_of(cells & self.untouched), 2)


class ParkJudge(Judge):
    def describe_standing(self, position: Position, seat: i64, reading: Reading) -> None:
        park = cast(ImaginedPark, position)
        survey, cell = Survey(park, seat), park.squirrels[seat].cell
        _describe_season(park, seat, survey, reading)
        reading.flag(seat == park.to_move)
        reading.flag(_order(park, seat) < _order(park, park.to_move))
        reading.share(size_of(survey.treats & survey.in_rivals_reach), 2)
        reading.share(size_of(survey.fresh), 4)
        if cell != NOWHERE:
            reading.one_of(survey.kind_of(cell), _CELL_KINDS)
            beside = park.grid.beside(cell)
            survey.describe_digs(park.grid.around(park.grid.around(beside) | beside), reading)

    def describe_moves(self, position: Position, moves: vec[i64], reading: Reading) -> None:
        park = cast(ImaginedPark, position)
        survey, here = Survey(park, park.to_move), park.mover().cell
        _describe_season(park, park.to_move, survey, reading)
        reading.share(park.moves_left, 2)
        reading.share(park.actions_left, 2)
        reading.flag(park.actions_left == 0)
        reading.keep()
        for move in moves:
            verb, target = verb_of(move), target_of(move)
            reading.one_of(verb, END + 1)
            cell = park.hole if verb == BURY else here if verb in (END, FORAGE) else target
            _describe_target(survey, verb, cell, reading)
            if verb == BURY:
                worth = park.instincts.worth[target]
                reading.one_of(worth, _WORTHS)
                reading.flag(target == park.instincts.best_in(park.mover().hand))
            elif verb != DIG and verb != FORAGE:
                reading.skip(_WORTHS + 1)
                _describe_prospect(survey, cell, verb == STEP and park.moves_left > 1, reading)
            reading.close()


def _order(park: ImaginedPark, seat: i64) -> i64:
    place = seat - park.first_seat
    return place + park.seats if place < 0 else place


def _describe_season(park: ImaginedPark, seat: i64, survey: Survey, reading: Reading) -> None:
    squirrel, left = park.squirrels[seat], park.rounds_left()
    reading.one_of(min(left, WINTER_ROUNDS - 1) + (WINTER_ROUNDS if park.winter else 0), 8)
    reading.share(park.seats - 2, 3)
    reading.share(park.seats - 1 - _order(park, seat), park.seats - 1)
    reading.share(survey.surplus, 3)
    reading.share(size_of(survey.plain), WINTER_ROUNDS)
    if park.winter:
        # How much more than plain food it needs from the digs that are left.
        digs = left + (1 if _order(park, seat) >= _order(park, park.to_move) else 0)
        if seat == park.to_move and park.actions_left == 0:
            digs -= 1
        shortfall = ENOUGH - squirrel.nutrition - digs
        reading.share(shortfall, 3)
        reading.flag(survey.surplus >= shortfall)
        reading.share(survey.least_need - left - 1, 3)
        reading.flag(survey.hungry == 0)
        reading.skip(_HAND_FEATURES)
        return
    reading.skip(_HUNGER_FEATURES)
    treats: i64 = 0
    richness: i64 = 0
    rocks: i64 = 0
    for card in range(park.box.kinds):
        worth, copies = park.instincts.worth[card], copies_in(squirrel.hand, card)
        if worth >= TREAT:
            treats += copies
            richness += copies * (worth - 1)
        elif worth == 0:
            rocks += copies
    reading.share(treats, 2)
    reading.share(richness, 3)
    reading.share(rocks, 2)


def _describe_target(survey: Survey, verb: i64, cell: i64, reading: Reading) -> None:
    """A cell that is dug has features apart from one that is stood on."""
    kind = survey.kind_of(cell)
    reading.one_of(kind + (_CELL_KINDS if verb == DIG else 0), 2 * _CELL_KINDS)
    survey.describe_cell(cell, reading)


def _describe_prospect(survey: Survey, cell: i64, can_go_on: bool, reading: Reading) -> None:
    """What could be done from a cell, and from the next one."""
    park = survey.park
    beside = park.grid.beside(cell)
    survey.describe_digs(beside, reading)
    onward = beside & survey.open
    reading.flag(holds(survey.by_woods, cell))
    if can_go_on:
        reading.flag(survey.by_woods & onward != NOTHING)
        survey.describe_digs(park.grid.around(onward), reading)


def _woods(park: ImaginedPark) -> i64:
    """The cells from which a squirrel could forage."""
    cells: i64 = NOTHING
    for side in range(i64(SIDES)):
        if park.woods_left[side] > 0:
            cells |= park.grid.edges[side]
    return cells
