"""A table played on by the referee's own steps, but without the hashes that make a history."""

from collections.abc import Iterable
from typing import Self

from drey.domain.record.events import Event
from drey.domain.record.facts import MoveMade
from drey.domain.record.secret import Secret
from drey.domain.shapes import Fact, Move
from drey.domain.table.draft import Context, Draft
from drey.domain.table.evolve import evolve
from drey.domain.table.filter import SeenEvent
from drey.domain.table.guards import require_status
from drey.domain.table.local import LOCAL_KEY, LocalTable
from drey.domain.table.state import Table
from drey.domain.terms import Viewer


class _Unchained(Draft):
    def record(self, fact: Fact) -> None:
        event = Event(self.table.version + 1, self.now, fact.kind, fact, "", "")
        self.events.append(event)
        evolve(self.table, event)


class Sketch(LocalTable):
    """For imagining and for training. It takes moves alone, and may lack its first events."""

    def __init__(self, table: Table, secret: Secret, events: Iterable[Event] = ()) -> None:
        self._draft = _Unchained(table.copy(), Context(0, secret, LOCAL_KEY))
        self._draft.events += events
        self.table, self.events, self.secret = self._draft.table, self._draft.events, secret

    def copy(self) -> Self:
        return type(self)(self.table, self.secret, self.events)

    def play(self, move: Move) -> list[Event]:
        table, told = self.table, len(self.events)
        require_status(table, "a move", "playing")
        position = table.in_play
        table.game.check_move(position, move)
        self._draft.play(MoveMade(position.to_move, table.ply, move, "human"))
        return self.events[told:]

    def seen_by(self, viewer: Viewer, after: int = 0) -> list[SeenEvent]:
        lacking = self.table.version - len(self.events)
        return super().seen_by(viewer, max(0, after - lacking))
