"""What can be seen of a game of Sneaky Squirrels."""

from typing import Annotated, Literal

from msgspec import Meta

from drey.domain.games.squirrels.facts import Eaten, FoodCard, FoxCard, ParkCell, Season
from drey.domain.games.squirrels.moves import Column, Row, Side
from drey.domain.games.squirrels.options import FoodKind
from drey.domain.shapes import Record, State
from drey.domain.terms import Seat

Phase = Literal["setup", "place", "act", "bury", "discard", "over"]


class ParkSpace(Record, frozen=True):
    """A cell, and what can be seen there. Nobody sees a buried card, not even who buried it."""

    row: Row
    column: Column
    has_card: bool
    fox_edge: Annotated[bool, Meta(description="The fox bars entering and digging here.")]


class ParkWoods(Record, frozen=True):
    """The face-down pile along one edge. It has no cards in winter."""

    side: Side
    cards: int


class FoxState(Record, frozen=True):
    """The fox and its deck."""

    side: Annotated[Side | None, Meta(description="The Woods that it is in. Null in winter.")]
    cards_left: Annotated[int, Meta(description="How many more times it will move.")]
    revealed: Annotated[list[FoxCard], Meta(description="The cards turned so far, oldest first.")]


class FoodHand(Record, frozen=True):
    """A seat's hand. `cards` is null for anyone else."""

    count: int
    cards: list[FoodCard] | None


class SquirrelState(Record, frozen=True):
    """A seat's squirrel and cards."""

    seat: Seat
    cell: Annotated[ParkCell | None, Meta(description="Null until placed, and once it survives.")]
    hand: FoodHand
    discarded: Annotated[int, Meta(description="How many cards it has discarded face down.")]
    eaten: list[FoodCard]
    nutrition: Eaten
    survived: bool


class SquirrelsState(State, frozen=True, tag="squirrels"):
    """The Park, the Woods around it, the fox and the squirrels."""

    phase: Annotated[
        Phase,
        Meta(
            description="What is asked of the seat to move: to `place` its squirrel, to `act` "
            "(step, dig, forage or end the turn), to `bury` after a dig, or to `discard` after "
            "foraging."
        ),
    ]
    season: Season
    round: Annotated[int, Meta(description="From 1 in each season; 0 until all are placed.")]
    rounds: Annotated[int, Meta(description="How many rounds this season has.")]
    moves_left: Annotated[int, Meta(description="The steps left in this turn.")]
    actions_left: Annotated[int, Meta(description="The digs and forages left in this turn.")]
    goal: Annotated[int, Meta(description="The nutrition that a squirrel needs to survive.")]
    rows: int
    columns: int
    park: Annotated[list[ParkSpace], Meta(description="Every cell, row by row.")]
    hole: Annotated[ParkCell | None, Meta(description="The cell that waits for a `bury`.")]
    woods: Annotated[list[ParkWoods], Meta(description="North, east, south and west.")]
    fox: FoxState
    squirrels: list[SquirrelState]
    food: Annotated[list[FoodKind], Meta(description="The Deck Contents card.")]
