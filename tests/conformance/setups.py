"""Every way to set up a table of every game, and random play at them."""

import random
from functools import cache
from importlib import import_module
from typing import NamedTuple

import pytest

from drey.domain.catalog import GAMES
from drey.domain.table.local import LocalTable


class Setup(NamedTuple):
    game: str
    seats: int
    variant: int

    def __str__(self):
        return f"{self.game}-{self.seats}-seats-options-{self.variant}"

    @property
    def oracle(self):
        return oracle_of(self.game)

    @property
    def options(self):
        return choices_of(self.game, self.seats)[self.variant]

    @property
    def viewers(self):
        return [None, *range(self.seats)]

    def start(self, seed):
        return LocalTable.started(self.game, self.seats, self.options, seed=seed)


def oracle_of(game):
    return import_module(f"tests.domain.games.{game}.oracle")


def choices_of(game, seats):
    """The oracle's `OPTIONS`, and from its `options_for` any that fit this seat count alone."""
    oracle = oracle_of(game)
    return oracle.OPTIONS + (oracle.options_for(seats) if hasattr(oracle, "options_for") else [])


def setups_of(game):
    seats = range(GAMES[game].min_seats, GAMES[game].max_seats + 1)
    return [Setup(game, n, variant) for n in seats for variant in range(len(choices_of(game, n)))]


SETUPS = [setup for game in GAMES for setup in setups_of(game)]
every_setup = pytest.mark.parametrize("setup", SETUPS, ids=str)
every_game = pytest.mark.parametrize("game", GAMES)


def random_play(local, rng):
    """Yields the table before each move and at the end, and picks the moves between."""
    while not local.table.is_over:
        yield local.table
        local.play(rng.choice(local.legal_moves()))
    yield local.table


@cache
def moves_of(game):
    """A wide choice of this game's moves, most of them illegal at any one moment."""
    found = {}
    setups = setups_of(game)
    for setup in setups[:: max(1, len(setups) // 6)] + setups[-3:]:
        local = setup.start(f"moves {setup}")
        for _ in random_play(local, random.Random(str(setup))):
            found.update(dict.fromkeys(local.legal_moves()))
    return list(found)
