"""How a game's moves are numbered, and what a seat knows is laid out as small counts."""

from abc import ABC, abstractmethod
from math import prod
from typing import ClassVar, Generic, NamedTuple, TypeVar

from drey.ai.learning.observer import Observer
from drey.domain.games.game import AnyGame
from drey.domain.record.facts import MoveMade
from drey.domain.shapes import Fact, Move, State
from drey.domain.terms import Seat

GameT = TypeVar("GameT", bound=AnyGame)
StateT = TypeVar("StateT", bound=State)


class Field(NamedTuple):
    start: int
    stop: int
    shape: tuple[int, ...]
    high: int


class Encoding(ABC, Generic[GameT, StateT]):
    """It is given filtered facts and states alone.

    Seats are counted from the observer, who is 0, so that one policy can play them all.
    """

    remembers: ClassVar[frozenset[type]]
    """The facts that `remember` is given, and the moves, both as they are sent and as seen."""
    observer: ClassVar[type[Observer] | None] = None
    """Compiled code that writes the very same observations from the position, if there is any."""

    def __init__(self, game: GameT) -> None:
        self.game = game
        self.seats = game.seats
        self.fields: dict[str, Field] = {}
        self.size = 0
        self.to_move = self.field("to_move", self.seats)
        self.first_seat = self.field("first_seat", self.seats)

    def field(self, name: str, *shape: int, high: int = 1) -> int:
        """Adds a field, and gives the index of its first cell."""
        start, self.size = self.size, self.size + prod(shape)
        self.fields[name] = Field(start, self.size, shape, high)
        return start

    def is_memorable(self, fact: Fact) -> bool:
        return type(fact.move if type(fact) is MoveMade else fact) in self.remembers

    @abstractmethod
    def actions(self, seat: Seat) -> list[Move]:
        """Every move that could ever be legal for the seat. All seats have as many."""

    @abstractmethod
    def remember(self, cells: bytearray, seat: Seat, fact: Fact) -> None:
        """Changes the cells that are the seat's memory. They last from move to move."""

    @abstractmethod
    def show(self, cells: bytearray, seat: Seat, state: StateT) -> None:
        """Fills in the others, which are zero."""
