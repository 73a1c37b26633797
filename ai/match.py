"""A game in this process, for Python programs that want no server."""

import os
from collections.abc import Mapping
from typing import Any

import msgspec

from drey.ai.bot import Bot
from drey.domain.record.codec import union_of
from drey.domain.record.secret import SECRET_BYTES, Secret
from drey.domain.refusals import Cause, Refusal
from drey.domain.table.guards import require_seat_exists, require_status
from drey.domain.table.local import LocalTable
from drey.domain.terms import DEFAULT_LEVEL, LEVELS, Level

Json = dict[str, Any]


class Match:
    """One game, in which the caller moves for every seat.

    Options, moves, views and events are the JSON of the HTTP API, as dicts and lists. Whatever
    breaks a rule raises `Refusal` and changes nothing.
    """

    def __init__(
        self,
        game: str,
        seats: int,
        *,
        options: Mapping[str, Any] | None = None,
        seed: int | str | None = None,
        first_seat: int | None = None,
    ) -> None:
        secret = Secret(os.urandom(SECRET_BYTES)) if seed is None else seed
        self._local = LocalTable.started(game, seats, options, seed=secret, first_seat=first_seat)
        self._bots = [Bot(seat) for seat in range(seats)]
        self._told = [0] * seats

    @property
    def to_move(self) -> int | None:
        """The seat to move, or None once the game is over."""
        return self._local.table.to_move

    @property
    def result(self) -> Json | None:
        """`{"winners": [seat], "scores": [int]}` once the game is over."""
        result: Json | None = self.view()["result"]
        return result

    def legal_moves(self) -> list[Json]:
        """Every move of the seat to move."""
        return [_plain(move) for move in self._local.legal_moves()]

    def play(self, move: Mapping[str, Any]) -> None:
        """Makes a move for the seat to move."""
        game = self._local.table.game
        try:
            typed = msgspec.convert(move, union_of(game.move_types))
        except msgspec.ValidationError as error:
            raise Refusal(Cause.ILLEGAL_MOVE, f"not a move of {game.name}: {error}") from error
        self._local.play(typed)

    def bot_move(self, level: Level = DEFAULT_LEVEL) -> Json:
        """What a bot would do for the seat to move, knowing what that seat does. It is not made."""
        if level not in LEVELS:
            raise ValueError(f"there is no level {level!r}; the levels are {', '.join(LEVELS)}")
        local = self._local
        require_status(local.table, "a move", "playing")
        seat = local.table.in_play.to_move
        for event in local.seen_by(seat, after=self._told[seat]):
            self._bots[seat].observe(event)
        self._told[seat] = local.table.version
        seed = local.secret.bot_seed(local.table.ply)
        return _plain(self._bots[seat].choose(level, seed, hurry=True))

    def view(self, seat: int | None = None) -> Json:
        """The table as this seat sees it now, or with None as a spectator does."""
        return _plain(self._local.view(self._viewer(seat)))

    def events(self, seat: int | None = None) -> list[Json]:
        """All that has happened, as this seat saw it."""
        return [_plain(event) for event in self._local.seen_by(self._viewer(seat))]

    def history(self) -> bytes:
        """The history file of a game that is over."""
        require_status(self._local.table, "the history", "finished")
        return self._local.history()

    def _viewer(self, seat: int | None) -> int | None:
        if seat is not None:
            require_seat_exists(self._local.table, "seat", seat)
        return seat


def _plain(value: msgspec.Struct) -> Json:
    return msgspec.json.decode(msgspec.json.encode(value), type=Json)
