# drey: compiled
"""What a learner observes of Sneaky Squirrels."""

from typing import Final, cast

from mypy_extensions import i64

from drey.ai.learning.actions import Actions
from drey.ai.learning.observer import Cells, Observer
from drey.domain.games.bits import NOTHING, lowest, without_lowest
from drey.domain.games.position import Note, Position
from drey.domain.games.squirrels.cards import copies_in
from drey.domain.games.squirrels.codes import BURY, DISCARD, cards_of, target_of, verb_of
from drey.domain.games.squirrels.grid import NOWHERE, SIDES, column_of, row_of
from drey.domain.games.squirrels.pieces import ACROSS, CLOCKWISE, COUNTERCLOCKWISE
from drey.domain.games.squirrels.rules import ATE, DEALING_FOX, DUG, FORAGED, Park

_LAST_SHUFFLE: Final = DEALING_FOX
"""A view shows all the phases up to this one as its first, and the later ones in their order."""
_FOX_CARDS: Final = [CLOCKWISE, COUNTERCLOCKWISE, ACROSS]


class ParkObserver(Observer):
    def __init__(
        self, position: Position, starts: dict[str, int], size: i64, actions: Actions
    ) -> None:
        super().__init__(position, starts, size, actions)
        park = cast(Park, position)
        self._park = park
        self._area: i64 = park.grid.rows * park.grid.columns
        self._kinds: i64 = park.box.kinds
        self._phase: i64 = starts["phase"]
        self._winter: i64 = starts["winter"]
        self._rounds_left: i64 = starts["rounds_left"]
        self._steps_and_actions: i64 = starts["steps_and_actions"]
        self._cards: i64 = starts["cards"]
        self._fox_edge: i64 = starts["fox_edge"]
        self._squirrels: i64 = starts["squirrels"]
        self._woods: i64 = starts["woods"]
        self._fox: i64 = starts["fox"]
        self._fox_cards: i64 = starts["fox_cards"]
        self._hand: i64 = starts["hand"]
        self._nutrition: i64 = starts["nutrition"]
        self._eaten: i64 = starts["eaten"]
        self._last_dug: i64 = starts["last_dug"]
        self._buried_by: i64 = starts["buried_by"]
        self._known_food: i64 = starts["known_food"]
        self._last_buried: i64 = starts["last_buried"]
        self._discarded: i64 = starts["discarded"]
        self._forages: i64 = starts["forages"]

    def remember_move(self, move: i64) -> None:
        seat, area = self._park.to_move, self._area
        own = self.cells[seat]
        if verb_of(move) == BURY:
            hole, card = self._index_of(self._park.hole), target_of(move)
            for viewer in range(self.seats):
                buried_by = self._buried_by + self.place_of(seat, viewer) * area
                self.cells[viewer].put(buried_by + hole, 1)
            own.clear(self._last_buried + hole, self._kinds, area)
            own.put(self._last_buried + card * area + hole, 1)
            own.put(self._known_food + card * area + hole, 1)
        elif verb_of(move) == DISCARD:
            first, second = cards_of(target_of(move))
            own.add_one(self._discarded + first)
            own.add_one(self._discarded + second)

    def remember_note(self, note: Note) -> None:
        kind, seat, cell, _, _ = note
        if kind == FORAGED:
            for viewer in range(self.seats):
                self.cells[viewer].add_one(self._forages + self.place_of(seat, viewer))
        elif kind in (DUG, ATE):
            hole = self._index_of(cell)
            for cells in self.cells:
                cells.clear(self._last_dug, self._area, 1)
                cells.put(self._last_dug + hole, 1)
                cells.clear(self._buried_by + hole, self.seats, self._area)
                cells.clear(self._known_food + hole, self._kinds, self._area)

    def show(self, cells: Cells, viewer: i64) -> None:
        park = self._park
        cells.mark(self._phase + park.phase - _LAST_SHUFFLE, 1)
        cells.mark(self._winter if park.winter else self._fox + park.fox, 1)
        cells.put(self._rounds_left, park.rounds() - park.round)
        cells.put(self._steps_and_actions, park.moves_left)
        cells.put(self._steps_and_actions + 1, park.actions_left)
        self._mark(cells, self._cards, park.filled)
        self._mark(cells, self._fox_edge, park.grid.cells & ~park.open_cells())
        for side in range(i64(SIDES)):
            cells.put(self._woods + side, park.woods_left[side])
        cells.clear(self._fox_cards, len(_FOX_CARDS), 1)
        for turned in range(park.fox_moves):
            cells.add_one(self._fox_cards + _FOX_CARDS.index(park.fox_cards[turned]))
        eaten: i64 = 0
        for seat in range(self.seats):
            squirrel, place = park.squirrels[seat], self.place_of(seat, viewer)
            eaten += squirrel.eaten
            cells.put(self._nutrition + place, squirrel.nutrition)
            if squirrel.cell != NOWHERE:
                cells.mark(self._squirrels + place * self._area + self._index_of(squirrel.cell), 1)
        hand = park.squirrels[viewer].hand
        for card in range(self._kinds):
            cells.put(self._hand + card, copies_in(hand, card))
            cells.put(self._eaten + card, copies_in(eaten, card))

    def _mark(self, cells: Cells, start: i64, marked: i64) -> None:
        while marked != NOTHING:
            cells.mark(start + self._index_of(lowest(marked)), 1)
            marked = without_lowest(marked)

    def _index_of(self, cell: i64) -> i64:
        """Its place in a field that is rows by columns."""
        return row_of(cell) * self._park.grid.columns + column_of(cell)
