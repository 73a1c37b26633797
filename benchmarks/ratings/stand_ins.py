"""Rates a new player who plays just as one level does, in games drawn from those that were kept."""

import random
from collections.abc import Iterator, Sequence

from benchmarks.ratings.pool import Played
from drey.domain.catalog import GAMES
from drey.domain.ledger.entries import Closed, RatedSeat
from drey.domain.ratings.fold import Standing, Standings, rate
from drey.domain.ratings.levels import level_ratings
from drey.domain.ratings.model import chance_of_top
from drey.domain.terms import Level

_HANDLE = "stand-in"


def results_for(game: str, level: Level, games: Sequence[Played]) -> list[Closed]:
    """A result for each seat that the level held, with the stand-in in that seat."""
    return [
        _result(game, played, seat)
        for played in games
        for seat, held_by in enumerate(played.levels)
        if held_by == level
    ]


def modelled_master(game: str, games: Sequence[Played]) -> list[Played]:
    """The same tables with `master` in seat 0, and as many winners, drawn as the model expects.

    They show how fast a rating settles, and not whether the model fits.
    """
    dice, ratings = random.Random(game), level_ratings(game)
    modelled = []
    for played in [*games] * 5:
        levels: tuple[Level, ...] = ("master", *played.levels[1:])
        won: list[bool] = []
        for seat, level in enumerate(levels):
            left = sum(played.won) - sum(won)
            later = [ratings[each] for each in levels[seat + 1 :]]
            won.append(left > 0 and dice.random() < chance_of_top(ratings[level], later, left))
        modelled.append(Played(levels, tuple(won)))
    return modelled


def career(results: Sequence[Closed], seed: int) -> Iterator[Standing]:
    """The stand-in's standing after each game, for ever."""
    dice = random.Random(seed)
    standings: Standings = {}
    while True:
        result = dice.choice(results)
        rate(standings, result)
        yield standings[_HANDLE][result.game]


def _result(game: str, played: Played, own: int) -> Closed:
    ranks = [1 if won else 1 + sum(played.won) for won in played.won]
    seats = tuple(
        RatedSeat(rank, won, _HANDLE, "program")
        if seat == own
        else RatedSeat(rank, won, level=level, bot_version=GAMES[game].bot_version)
        for seat, (level, won, rank) in enumerate(zip(*played, ranks, strict=True))
    )
    return Closed(game=game, table_hash="", head="", ended_at=0, rated=seats)
