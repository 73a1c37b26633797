"""What happens in Sneaky Squirrels."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType

from drey.domain.games.squirrels.moves import Column, Row, Side
from drey.domain.games.squirrels.options import FoodName, Nutrition
from drey.domain.games.squirrels.pieces import ACROSS, CLOCKWISE, COUNTERCLOCKWISE
from drey.domain.shapes import Fact, PublicFact, Record
from drey.domain.terms import Seat, Viewer

Season = Literal["fall", "winter"]
FoxCard = Literal["clockwise", "counterclockwise", "across"]
Eaten = Annotated[int, Meta(ge=0, description="The nutrition of all that the seat has eaten.")]

FOX_CARD_NAMES: dict[int, FoxCard] = {
    CLOCKWISE: "clockwise",
    COUNTERCLOCKWISE: "counterclockwise",
    ACROSS: "across",
}


class ParkCell(Record, frozen=True):
    """A cell of the Park."""

    row: Row
    column: Column


class FoodCard(Record, frozen=True):
    """The face of a food card. Cards of one name cannot be told apart."""

    name: FoodName
    nutrition: Nutrition


class ParkRoundBegan(PublicFact, frozen=True):
    """A round began. `round` counts from 1 in each season, up to `rounds`."""

    kind = "round_began"
    shown = "season round rounds"
    season: Season
    round: int
    rounds: int


class FoodDug(Fact, frozen=True):
    """In fall, a seat took the card of a cell into its hand. Only that seat sees `card`."""

    kind = "food_dug"
    seat: Seat
    cell: ParkCell
    card: FoodCard | UnsetType = UNSET

    def seen_by(self, viewer: Viewer) -> "FoodDug":
        return FoodDug(self.seat, self.cell, self.card if viewer == self.seat else UNSET)


class FoodForaged(Fact, frozen=True):
    """A seat took the top two cards of a Woods into its hand. Only that seat sees `cards`."""

    kind = "food_foraged"
    seat: Seat
    woods: Side
    cards: list[FoodCard] | UnsetType = UNSET

    def seen_by(self, viewer: Viewer) -> "FoodForaged":
        return FoodForaged(self.seat, self.woods, self.cards if viewer == self.seat else UNSET)


class FoxMoved(PublicFact, frozen=True):
    """A fox card was revealed at the end of a round, and the fox went where it said."""

    kind = "fox_moved"
    shown = "card start end"
    card: FoxCard
    start: Side
    end: Side


class SquirrelPushed(PublicFact, frozen=True):
    """A squirrel on the fox's new edge went one cell away from it."""

    kind = "squirrel_pushed"
    shown = "seat start end"
    seat: Seat
    start: ParkCell
    end: ParkCell


class ParkFallEnded(PublicFact, frozen=True):
    """Every hand was discarded face down, and the fox and the Woods left the game."""

    kind = "fall_ended"


class FoodEaten(PublicFact, frozen=True):
    """In winter, a seat dug up a card and ate it face up. The cell stays empty."""

    kind = "food_eaten"
    shown = "seat cell card nutrition"
    seat: Seat
    cell: ParkCell
    card: FoodCard
    nutrition: Eaten


class SquirrelSurvived(PublicFact, frozen=True):
    """A seat has eaten enough to win. Its squirrel left the Park, and takes no more turns."""

    kind = "squirrel_survived"
    shown = "seat nutrition"
    seat: Seat
    nutrition: Eaten


FACT_TYPES = (
    ParkRoundBegan,
    FoodDug,
    FoodForaged,
    FoxMoved,
    SquirrelPushed,
    ParkFallEnded,
    FoodEaten,
    SquirrelSurvived,
)
