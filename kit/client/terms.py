"""The keywords of the calls that take many. They are the fields of the API's request bodies."""

from collections.abc import Sequence
from typing import Literal, TypedDict

from drey.domain.terms import Level
from drey.kit.plain import Json


class TableTerms(TypedDict, total=False):
    name: str | None
    options: Json
    bot_level: Level
    bot_levels: Sequence[Level | None]
    turn_seconds: int | None
    hints: bool
    listed: bool
    seed: int | str
    invite: Sequence[str]
    rated: bool
    start: Literal["now", "when_full"] | None


class SeatTerms(TypedDict, total=False):
    name: str
    seat: int


class StartTerms(TypedDict, total=False):
    first_seat: int
    bot_levels: Sequence[Level | None]


class SeekTerms(TypedDict, total=False):
    rated: bool
    bots_after: int | None


class TournamentTerms(TypedDict, total=False):
    options: Json
    bots: Sequence[Level]
    rated: bool
