"""The random games that a game is tried in, and what can be found wrong in one."""

import random
from collections.abc import Iterator
from itertools import count
from typing import Any, NamedTuple

import msgspec
from msgspec import inspect as types

from drey.domain.games.kit.describing import bare
from drey.domain.games.kit.face import KitGame
from drey.domain.games.kit.play import Play
from drey.domain.record.secret import Secret
from drey.domain.shapes import Move
from drey.domain.table.local import LocalTable


class Flaw(Exception):
    """`line` is the place in the author's file."""

    def __init__(self, check: str, explanation: str, line: str) -> None:
        super().__init__(check, explanation, line)
        self.check, self.explanation, self.line = check, explanation, line


class Trial(NamedTuple):
    """All that fixes one random game. `Match` with the same arguments has the same deal."""

    game: str
    seats: int
    options: dict[str, Any]
    seed: int

    def table(self, secret: Secret | None = None) -> LocalTable:
        secret = secret or Secret.from_seed(self.seed)
        return LocalTable.started(self.game, self.seats, self.options, seed=secret)

    def chooser(self, purpose: str) -> random.Random:
        return random.Random(f"{purpose} {self.seed}")

    def played(self, moves: list[Move], secret: Secret | None = None) -> LocalTable:
        local = self.table(secret)
        for move in moves:
            local.play(move)
        return local


def trials_of(game: type[KitGame]) -> Iterator[Trial]:
    """Endlessly, going round every seat count and every option at each of its extremes."""
    choices: list[dict[str, Any]] = [{}]
    defaults = msgspec.to_builtins(game.options_type())
    for field in types.type_info(game.options_type).fields:  # type: ignore[attr-defined]
        values = [v for v in _extremes(bare(field.type)) if v != defaults[field.encode_name]]
        choices += [{field.encode_name: value} for value in values]
    setups = [(n, o) for o in choices for n in range(game.min_seats, game.max_seats + 1)]
    for seed in count():
        yield Trial(game.id, *setups[seed % len(setups)], seed)


def _extremes(kind: types.Type) -> tuple[Any, ...]:
    if isinstance(kind, types.IntType):
        return kind.ge, kind.le
    return kind.values if isinstance(kind, types.LiteralType) else (False, True)


def play_of(local: LocalTable) -> Play:
    play: Play = local.table.in_play.play  # type: ignore[attr-defined]
    return play
