"""A history as sentences and drawn boards, whole or as one seat saw it."""

import time
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from drey.domain.record.events import Event
from drey.domain.record.facts import MoveMade
from drey.domain.table.evolve import evolve, fold
from drey.domain.table.filter import SeenEvent, seen_by
from drey.domain.table.state import Table
from drey.domain.table.views import view_of
from drey.domain.terms import Millis, Seat
from drey.domain.words.lines import inert
from drey.domain.words.narrator import Narrator

_MARGIN = 6
_DAY = "%Y-%m-%d"
_CLOCK = "%H:%M:%S"


class Transcript:
    """Of a history up to its last event, for one seat or, with None, with nothing hidden."""

    def __init__(self, events: Sequence[Event], seat: Seat | None) -> None:
        self._events = events
        self._seat = seat
        self._table = fold(events)
        self._narrator = Narrator(self._table, seat)

    def story(self) -> Iterator[str]:
        """A line for each event, and the board before each turn and at the end."""
        yield self._heading()
        table, drawn_turn, day = None, None, None
        for event in self._events:
            if table and isinstance(event.data, MoveMade) and table.in_play.turn != drawn_turn:
                drawn_turn = table.in_play.turn
                yield from [*self._board(table), ""]
            if day != (day := _utc(event.at, _DAY)):
                yield f"{' ' * _MARGIN}{day}, in UTC"
            table = evolve(table, event)
            yield self._line(event, _CLOCK)
        yield from self._board(self._table)

    def moment(self, since: int) -> Iterator[str]:
        """The events from this version on, and the table as they left it."""
        yield self._heading()
        for event in self._events[since - 1 :]:
            yield self._line(event, f"{_DAY} {_CLOCK} UTC")
        yield from self._board(self._table)

    def record(self) -> dict[str, Any]:
        """For programs: each event with its sentence, and the view after the last."""
        shown = map(self._shown, self._events)
        return {
            "seat": self._seat,
            "version": self._table.version,
            "events": [
                msgspec.structs.asdict(event) | {"text": self._narrator.sentence(event.data)}
                for event in shown
            ],
            "view": view_of(self._table, self._seat),
            "secrets": self._secrets(self._table),
        }

    def _shown(self, event: Event) -> Event | SeenEvent:
        return event if self._seat is None else seen_by(self._seat, event)

    def _heading(self) -> str:
        eyes = "with nothing hidden"
        if self._seat is not None:
            eyes = f'as seat {self._seat} saw it. "You" is {self._narrator.voice.names[self._seat]}'
        return inert(f"{self._table.game.name}, table {self._table.id}, {eyes}.")

    def _line(self, event: Event, when: str) -> str:
        move = f"Move {event.data.ply + 1}: " if isinstance(event.data, MoveMade) else ""
        said = self._narrator.sentence(self._shown(event).data)
        return f"{event.version:>{_MARGIN - 2}}  {_utc(event.at, when)}  {move}{said}"

    def _board(self, table: Table) -> list[str]:
        if table.position is None:
            return []
        board = Narrator(table, self._seat).text(view_of(table, self._seat)).board
        lines = [*board.split("\n"), *self._secrets(table)]
        if table.to_move is not None:
            lines.append(
                self._narrator.voice.does(table.to_move, f"are to move, at ply {table.ply}")
            )
        return ["", *((" " * _MARGIN + inert(line)).rstrip() for line in lines)]

    def _secrets(self, table: Table) -> list[str]:
        if self._seat is not None or table.position is None:
            return []
        return table.game.secrets(table.position, self._narrator.voice.names)


def _utc(moment: Millis, form: str) -> str:
    return time.strftime(form, time.gmtime(moment // 1000))
