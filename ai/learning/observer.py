# drey: compiled
"""A learner's observations, written straight from the position, at the speed of the search."""

from typing import Any

from librt.vecs import append, vec
from mypy_extensions import i64, u8

from drey.ai.learning.actions import Actions
from drey.domain.games.position import CHANCE, Note, Position


class Cells:
    """One seat's observation, or a mask. Each look writes over only what has changed."""

    def __init__(self, size: i64) -> None:
        self._counts = vec[u8](bytes(size))
        self.array: Any = self._counts
        """The same memory. The environment wraps it in a NumPy array, which is not known here."""
        self._marked = vec[i64]()
        self._marks: i64 = 0

    def at(self, cell: i64) -> i64:
        return i64(self._counts[cell])

    def put(self, cell: i64, count: i64) -> None:
        self._counts[cell] = u8(count)

    def add_one(self, cell: i64) -> None:
        self._counts[cell] += 1

    def tally(self, start: i64, kinds: i64, items: vec[i64]) -> None:
        """Puts how many there are of each kind."""
        self.clear(start, kinds, 1)
        counts = self._counts
        for item in items:
            counts[start + item] += 1

    def clear(self, start: i64, cells: i64, stride: i64) -> None:
        counts = self._counts
        for index in range(cells):
            counts[start + index * stride] = 0

    def mark(self, cell: i64, count: i64) -> None:
        """Like `put`, but for this look only."""
        self._counts[cell] = u8(count)
        if self._marks == len(self._marked):
            self._marked = append(self._marked, 0)
        self._marked[self._marks] = cell
        self._marks += 1

    def unmark(self) -> None:
        """Begins a look."""
        counts, marked = self._counts, self._marked
        for index in range(self._marks):
            counts[marked[index]] = 0
        self._marks = 0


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
        self.mask = Cells(len(actions.moves))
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
        """Marks what the viewer sees, or puts it over what it saw last. No shuffle is pending."""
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

    def observe(self, viewer: i64) -> Any:
        """Copies of the seat's `cells`, and of the `mask` of its legal actions."""
        cells, position = self.cells[viewer], self._position
        cells.unmark()
        if position.to_move >= 0:
            cells.mark(self._to_move + self.place_of(position.to_move, viewer), 1)
        cells.mark(self._first_seat + self.place_of(position.first_seat, viewer), 1)
        self.show(cells, viewer)
        self.mask.unmark()
        if position.to_move == viewer:
            for move in self._legal:
                self.mask.mark(self._actions.action_of(self.at_seat_0(move, viewer)), 1)
        return {"observation": cells.array.copy(), "action_mask": self.mask.array.copy()}

    def _follow(self) -> None:
        for note in self._notes:
            self.remember_note(note)
        self._notes.clear()
        if self._position.to_move != CHANCE:
            self._legal = self._position.legal_moves()
