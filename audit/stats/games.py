"""What is counted of one history."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, cast

import msgspec
from msgspec import Struct

from drey.audit.replay.deals import DealRecord
from drey.audit.report import Report, Summary
from drey.audit.stats.measures import Measures, measured
from drey.audit.verification import CheckedHistory, Checks, judge
from drey.domain.record import facts
from drey.domain.record.events import Event
from drey.domain.table.placings import placings
from drey.domain.table.state import Table
from drey.domain.terms import Author, Level, Millis, Seat


class SeatPlayed(Struct, frozen=True):
    """A `player` has a handle, a bot a `level`, and a guest neither. No result leaves the rest."""

    name: str
    player: str | None
    level: Level | None
    score: int | None = None
    rank: int | None = None
    won: bool | None = None
    """False where a bot won in a person's place."""


class MovePlayed(NamedTuple):
    ply: int
    version: int
    at: Millis
    took: Millis
    seat: Seat
    by: Author
    is_signed: bool
    move: dict[str, Any]


class Game(Struct, frozen=True, kw_only=True):
    summary: Summary
    options: str
    commitment: str
    is_rated: bool
    tournament: str | None
    created_at: Millis
    ended_at: Millis
    first_seat: Seat | None
    bot_version: int | None
    seats: list[SeatPlayed]
    moves: list[MovePlayed]
    measures: Measures
    deal: DealRecord | None
    """None for a table that never started."""


def verified_game(checked: CheckedHistory, *, with_moves: bool) -> tuple[Report, Game | None]:
    report, table, events = judge(checked, Checks()), checked.outcome, checked.events
    if report.table is None or not isinstance(table, Table):
        return report, None
    recorded = [event.data for event in events]
    return report, Game(
        summary=report.table,
        options=msgspec.json.encode(table.terms.options).decode(),
        commitment=table.terms.commitment,
        is_rated=table.is_rated,
        tournament=table.terms.tournament or None,
        created_at=table.created_at,
        ended_at=table.last_at,
        first_seat=next((f.first_seat for f in recorded if type(f) is facts.PlayBegan), None),
        bot_version=table.bot_version,
        seats=[*_seats(table, report.table)],
        moves=[*_moves(events)] if with_moves else [],
        deal=DealRecord.of(table, report) if table.has_started else None,
        measures=measured(
            (fact.pile, cast("list[str]", fact.order))
            for fact in recorded
            if type(fact) is facts.PileShuffled
        ),
    )


def _seats(table: Table, summary: Summary) -> Iterator[SeatPlayed]:
    placed = placings(table)
    for seat, occupant in enumerate(table.seats):
        is_bot = occupant.controller == "bot" and occupant.holder is None
        who = (
            occupant.name or "",
            occupant.player.handle if occupant.player else None,
            occupant.level if is_bot else None,
        )
        if summary.result is None:
            yield SeatPlayed(*who)
        else:
            yield SeatPlayed(*who, summary.result.scores[seat], placed[seat].rank, placed[seat].won)


def _moves(events: Sequence[Event]) -> Iterator[MovePlayed]:
    asked_at = 0
    for event in events:
        if type(fact := event.data) is facts.MoveMade:
            took, move = event.at - asked_at, msgspec.to_builtins(fact.move)
            is_signed = bool(fact.signature)
            yield MovePlayed(
                fact.ply, event.version, event.at, took, fact.seat, fact.by, is_signed, move
            )
        if type(fact) in (facts.MoveMade, facts.PlayBegan):
            asked_at = event.at
