"""Real games among the built-in levels, played once and kept on disk to be drawn from.

A file has a line for each game: each seat's level as a digit, from 0 for `easy`, and then a 1 for
each seat that won.
"""

import random
from pathlib import Path
from typing import NamedTuple

from drey.domain.table.local import LocalTable
from drey.domain.terms import LEVELS, Level
from drey.kit.arena import play_out
from drey.kit.players import player_named

FOLDER = Path(__file__).with_name("games")


class Played(NamedTuple):
    levels: tuple[Level, ...]
    won: tuple[bool, ...]


class Pool(NamedTuple):
    """Games of one size. Each seat is `easy`, `medium` or `hard` by lot: `master` is too slow."""

    game: str
    seats: int

    @property
    def path(self) -> Path:
        return FOLDER / f"{self.game}-{self.seats}.txt"

    def games(self) -> list[Played]:
        lines = self.path.read_text().splitlines() if self.path.exists() else []
        return [
            Played(tuple(LEVELS[int(digit)] for digit in levels), tuple(w == "1" for w in won))
            for levels, won in map(str.split, lines)
        ]

    def play_on_to(self, games: int) -> None:
        for number in range(len(self.games()), games):
            line = self._play(f"ratings/{self.path.stem}/{number}")
            with self.path.open("a") as file:
                file.write(line)

    def _play(self, seed: str) -> str:
        levels = random.Random(seed).choices(LEVELS[:-1], k=self.seats)
        local = LocalTable.started(self.game, self.seats, {}, seed=seed)
        showings = play_out(local, [player_named(self.game, level) for level in levels])
        digits = "".join(str(LEVELS.index(level)) for level in levels)
        return f"{digits} {''.join(str(int(each.won)) for each in showings)}\n"
