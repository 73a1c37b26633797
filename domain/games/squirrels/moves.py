"""What a seat can do in Sneaky Squirrels. Only the cards that it buries or discards are secret."""

from typing import Annotated, Literal, get_args

from msgspec import UNSET, Meta, UnsetType

from drey.domain.games.squirrels.grid import LONGEST_SIDE
from drey.domain.games.squirrels.options import FoodName
from drey.domain.shapes import Move, OpenMove

Row = Annotated[int, Meta(ge=0, lt=LONGEST_SIDE, description="A row, from 0 in the north.")]
Column = Annotated[int, Meta(ge=0, lt=LONGEST_SIDE, description="A column, from 0 in the west.")]
TwoNames = Annotated[
    tuple[FoodName, ...], Meta(min_length=2, max_length=2, description="Two cards, in any order.")
]
Side = Literal["north", "east", "south", "west"]
SIDE_NAMES: tuple[Side, ...] = get_args(Side)


class PlaceSquirrel(OpenMove, frozen=True, tag="place_squirrel"):
    """Start on this cell, which is off the fox's edge. Squirrels may share a cell."""

    shown = "row column"
    row: Row
    column: Column


class SquirrelStep(OpenMove, frozen=True, tag="step"):
    """Spend one of the turn's two moves to go to this adjacent cell."""

    shown = "row column"
    row: Row
    column: Column


class SquirrelDig(OpenMove, frozen=True, tag="dig"):
    """Dig up the card in this adjacent cell. In fall `bury` follows; in winter it is eaten."""

    shown = "row column"
    row: Row
    column: Column


class SquirrelBurySeen(Move, frozen=True, tag="bury"):
    """A card went face down into the cell just dug. Only the seat that buried it sees `card`."""

    card: FoodName | UnsetType = UNSET


class SquirrelBury(Move, frozen=True, tag="bury"):
    """Put one of the three cards in hand, perhaps the one just dug up, into the cell just dug."""

    card: FoodName

    def seen(self, *, own: bool) -> SquirrelBurySeen:
        return SquirrelBurySeen(self.card if own else UNSET)


class SquirrelForage(OpenMove, frozen=True, tag="forage"):
    """Take the top two cards of the Woods along the squirrel's edge. `discard_food` follows."""

    shown = "woods"
    woods: Side


class SquirrelDiscardSeen(Move, frozen=True, tag="discard_food"):
    """Two cards left the game face down. Only the seat that discarded them sees `cards`."""

    cards: TwoNames | UnsetType = UNSET


class SquirrelDiscard(Move, frozen=True, tag="discard_food"):
    """After foraging, put two of the four cards in hand out of the game."""

    cards: TwoNames

    def seen(self, *, own: bool) -> SquirrelDiscardSeen:
        return SquirrelDiscardSeen(self.cards if own else UNSET)


class SquirrelEndTurn(OpenMove, frozen=True, tag="end_turn"):
    """End the turn, giving up what is left of it. In winter a possible dig must come first."""


_OPEN_TYPES = (PlaceSquirrel, SquirrelStep, SquirrelDig, SquirrelForage, SquirrelEndTurn)
MOVE_TYPES = (*_OPEN_TYPES, SquirrelBury, SquirrelDiscard)
SEEN_MOVE_TYPES = (*_OPEN_TYPES, SquirrelBurySeen, SquirrelDiscardSeen)
