"""What the events and the views of every kit game are made of."""

from typing import Any, Literal, Self

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from drey.domain.shapes import Fact, PublicFact, Record, State
from drey.domain.terms import Seat, Viewer

Face = str | int
"""What a card or a die shows."""

PileKind = Literal["pile", "hand", "dice"]


class PileName(Record, frozen=True):
    """A pile, a hand or some dice. No two have the same `name` and `owner`."""

    kind: PileKind
    name: str
    owner: Seat | None


class Sighting(Fact, frozen=True):
    """Only the seats in `viewers` are told the `faces`. If it is null, everyone is."""

    count: int
    viewers: list[Seat] | None
    faces: list[Face] | UnsetType = UNSET

    def seen_by(self, viewer: Viewer) -> Self:
        sees = self.viewers is None or viewer in self.viewers
        return self if sees else replace(self, faces=UNSET)


class CardsMoved(Sighting, frozen=True, kw_only=True):
    """Cards changed piles. Only `viewers` are told the `faces`, or everyone if it is null."""

    kind = "cards_moved"
    source: PileName
    target: PileName


class FacesShown(Sighting, frozen=True, kw_only=True):
    """Cards or dice were shown where they lie: to `viewers`, or to everyone if it is null."""

    kind = "faces_shown"
    pile: PileName


class DiceRolled(Sighting, frozen=True, kw_only=True):
    """Dice were rolled. Only `viewers` are told the `faces`, or everyone if it is null."""

    kind = "dice_rolled"
    pile: PileName


class Announced(PublicFact, frozen=True):
    """The rules said something: what `seat` does, verb first, or without one a whole sentence."""

    kind = "announced"
    shown = "seat text"
    seat: Seat | None
    text: str


class ScoresChanged(PublicFact, frozen=True):
    """The scores by seat, and by how much each has just changed."""

    kind = "scores_changed"
    shown = "scores changes"
    scores: list[int]
    changes: list[int]


FACT_TYPES = (CardsMoved, FacesShown, DiceRolled, Announced, ScoresChanged)


class PileView(PileName, frozen=True):
    """A pile from the bottom up, or a hand or dice in order. A face that is hidden is null."""

    faces: list[Face | None]


class KitState(State, frozen=True):
    """The piles as the viewer sees them, and the game's counters, which everyone sees."""

    piles: list[PileView]
    counters: dict[str, Any]
    seat_counters: dict[str, list[Any]]
    scores: list[int]
