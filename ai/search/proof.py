# drey: compiled
"""Exact play, in positions that a game can solve."""

from typing import Final

from mypy_extensions import i64

# What a move leads to when both sides play their best.
LOSS: Final = 0
SHARED_WIN: Final = 1
WIN: Final = 2


class Proof:
    """Narrows down the outcome of each legal move, until all are known or its effort is spent.

    It reads only what everyone can see, so the time that it takes tells nothing.
    """

    def advance(self) -> bool:
        """Does a fixed amount of work, and tells whether more is to come."""
        raise NotImplementedError

    def at_least(self, move: i64) -> i64:
        raise NotImplementedError

    def at_most(self, move: i64) -> i64:
        raise NotImplementedError

    def within(self, move: i64, reward: float) -> float:
        """The reward nearest to this one that fits what is proved of the move."""
        raise NotImplementedError

    def best_of(self, moves: list[int]) -> list[int]:
        """The moves that are sure of the most. With nothing sure, those that may yet not lose."""
        surest = max([self.at_least(move) for move in moves])
        if surest > LOSS:
            return [move for move in moves if self.at_least(move) == surest]
        return [move for move in moves if self.at_most(move) > LOSS] or moves
