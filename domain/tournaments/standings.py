"""Who leads, from nothing but who sat where and how they ranked."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from msgspec import Struct

from drey.domain.intervals import wilson
from drey.domain.tournaments.state import Tournament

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
    return [
        Fraction(2 * sum(rank < other for other in ranks) + ranks.count(rank) - 1, 2)
        / (len(ranks) - 1)
        for rank in ranks
    ]


def standings(handles: Iterable[str], games: Iterable[Game]) -> list[Score]:
    """Most points first, and among equals in the order of `handles`."""
    earned: dict[str, list[Fraction]] = {handle: [] for handle in handles}
    for seated, ranks in games:
        for handle, share in zip(seated, points(ranks), strict=False):
            earned[handle].append(share)
    totals = {handle: sum(shares) for handle, shares in earned.items()}
    scores = (
        Score(
            handle,
            rank=1 + sum(other > total for other in totals.values()),
            points=rounded(total),
            games=len(earned[handle]),
            interval=wilson(float(total), len(earned[handle])) if earned[handle] else (0.0, 1.0),
        )
        for handle, total in totals.items()
    )
    return sorted(scores, key=lambda score: score.rank)


def standings_of(tournament: Tournament) -> list[Score]:
    games = (
        ([entrant.handle for entrant in tournament.seated(number)], table.ranks)
        for number, table in tournament.played.items()
    )
    return standings((entrant.handle for entrant in tournament.entrants), games)


def rounded(share: Fraction | int) -> float:
    return round(float(share), _PLACES)
