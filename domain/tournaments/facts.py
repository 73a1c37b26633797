"""What can happen in a tournament. These are a stored format."""

from typing import Any

from msgspec import UNSET, UnsetType

from drey.domain.shapes import Record
from drey.domain.terms import Level, PlayerKind
from drey.domain.tournaments.schedule import Plan


class _Tagged(Record, frozen=True, tag_field="type"):
    pass


class Announced(_Tagged, frozen=True, tag="announced"):
    """The terms. `options` spells out every one."""

    id: str
    name: str
    organiser: str
    game: str
    seats: int
    rounds: int
    turn_seconds: int
    options: dict[str, Any]
    bots: tuple[Level, ...]
    rated: bool


class Entered(_Tagged, frozen=True, tag="entered"):
    """A player entered, or changed the key with which they will sign, or whether they cut."""

    handle: str
    kind: PlayerKind
    public_key: str | None
    cut: bool | UnsetType = UNSET


class Withdrew(_Tagged, frozen=True, tag="withdrew"):
    handle: str


class DroppedOut(_Tagged, frozen=True, tag="dropped_out"):
    """An entrant's account was closed or barred after the start. No more of their tables open."""

    handle: str


class Started(_Tagged, frozen=True, tag="started"):
    plan: Plan


class TableOpened(_Tagged, frozen=True, tag="table_opened"):
    """The table of this fixture is to exist from now on."""

    number: int


class TablePlayed(_Tagged, frozen=True, tag="table_played"):
    """How a table ended. One whose ending a failover took back is played, and told, again."""

    number: int
    head: str
    ranks: tuple[int, ...]
    """By seat, and none if it was abandoned."""
    absent: tuple[int, ...]
    """The seats that were lost without a move."""
    present: tuple[int, ...]
    """Those whose own player moved."""


class CalledOff(_Tagged, frozen=True, tag="called_off"):
    """No more tables are opened."""

    by_operator: bool | UnsetType = UNSET


class Answered(_Tagged, frozen=True, tag="answered"):
    """A keyed command's digests. Stored streams hold these, but new ones go beside the event."""

    key: str
    content: str


TournamentFact = (
    Announced
    | Entered
    | Withdrew
    | DroppedOut
    | Started
    | TableOpened
    | TablePlayed
    | CalledOff
    | Answered
)
