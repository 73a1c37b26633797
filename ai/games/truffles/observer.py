# drey: compiled
"""What a learner observes of Trüffeln Schnüffeln."""

from typing import Final, cast

from mypy_extensions import i64

from drey.ai.learning.actions import Actions
from drey.ai.learning.observer import Cells, Observer
from drey.domain.games.position import Note, Position
from drey.domain.games.truffles.board import OAKS
from drey.domain.games.truffles.rules import (
    ENDED,
    FEWEST_DOTS,
    MIXING,
    MOST_DOTS,
    REVEALED,
    SWAP_PILES,
    UNPLACED,
    Forest,
    swapped_by,
)

_LAST_SHUFFLE: Final = MIXING
"""A view shows all the phases up to this one as its first, and the later ones in their order."""


class ForestObserver(Observer):
    def __init__(
        self, position: Position, starts: dict[str, int], size: i64, actions: Actions
    ) -> None:
        super().__init__(position, starts, size, actions)
        forest = cast(Forest, position)
        self._forest = forest
        self._most_acorns: i64 = max(list(forest.board.acorn_tiles))
        self._phase: i64 = starts["phase"]
        self._last_round: i64 = starts["last_round"]
        self._open_slot: i64 = starts["open_slot"]
        self._pigs: i64 = starts["pigs"]
        self._oak_counts: i64 = starts["oak_counts"]
        self._oaks: i64 = starts["oaks"]
        self._basket_counts: i64 = starts["basket_counts"]
        self._baskets: i64 = starts["baskets"]
        self._known_acorns: i64 = starts["known_acorns"]

    def remember_move(self, move: i64) -> None:
        if move < SWAP_PILES:
            return
        first, second = swapped_by(move)
        for cells in self.cells:
            for acorns in range(i64(1), self._most_acorns + 1):
                one, other = self._known(first, acorns), self._known(second, acorns)
                was_known = cells.at(one)
                cells.put(one, cells.at(other))
                cells.put(other, was_known)

    def remember_note(self, note: Note) -> None:
        kind, slot, acorns, _, _ = note
        if kind == REVEALED:
            for cells in self.cells:
                cells.put(self._known(slot, acorns), 1)

    def show(self, cells: Cells, viewer: i64) -> None:
        forest = self._forest
        cells.mark(self._phase + forest.phase - _LAST_SHUFFLE, 1)
        if forest.last_round:
            cells.mark(self._last_round, 1)
        cells.mark(self._open_slot + forest.open_slot, 1)
        cells.clear(self._oaks, OAKS * MOST_DOTS, 1)
        for oak in range(i64(OAKS)):
            cells.put(self._oak_counts + oak, forest.left[oak])
            if not forest.expert:
                for height in range(forest.left[oak]):
                    dots = forest.tile(oak, height)
                    cells.add_one(self._oaks + oak * MOST_DOTS + dots - FEWEST_DOTS)
        for seat in range(self.seats):
            self._show_pig(cells, seat, viewer)

    def _show_pig(self, cells: Cells, seat: i64, viewer: i64) -> None:
        forest, place = self._forest, self.place_of(seat, viewer)
        if forest.pigs[seat] != UNPLACED:
            cells.mark(self._pigs + place * forest.board.spaces + forest.pigs[seat], 1)
        is_shown = not forest.expert or forest.phase == ENDED or seat == viewer
        found: i64 = 0
        for dots in range(i64(FEWEST_DOTS), MOST_DOTS + 1):
            tiles = forest.tiles_with(seat, dots)
            found += tiles
            if is_shown:
                cells.mark(self._baskets + place * MOST_DOTS + dots - FEWEST_DOTS, tiles)
        cells.put(self._basket_counts + place, found)

    def _known(self, slot: i64, acorns: i64) -> i64:
        """The cell which says that the slot was seen to hold so many acorns."""
        return self._known_acorns + slot * self._most_acorns + acorns - 1
