"""A table played on by the referee's own steps, but without the hashes that make a history."""

from collections.abc import Iterable
from typing import Self, cast

from drey.domain.games.position import CHANCE, OVER
from drey.domain.record.events import Event
from drey.domain.record.facts import MoveMade
from drey.domain.record.secret import Secret
from drey.domain.shapes import Fact, Move
from drey.domain.table import commands, seating
from drey.domain.table.draft import Context, Draft
from drey.domain.table.evolve import evolve
from drey.domain.table.filter import SeenEvent
from drey.domain.table.guards import require_status
from drey.domain.table.local import LOCAL_KEY, LocalTable
from drey.domain.table.state import Table
from drey.domain.terms import HOST, Viewer


class _UnhashedDraft(Draft):
    def record(self, fact: Fact) -> None:
        event = Event(self.table.version + 1, self.now, fact.kind, fact, "", "")
        self.events.append(event)
        evolve(self.table, event)


class UnhashedTable(LocalTable):
    """For imagining and for training. It takes moves alone, and may lack its first events."""

    def __init__(self, table: Table, secret: Secret, events: Iterable[Event] = ()) -> None:
        self._draft = _UnhashedDraft(table.copy(), Context(0, secret, LOCAL_KEY))
        self._draft.events += events
        self.table, self.events, self.secret = self._draft.table, self._draft.events, secret

    def copy(self) -> Self:
        return type(self)(self.table, self.secret, self.events)

    def start(self) -> None:
        seating.start(self._draft, commands.Start(HOST))

    def play(self, move: Move) -> list[Event]:
        table = self.table
        require_status(table, "a move", "playing")
        table.game.check_move(table.in_play, move)
        told = len(self.events)
        self.make(move, cast("int", table.game.code_of(move)))
        return self.events[told:]

    def make(self, move: Move, code: int) -> None:
        """A move that is known to be legal. No clock runs here, so it need not go by `evolve`."""
        table, position = self.table, self.table.in_play
        facts: list[Fact] = [MoveMade(position.to_move, len(table.movers), move, "human")]
        table.movers.append(position.to_move)
        notes = position.notes = []
        position.apply(code)
        position.notes = None
        if notes:
            facts += table.game.narrate(position, notes)
        for fact in facts:
            table.version += 1
            self.events.append(Event(table.version, table.last_at, fact.kind, fact, "", ""))
        table.head = ""
        if position.to_move in (CHANCE, OVER):
            self._draft.run_on()

    def seen_by(self, viewer: Viewer, after: int = 0) -> list[SeenEvent]:
        lacking = self.table.version - len(self.events)
        return super().seen_by(viewer, max(0, after - lacking))
