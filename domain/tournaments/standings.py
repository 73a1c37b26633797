"""Who leads, from nothing but who sat where and how they ranked."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache

from msgspec import Struct

from drey.domain.intervals import wilson

Game = tuple[Sequence[str], Sequence[int]]
"""A table's entrants and their ranks, both by seat. An abandoned table has no ranks."""

_PLACES = 4


class Score(Struct, frozen=True):
    handle: str
    rank: int
    """One more than the number of entrants with more points."""
    points: float
    games: int
    interval: tuple[float, float]
    """Holds the points to be expected of one game, with 95% confidence."""


def points(ranks: Sequence[int]) -> list[Fraction]:
    """By seat: the share of the other seats that it beat, a tie counting half."""
    return [Fraction(halves, 2 * (len(ranks) - 1)) for halves in _halves(tuple(ranks))]


@lru_cache(maxsize=4096)
def _halves(ranks: tuple[int, ...]) -> list[int]:
    return [2 * sum(rank < other for other in ranks) + ranks.count(rank) - 1 for rank in ranks]


def standings(handles: Iterable[str], games: Iterable[Game]) -> list[Score]:
    """Most points first, and among equals in the order of `handles`."""
    totals, played = dict.fromkeys(handles, Fraction()), Counter[str]()
    # Like outcomes are counted first, since adding fractions is slow.
    outcomes = Counter(
        (seated[seat], halves, len(ranks))
        for seated, ranks in games
        for seat, halves in enumerate(_halves(tuple(ranks)))
    )
    for (handle, halves, seats), count in outcomes.items():
        totals[handle] += Fraction(halves * count, 2 * (seats - 1))
        played[handle] += count
    scores = (
        Score(
            handle,
            rank=1 + sum(other > total for other in totals.values()),
            points=rounded(total),
            games=played[handle],
            interval=wilson(float(total), played[handle]) if played[handle] else (0.0, 1.0),
        )
        for handle, total in totals.items()
    )
    return sorted(scores, key=lambda score: score.rank)


def rounded(share: Fraction) -> float:
    return round(float(share), _PLACES)
