"""What a bot has to say about a person's moves. A value is the prospect for that seat, 0 to 1."""

from typing import Generic, TypeVar

from msgspec import UNSET, UnsetType

from drey.domain.shapes import Move, Record
from drey.domain.terms import Seat

MoveT = TypeVar("MoveT", bound=Move)


class RankedMove(Record, Generic[MoveT], frozen=True):
    """A legal move, and the seat's prospects after it, from 0 to 1. `text` is its label."""

    move: MoveT
    value: float
    text: str | UnsetType = UNSET


class Hints(Record, Generic[MoveT], frozen=True):
    """Every legal move at this ply, best first, judged by what the seat knows."""

    ply: int
    moves: list[RankedMove[MoveT]]


class ReviewedMove(Record, Generic[MoveT], frozen=True):
    """A move (event `version`) beside the best one. `cost` is the difference in value.

    `reason` tells the seat why the best move was better, where that can be put into words.
    """

    ply: int
    version: int
    played: RankedMove[MoveT]
    best: RankedMove[MoveT]
    cost: float
    costly: bool
    reason: str | None = None


class Review(Record, Generic[MoveT], frozen=True):
    """A seat's real choices in a finished game, each judged by what the seat knew then."""

    seat: Seat
    moves: list[ReviewedMove[MoveT]]
