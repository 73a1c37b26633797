# drey: compiled
"""The rules of Pebbles."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from drey.domain.games.position import OVER, Position

# Moves.
KEEP: Final = 0
REDRAW: Final = 1

# Notes.
DREW: Final = 0  # seat, weight


class Bag(Position):
    """Each seat has two places in the shuffled bag: its first pebble, and the one after it."""

    def __init__(self, seats: i64, first_seat: i64, pebbles: i64) -> None:
        super().__init__(seats, first_seat)
        self.pebbles = vec[i64]([weight + 1 for weight in range(pebbles)])
        self.redrawn = vec[i64]([0] * seats)

    def copy(self) -> "Bag":
        twin = Bag(self.seats, self.first_seat, 0)
        twin.to_move = self.to_move
        twin.turn = self.turn
        twin.pebbles = self.pebbles[:]
        twin.redrawn = self.redrawn[:]
        return twin

    def pile(self) -> vec[i64]:
        return self.pebbles[:]

    def settle(self, order: vec[i64]) -> None:
        self.pebbles = order
        for seat in range(self.seats):
            self.note(DREW, seat, self.score(seat), 0, 0)
        self.to_move = self.first_seat
        self.turn = 1

    def legal_moves(self) -> vec[i64]:
        return vec[i64]([KEEP, REDRAW])

    def apply(self, move: i64) -> None:
        seat = self.to_move
        if move == REDRAW:
            self.redrawn[seat] = 1
            self.note(DREW, seat, self.score(seat), 0, 0)
        self.to_move = OVER if self.is_last_seat(seat) else self.seat_after(seat)
        self.turn += 1

    def score(self, seat: i64) -> i64:
        return self.pebbles[2 * seat + self.redrawn[seat]]

    def has_won(self, seat: i64) -> bool:
        return all(self.score(rival) <= self.score(seat) for rival in range(self.seats))
