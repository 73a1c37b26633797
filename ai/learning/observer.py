# drey: compiled
"""A learner's observations, written straight from the position, at the speed of the search."""

from librt.vecs import append, vec
from mypy_extensions import i64, u8

from drey.ai.learning.actions import Actions
from drey.domain.games.position import CHANCE, Note, Position


class Cells:
    """One seat's observation. What it remembers stays, and what is shown lasts until `wipe`."""

    def __init__(self, size: i64) -> None:
        self._counts = vec[u8](bytes(size))
        # Few cells are ever shown, so it is quicker to list them than to copy all the others.
        self._shown = vec[i64]()
        self._shown_count: i64 = 0

    def at(self, cell: i64) -> i64:
        return i64(self._counts[cell])

    def remember(self, cell: i64, count: i64) -> None:
        self._counts[cell] = u8(count)

    def remember_one_more(self, cell: i64) -> None:
        self._counts[cell] += 1

    def forget(self, start: i64, cells: i64, stride: i64) -> None:
        for index in range(cells):
            self._counts[start + index * stride] = 0

    def show(self, cell: i64, count: i64) -> None:
        """Adds to a cell that is not memory."""
        if count != 0:
            self._add(cell, count)

    def wipe(self) -> None:
        counts, shown = self._counts, self._shown
        for index in range(self._shown_count):
            counts[shown[index]] = 0
        self._shown_count = 0

    def copied(self) -> bytearray:
        return bytearray(self._counts)

    def _add(self, cell: i64, count: i64) -> None:
        before = self._counts[cell]
        self._counts[cell] = before + u8(count)
        if before == 0:
            if self._shown_count == len(self._shown):
                self._shown = append(self._shown, 0)
            self._shown[self._shown_count] = cell
            self._shown_count += 1


class Observer:
    """Steps one game, and keeps what each seat remembers of it.

    It has the whole truth at hand, so tests hold it, cell for cell, to the game's `Encoding`, which
    is given only what a seat saw. `starts` has the first cell of each of that encoding's fields,
    and `actions` are those of seat 0.
    """

    def __init__(
        self, position: Position, starts: dict[str, int], size: i64, actions: Actions
    ) -> None:
        self.seats: i64 = position.seats
        self._position = position
        self._actions = actions
        self._to_move: i64 = starts["to_move"]
        self._first_seat: i64 = starts["first_seat"]
        self.cells = vec[Cells]([Cells(size) for _seat in range(self.seats)])
        self._legal = vec[i64]()
        self._notes: list[Note] = []
        position.notes = self._notes

    def remember_move(self, move: i64) -> None:
        """What each seat learns from a move that is about to be made."""
        raise NotImplementedError

    def remember_note(self, note: Note) -> None:
        """What each seat learns from something that a move or a shuffle brought about."""
        raise NotImplementedError

    def show(self, cells: Cells, viewer: i64) -> None:
        """What the viewer sees now. No shuffle is pending."""
        raise NotImplementedError

    def at_seat_0(self, move: i64, seat: i64) -> i64:
        """The move of seat 0 that is the same action as this seat's."""
        return move

    def place_of(self, seat: i64, viewer: i64) -> i64:
        """Seats are counted from the viewer, who is 0."""
        place = seat - viewer
        return place + self.seats if place < 0 else place

    def play(self, move: i64) -> bool:
        """Makes a move if it is legal, and tells whether it was."""
        if move not in self._legal:
            return False
        self.remember_move(move)
        self._position.apply(move)
        self._follow()
        return True

    def settle(self, order: list[int]) -> None:
        self._position.settle(vec[i64](order))
        self._follow()

    def observe(self, viewer: i64) -> tuple[bytearray, bytearray]:
        """The seat's cells, and the mask of its legal actions."""
        cells, position = self.cells[viewer], self._position
        cells.wipe()
        if position.to_move >= 0:
            cells.show(self._to_move + self.place_of(position.to_move, viewer), 1)
        cells.show(self._first_seat + self.place_of(position.first_seat, viewer), 1)
        self.show(cells, viewer)
        mask = self._actions.no_mask[:]
        if position.to_move == viewer:
            for move in self._legal:
                mask[self._actions.action_of(self.at_seat_0(move, viewer))] = 1
        return cells.copied(), mask

    def _follow(self) -> None:
        for note in self._notes:
            self.remember_note(note)
        self._notes.clear()
        if self._position.to_move != CHANCE:
            self._legal = self._position.legal_moves()
