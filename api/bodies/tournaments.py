"""What the routes for tournaments give."""

from typing import Annotated, Any

from msgspec import UNSET, Meta, UnsetType

from drey.api.bodies.answers import NextCursor
from drey.domain.shapes import Record
from drey.domain.terms import Level, Millis, PlayerKind
from drey.domain.tournaments.state import Stage


class Standing(Record, frozen=True):
    """An entrant: a player of some `kind`, or a built-in `level`."""

    handle: str
    rank: Annotated[int, Meta(description="One more than the number who have more points.")]
    points: Annotated[
        float, Meta(description="For each game, the share of the others beaten. A tie is half.")
    ]
    games: int
    interval: Annotated[
        list[float],
        Meta(description="Low and high: holds the points of one game, with 95% confidence."),
    ]
    kind: PlayerKind | UnsetType = UNSET
    level: Level | UnsetType = UNSET


class Tournament(Record, frozen=True):
    """A tournament's terms, its progress, and its entrants with the most points first."""

    id: str
    name: str
    organiser: str
    status: Stage
    game: str
    seats: int
    rounds: int
    turn_seconds: int
    options: dict[str, Any]
    rated: bool
    called_off: bool
    tables: Annotated[int, Meta(description="How many it has in all; 0 before the start.")]
    tables_played: int
    standings: list[Standing]
    created_at: Millis
    ended_by_operator: Annotated[bool, Meta(description="If so, it is `called_off` too.")]


class TournamentPage(Record, frozen=True):
    """Tournaments, newest first."""

    items: list[Tournament]
    next: NextCursor


class Fixture(Record, frozen=True):
    """One of a tournament's tables."""

    id: Annotated[str, Meta(description="The table's id.")]
    round: Annotated[int, Meta(description="From 1.")]
    status: Annotated[str, Meta(description="`playing`, `finished` or `abandoned`.")]
    entrants: Annotated[list[str], Meta(description="Their handles, by seat.")]
    points: Annotated[list[float], Meta(description="By seat, once it is finished.")]


class FixturePage(Record, frozen=True):
    """A tournament's tables so far, in the order in which they were opened."""

    items: list[Fixture]
    next: NextCursor
