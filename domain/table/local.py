"""A table refereed in this process, by the same decisions as a server's."""

from collections.abc import Mapping
from copy import copy
from typing import Any, Self, cast

from drey.domain.record.codec import encode_event
from drey.domain.record.events import Event
from drey.domain.record.secret import Secret
from drey.domain.record.signing import KEY_BYTES, ServerKey, Signer
from drey.domain.refusals import Cause, Refusal
from drey.domain.shapes import Move
from drey.domain.table import commands
from drey.domain.table.decide import create, decide
from drey.domain.table.draft import Context
from drey.domain.table.filter import SeenEvent, seen_by
from drey.domain.table.opening import options_from
from drey.domain.table.views import AnyView, view_of
from drey.domain.terms import HOST, Holder, Millis, Seat, Viewer

LOCAL_KEY = ServerKey(bytes(KEY_BYTES))
"""Anyone can sign with this key, so it vouches for nothing."""


class LocalTable:
    """Keeps a table's events in a list. Time stands at `now` until the caller moves it."""

    def __init__(
        self, command: commands.Create, secret: Secret, signer: Signer = LOCAL_KEY, now: Millis = 0
    ) -> None:
        self.secret = secret
        self.signer = signer
        self.now = now
        decision = create(command, Context(now, secret, signer))
        self.table = decision.table
        self.events = decision.events

    @classmethod
    def started(
        cls,
        game: str,
        seats: int,
        options: Mapping[str, Any] | None = None,
        *,
        seed: int | str | Secret,
        first_seat: Seat | None = None,
    ) -> Self:
        """A table in play, with a person in every seat."""
        local = cls.full(game, seats, options, seed=seed)
        local.submit(commands.Start(HOST, first_seat=first_seat))
        return local

    @classmethod
    def full(
        cls, game: str, seats: int, options: Mapping[str, Any] | None, *, seed: int | str | Secret
    ) -> Self:
        """One that waits only for its start."""
        chosen = options_from(game, options or {})
        seeded = not isinstance(seed, Secret)
        secret = seed if isinstance(seed, Secret) else Secret.from_seed(seed)
        terms = commands.Create(
            table="local", game=game, seats=seats, options=chosen, seeded=seeded
        )
        local = cls(terms, secret)
        for seat in range(seats):
            local.submit(commands.Join(f"Seat {seat}"))
        return local

    def copy(self) -> Self:
        twin = copy(self)
        twin.events = [*self.events]
        return twin

    def submit(self, command: commands.Command) -> list[Event]:
        decision = decide(self.table, command, Context(self.now, self.secret, self.signer))
        self.table = decision.table
        self.events += decision.events
        return decision.events

    def holder(self, seat: Seat) -> Holder:
        return cast("Holder", self.table.seats[seat].holder)

    def legal_moves(self) -> list[Move]:
        """Those of whichever seat is to move."""
        table = self.table
        return [] if table.to_move is None else table.game.legal_moves(table.position)

    def play(self, move: Move) -> list[Event]:
        """Makes a move for the person who is to move."""
        seat = self.table.to_move
        if seat is None:
            raise Refusal(Cause.WRONG_STATUS, f"the table is {self.table.status}")
        return self.submit(commands.MakeMove(self.holder(seat), self.table.ply, move))

    def view(self, viewer: Viewer) -> AnyView:
        return view_of(self.table, viewer)

    def seen_by(self, viewer: Viewer, after: int = 0) -> list[SeenEvent]:
        return [seen_by(viewer, event) for event in self.events[after:]]

    def history(self) -> bytes:
        return b"".join(encode_event(event) + b"\n" for event in self.events)
