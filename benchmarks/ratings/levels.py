"""Fits the levels' ratings to real games, by the model that rates players."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import log

from benchmarks.bots.matches import kept_tallies
from benchmarks.ratings.pool import Played
from drey.domain.ratings.model import FIRST_RATING, chance_of_top
from drey.domain.terms import LEVELS, Level

_SCALE = 400 / log(10)
_ROUNDS = 40


def ladder_games(game: str) -> list[Played]:
    """Each level's two-seat games against the one below, from the ladder's tallies.

    A tally has only each side's wins, which leaves open how many games of squirrels nobody won.
    There the two seats are taken to survive independently.
    """
    games: list[Played] = []
    rungs = [(upper, lower) for lower, upper in pairwise(LEVELS)]
    for tally in kept_tallies():
        match, (first, second), total = tally.match, tally.wins[:2], tally.games
        for rung in rungs:
            if (match.game, match.players, match.options) != (game, rung, {}):
                continue
            both = round(first * second / total) if game == "squirrels" else first + second - total
            counts = {
                (True, True): both,
                (True, False): first - both,
                (False, True): second - both,
                (False, False): total - first - second + both,
            }
            games += [Played(rung, won) for won, count in counts.items() for _ in range(count)]
    return games


def fitted(games: Iterable[Played]) -> dict[Level, int]:
    """The likeliest ratings, with `medium` at the first rating."""
    decided = Counter(
        tuple(sorted(zip(game.levels, game.won, strict=True)))
        for game in games
        if any(game.won) and not all(game.won)
    )
    ratings = dict.fromkeys(LEVELS, FIRST_RATING)
    for _ in range(_ROUNDS):
        for level in LEVELS:
            ratings[level] += _newton_step(level, ratings, decided)
    shift = FIRST_RATING - ratings["medium"]
    return {level: round(rating + shift) for level, rating in ratings.items()}


def _newton_step(
    level: Level, ratings: dict[Level, float], games: Counter[tuple[tuple[Level, bool], ...]]
) -> float:
    surplus, information = 0.0, 1.0
    for seats, count in games.items():
        if results := [won for held_by, won in seats if held_by == level]:
            chance = _chance(level, seats, ratings)
            surplus += count * (sum(results) - chance * len(results))
            information += count * chance * (1 - chance) * len(results)
    return _SCALE * surplus / information


def _chance(
    level: Level, seats: Sequence[tuple[Level, bool]], ratings: dict[Level, float]
) -> float:
    rivals = [ratings[held_by] for held_by, _ in seats]
    rivals.remove(ratings[level])
    return chance_of_top(ratings[level], rivals, sum(won for _, won in seats))
