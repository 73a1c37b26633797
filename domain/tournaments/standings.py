"""Who leads, from nothing but who sat where and how they ranked."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction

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
    return [_share(rank, ranks) for rank in ranks]


def _share(rank: int, ranks: Sequence[int]) -> Fraction:
    halves = 2 * sum(rank < other for other in ranks) + ranks.count(rank) - 1
    return Fraction(halves, 2 * (len(ranks) - 1))


def standings(handles: Iterable[str], games: Iterable[Game]) -> list[Score]:
    """Most points first, and among equals in the order of `handles`."""
    totals, played = dict.fromkeys(handles, Fraction()), Counter[str]()
    # Like outcomes are counted first, since adding fractions is slow.
    outcomes = Counter(
        (seated[seat], seat, tuple(ranks)) for seated, ranks in games for seat in range(len(ranks))
    )
    for (handle, seat, ranks), count in outcomes.items():
        totals[handle] += _share(ranks[seat], ranks) * count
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
