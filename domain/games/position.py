# drey: compiled
"""The inner face of a game: the one copy of its rules that referee, auditor and search all run."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from drey.domain.games.dice import Dice

CHANCE: Final = -1
"""`to_move` while a pile waits to be shuffled."""
OVER: Final = -2
"""`to_move` once the game has ended."""

Note = tuple[int, int, int, int, int]
"""Something that happened: a kind of the game's own choosing, and up to four numbers."""


class Position:
    """The whole truth of a game in progress: compact, mutable, and unchecked.

    Moves and components are small integers. Each step runs on to the next decision or shuffle.
    """

    def __init__(self, seats: i64, first_seat: i64) -> None:
        self.seats: i64 = seats
        self.first_seat: i64 = first_seat
        self.to_move: i64 = CHANCE
        # Rises whenever a turn begins. An answer out of turn belongs to the turn it interrupts.
        self.turn: i64 = 0
        # The referee puts a list here to hear what a step brings about. A search does not listen.
        self.notes: list[Note] | None = None

    def copy(self) -> "Position":
        """An independent position that nobody listens to."""
        raise NotImplementedError

    def legal_moves(self) -> vec[i64]:
        """Every move of the seat to move, once each, in an order that tells nothing."""
        raise NotImplementedError

    def apply(self, move: i64) -> None:
        raise NotImplementedError

    def pile(self) -> vec[i64]:
        """A copy of what waits to be shuffled. A random pick is a shuffle's first item."""
        raise NotImplementedError

    def settle(self, order: vec[i64]) -> None:
        """Goes on with `pile()` in this order, top first. The position may keep `order`."""
        raise NotImplementedError

    def settle_listed(self, order: list[int]) -> None:
        """For uncompiled callers: mypyc never frees a `vec` that they pass to compiled code."""
        self.settle(vec[i64](order))

    def has_won(self, seat: i64) -> bool:
        """Whether the seat is among the winners of a game that is over."""
        raise NotImplementedError

    def score(self, seat: i64) -> i64:
        raise NotImplementedError

    def random_move(self, dice: Dice) -> i64:
        """Any legal move, each as likely. Worth overriding where listing them all is slow."""
        return dice.pick(self.legal_moves())

    def roll(self, dice: Dice) -> None:
        """Settles whatever chance is pending in an imagined game."""
        while self.to_move == CHANCE:
            order = self.pile()
            dice.shuffle(order)
            self.settle(order)

    def seat_after(self, seat: i64) -> i64:
        if seat + 1 == self.seats:
            return 0
        return seat + 1

    def is_last_seat(self, seat: i64) -> bool:
        return self.seat_after(seat) == self.first_seat

    def note(self, kind: i64, a: i64, b: i64, c: i64, d: i64) -> None:
        notes = self.notes
        if notes is not None:
            notes.append((kind, a, b, c, d))
