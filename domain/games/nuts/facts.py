"""What happens in Hide Your Nuts, beyond what the moves themselves say."""

from msgspec import UNSET, UnsetType

from drey.domain.games.nuts.names import (
    Card,
    DefenseCard,
    Place,
    SpotCard,
)
from drey.domain.shapes import Fact, PublicFact
from drey.domain.terms import Seat, Viewer


class CardsDealt(Fact, frozen=True):
    """A seat's first hand. Only that seat sees the `cards`."""

    kind = "cards_dealt"
    seat: Seat
    count: int
    cards: list[Card] | UnsetType = UNSET

    def seen_by(self, viewer: Viewer) -> "CardsDealt":
        return CardsDealt(self.seat, self.count, self.cards if viewer == self.seat else UNSET)


class CardsDrawn(Fact, frozen=True):
    """A seat drew at the start of its turn. Only that seat sees the `cards`."""

    kind = "cards_drawn"
    seat: Seat
    count: int
    cards: list[Card] | UnsetType = UNSET

    def seen_by(self, viewer: Viewer) -> "CardsDrawn":
        return CardsDrawn(self.seat, self.count, self.cards if viewer == self.seat else UNSET)


class CardsTraded(Fact, frozen=True):
    """`seat` gave `target` one card and took another. Only those two see which."""

    kind = "cards_traded"
    seat: Seat
    target: Seat
    given: Card | UnsetType = UNSET
    taken: Card | UnsetType = UNSET

    def seen_by(self, viewer: Viewer) -> "CardsTraded":
        if viewer in (self.seat, self.target):
            return CardsTraded(self.seat, self.target, self.given, self.taken)
        return CardsTraded(self.seat, self.target)


class NutLost(PublicFact, frozen=True):
    """A spot of `seat` lost one nut to an action card. If `stolen`, the attacker now has it."""

    kind = "nut_lost"
    shown = "seat spot spot_card stolen"
    seat: Seat
    spot: Place
    spot_card: SpotCard
    stolen: bool


class DefenseLost(PublicFact, frozen=True):
    """A spot of `seat` lost this Guardian Squirrel or Second Defense to the discard pile."""

    kind = "defense_lost"
    shown = "seat spot spot_card card"
    seat: Seat
    spot: Place
    spot_card: SpotCard
    card: DefenseCard


class SpotLost(PublicFact, frozen=True):
    """A spot was discarded, empty or wrecked with its `nuts`. Later spots move up one place."""

    kind = "spot_lost"
    shown = "seat spot spot_card nuts"
    seat: Seat
    spot: Place
    spot_card: SpotCard
    nuts: int


class NutsDropped(PublicFact, frozen=True):
    """Loose nuts went back to the supply, by `drop_nuts` or as plainly none could be placed."""

    kind = "nuts_dropped"
    shown = "seat nuts"
    seat: Seat
    nuts: int


FACT_TYPES = (CardsDealt, CardsDrawn, CardsTraded, NutLost, DefenseLost, SpotLost, NutsDropped)
