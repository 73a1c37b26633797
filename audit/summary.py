"""What a sound history says of its table, and what it leaves to the server's word."""

from collections.abc import Iterator, Sequence
from typing import cast

from msgspec import UNSET
from msgspec.structs import replace

from drey.audit.report import Entropy, Summary
from drey.audit.signers import signed_seats
from drey.domain.record import facts
from drey.domain.record.events import Event
from drey.domain.table.local import LOCAL_KEY
from drey.domain.table.state import Table
from drey.domain.words.narrator import names_at


def summarised(table: Table, events: Sequence[Event]) -> Summary:
    ending = cast("facts.TableEnded", table.ending)
    moves = (event.data for event in events if type(event.data) is facts.MoveMade)
    return Summary(
        id=table.id,
        game=table.terms.game,
        names=table.names,
        events=table.version,
        moves=table.ply,
        bot_moves=sum(move.by in ("bot", "timeout") for move in moves),
        head=table.head,
        ending=ending.reason,
        result=ending.result,
        public_key=ending.public_key,
        seeded=table.terms.seeded,
        entropy=_entropy(table, events),
        signed=signed_seats(table, events),
        called=names_at(table),
        origin=table.terms.practice or None,
    )


def _entropy(table: Table, events: Sequence[Event]) -> list[Entropy]:
    given: list[Entropy] = []
    host: facts.SeatTaken | None = None
    for event in events:
        match fact := event.data:
            case facts.SeatTaken():
                host = fact if fact.host else host
                if fact.entropy is not None:
                    given.append(Entropy(event.version, fact.seat, fact.name, stayed=True))
            case facts.SeatVacated():
                host = None if host and host.seat == fact.seat else host
                given = [replace(g, stayed=False) if g.seat == fact.seat else g for g in given]
            case facts.TableStarted():
                if fact.entropy is not None:
                    seat, name = (host.seat, host.name) if host else (None, None)
                    given.append(Entropy(event.version, seat, name, stayed=True))
            case facts.CutRevealed():
                given.append(Entropy(event.version, fact.seat, table.names[fact.seat], stayed=True))
            case facts.PlayBegan():
                break
    return given


def warnings(summary: Summary, table: Table, events: Sequence[Event]) -> Iterator[str]:
    """Each names a freedom that the server had, and that no check can take away."""
    if summary.public_key == LOCAL_KEY.public_key:
        yield "the signing key is that of local tables, with which anyone can sign"
    if origin := summary.origin:
        source = f"table {origin.table}" if origin.table else f"the history with head {origin.head}"
        yield f"it is practice, from seat {origin.seat}'s decision at ply {origin.ply} of {source}"
    if summary.seeded:
        yield "the table was seeded, so its host could know every shuffle"
    if timeouts := sum(event.type == facts.TurnTimedOut.kind for event in events):
        yield f"turns that timed out by the server's own clock: {timeouts}"
    for event in events:
        if type(fact := event.data) is facts.SeatResigned and fact.reason == "idle":
            yield f"seat {fact.seat} was resigned {_after_idling(events, event.version)}"
    if table.ending and table.ending.idle_seconds is not UNSET:
        yield f"the table was ended {_after_idling(events, table.version)}"
    if summary.ending == "operator":
        yield "the server's operator ended the table, and could have known how the game stood"


def _after_idling(events: Sequence[Event], version: int) -> str:
    seconds = (events[version - 1].at - events[version - 2].at) // 1000
    return f"after {seconds:,} s idle, by the server's own clock and limit"
