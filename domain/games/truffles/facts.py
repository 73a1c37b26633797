"""What happens in Trüffeln Schnüffeln."""

from typing import Literal

from msgspec import UNSET, UnsetType

from drey.domain.games.truffles.moves import Dots, Oak, Slot
from drey.domain.games.truffles.options import Acorns, Space
from drey.domain.shapes import Fact, PublicFact
from drey.domain.terms import Seat, Viewer


class TrufflesDealt(PublicFact, frozen=True):
    """The face-up truffles on each oak. The expert variant has no such event."""

    kind = "truffles_dealt"
    shown = "oaks"
    oaks: list[list[Dots]]


class AcornRevealed(PublicFact, frozen=True):
    """This slot now lies open, and the one that did is covered."""

    kind = "acorn_revealed"
    shown = "pile acorns"
    pile: Slot
    acorns: Acorns


class PigMoved(PublicFact, frozen=True):
    """A pig ran. With `again` its seat lifts another pile at once."""

    kind = "pig_moved"
    shown = "seat start end ground again"
    seat: Seat
    start: Space
    end: Space
    ground: Literal["bare", "clover", "leaf"]
    again: bool


class TruffleTaken(Fact, frozen=True):
    """A seat took a truffle. Only that seat sees the `dots` of one that is `face_down`."""

    kind = "truffle_taken"
    seat: Seat
    oak: Oak
    face_down: bool
    dots: Dots | UnsetType = UNSET

    def seen_by(self, viewer: Viewer) -> "TruffleTaken":
        sees = viewer == self.seat or not self.face_down
        return TruffleTaken(self.seat, self.oak, self.face_down, self.dots if sees else UNSET)


class LastRoundBegan(PublicFact, frozen=True):
    """A seat completed the first set. The game ends after the last seat's turn."""

    kind = "last_round_began"
    shown = "seat"
    seat: Seat


class TrufflesShown(PublicFact, frozen=True):
    """The expert variant is over, and every seat turns its truffles face up."""

    kind = "truffles_shown"
    shown = "baskets"
    baskets: list[list[Dots]]


FACT_TYPES = (TrufflesDealt, AcornRevealed, PigMoved, TruffleTaken, LastRoundBegan, TrufflesShown)
