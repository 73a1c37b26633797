"""What a seat has learned from its own filtered events."""

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from drey.ai.search.worlds import Worlds
from drey.domain.games.dice import Dice
from drey.domain.games.game import AnyGame
from drey.domain.shapes import Fact
from drey.domain.terms import Seat

GameT = TypeVar("GameT", bound=AnyGame)


class Knowledge(ABC, Generic[GameT]):
    """One seat's memory of one game."""

    def __init__(self, game: GameT, seat: Seat, first_seat: Seat) -> None:
        self.game = game
        self.seat = seat
        self.first_seat = first_seat

    @abstractmethod
    def observe(self, fact: Fact) -> None:
        """Takes each move, shuffle and fact of the game since play began, as the seat saw it."""

    @abstractmethod
    def worlds(self, recall: float, dice: Dice) -> Worlds:
        """What may be true now that some seat is to move. Asking changes no memory.

        With `recall` under 1 the dice decide what has been forgotten, but never what is in sight.
        """
