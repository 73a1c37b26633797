"""A history as sentences and drawn boards, whole or as one seat saw it."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from drey.audit.telling.terminal import inert
from drey.domain.record.events import Event
from drey.domain.record.facts import MoveMade
from drey.domain.table.evolve import evolve, fold
from drey.domain.table.filter import SeenEvent, seen_by
from drey.domain.table.state import Table
from drey.domain.table.views import view_of
from drey.domain.terms import Seat

_MARGIN = 6


def story(events: Sequence[Event], seat: Seat | None) -> Iterator[str]:
    """A sentence for each event, and the board before each turn and at the end."""
    table = fold(events[:1])
    yield _heading(table, seat)
    yield _sentence(events[0], table, seat)
    drawn_turn = None
    for event in events[1:]:
        if isinstance(event.data, MoveMade) and table.in_play.turn != drawn_turn:
            drawn_turn = table.in_play.turn
            yield from [*_board(table, seat), ""]
        evolve(table, event)
        yield _sentence(event, table, seat)
    yield from _board(table, seat)


def moment(events: Sequence[Event], seat: Seat | None) -> Iterator[str]:
    """The last of these events, and the table as it left it."""
    table = fold(events)
    yield _heading(table, seat)
    yield _sentence(events[-1], table, seat)
    yield from _board(table, seat)
    if table.to_move is not None:
        yield from ["", f"{_names(table)[table.to_move]} is to move, at ply {table.ply}."]


def record(events: Sequence[Event], seat: Seat | None) -> dict[str, Any]:
    """For programs: each event with its sentence, and the view after the last."""
    table, told = None, []
    for event in events:
        table = evolve(table, event)
        shown = _shown(event, seat)
        told.append(msgspec.structs.asdict(shown) | {"text": shown.data.told(table.names)})
    table = fold(events)
    return {
        "seat": seat,
        "version": table.version,
        "events": told,
        "view": view_of(table, seat),
        "secrets": _secrets(table, seat, table.names),
    }


def _shown(event: Event, seat: Seat | None) -> Event | SeenEvent:
    return event if seat is None else seen_by(seat, event)


def _heading(table: Table, seat: Seat | None) -> str:
    eyes = "with nothing hidden" if seat is None else f"as seat {seat} saw it"
    return inert(f"{table.game.name}, table {table.id}, {eyes}")


def _sentence(event: Event, table: Table, seat: Seat | None) -> str:
    return inert(f"{event.version:>{_MARGIN - 2}}  {_shown(event, seat).data.told(_names(table))}")


def _board(table: Table, seat: Seat | None) -> list[str]:
    if table.position is None:
        return []
    names = _names(table)
    drawing = table.game.state(table.position, seat).drawn(names).split("\n")
    lines = [*drawing, *_secrets(table, seat, names)]
    return ["", *((" " * _MARGIN + inert(line)).rstrip() for line in lines)]


def _secrets(table: Table, seat: Seat | None, names: Sequence[str]) -> list[str]:
    if seat is not None or table.position is None:
        return []
    return table.game.secrets(table.position, names)


def _names(table: Table) -> list[str]:
    """Nobody can pass for another by taking the same name."""
    names = [inert(name) for name in table.names]
    return [f"{n} (seat {seat})" if names.count(n) > 1 else n for seat, n in enumerate(names)]
