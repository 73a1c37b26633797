"""What is measured of a shuffle, how far fair ones stray, and how great a bias would be caught.

Each measure has a mean and a variance that its pile's items alone fix. Summed over shuffles of any
piles, they are held to Bernstein's inequality, which unlike a normal curve is true for a few
shuffles as for many.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from math import exp, floor, lgamma, log, sqrt
from typing import Literal

from msgspec import Struct

POWER = 0.8
"""How often a bias that is called detectable would raise an alarm."""
_BISECTIONS = 20
_NEGLIGIBLE = 1e-9

Aspect = Literal["top", "depth", "clumps"]


class Measure(Struct, kw_only=True):
    """A sum over `chances`: shuffles, copies of an item, or pairs of neighbours."""

    shuffles: int = 0
    chances: int = 0
    seen: float = 0.0
    expected: float = 0.0
    variance: float = 0.0
    least: float = 0.0
    most: float = 0.0
    """`seen` is between `least` and `most`, in whatever order the piles are."""
    reach: float = 0.0
    """How far one shuffle can stray from what is expected of it."""

    def add(self, other: "Measure") -> None:
        self.shuffles += other.shuffles
        self.chances += other.chances
        self.seen += other.seen
        self.expected += other.expected
        self.variance += other.variance
        self.least += other.least
        self.most += other.most
        self.reach = max(self.reach, other.reach)

    @property
    def p_value(self) -> float:
        """A bound on the chance that fair shuffles stray as far, either way."""
        gap = abs(self.seen - self.expected)
        return min(1.0, 2 * exp(-(gap**2) / (2 * (self.variance + self.reach * gap / 3))))

    def detectable(self, alarm: float) -> float | None:
        """The least rise, for each chance, that takes `p_value` below `alarm` with `POWER`.

        Biased shuffles vary more than fair ones. They vary most if each is at one extreme or the
        other, so the count of those at the top is taken to be binomial. None if no rise would do.
        """
        bound = log(2 / alarm)
        linear = self.reach * bound / 3
        limit = self.expected + linear + sqrt(linear**2 + 2 * self.variance * bound)
        span = self.most - self.least
        most_unnoticed = floor((limit - self.least) / span * self.shuffles)
        if most_unnoticed >= self.shuffles:
            return None
        low, high = most_unnoticed / self.shuffles, 1.0
        for _ in range(_BISECTIONS):
            share = (low + high) / 2
            is_missed = _binomial_cdf(most_unnoticed, self.shuffles, share) > 1 - POWER
            low, high = (share, high) if is_missed else (low, share)
        return (self.least + high * span - self.expected) / self.chances


Measures = dict[tuple[str, Aspect, str], Measure]
"""By pile, aspect and item. Clumps are of no one item."""


def measured(shuffles: Iterable[tuple[str, Sequence[str]]]) -> Measures:
    sums: Measures = defaultdict(Measure)
    for pile, order in shuffles:
        for aspect, item, measure in _measures(order) if len(set(order)) > 1 else ():
            sums[pile, aspect, item].add(measure)
    return dict(sums)


def _measures(order: Sequence[str]) -> Iterator[tuple[Aspect, str, Measure]]:
    size, copies = len(order), Counter(order)
    depths: dict[str, float] = defaultdict(float)
    for place, item in enumerate(order):
        depths[item] += place / (size - 1)
    for item, count in copies.items():
        share, crossings = count / size, count * (size - count)
        yield "top", item, _of_one_shuffle(1, order[0] == item, share, share * (1 - share), (0, 1))
        # Wilcoxon's rank sum, with the pile's depth as 1.
        mean, variance = count / 2, crossings * (size + 1) / 12 / (size - 1) ** 2
        reach = crossings / 2 / (size - 1)
        extremes = mean - reach, mean + reach
        yield "depth", item, _of_one_shuffle(count, depths[item], mean, variance, extremes)
    # Like neighbours are the items less the runs, whose moments Barton and David give.
    squares, cubes = (sum(count**power for count in copies.values()) for power in (2, 3))
    alike, mean = sum(a == b for a, b in pairwise(order)), squares / size - 1
    spread = squares * (squares + size * (size + 1)) - 2 * size * cubes - size**3
    variance = spread / size**2 / (size - 1)
    yield "clumps", "", _of_one_shuffle(size - 1, alike, mean, variance, (0, size - len(copies)))


def _of_one_shuffle(
    chances: int, seen: float, expected: float, variance: float, extremes: tuple[float, float]
) -> Measure:
    least, most = extremes
    return Measure(
        shuffles=1,
        chances=chances,
        seen=seen,
        expected=expected,
        variance=variance,
        least=least,
        most=most,
        reach=max(expected - least, most - expected),
    )


def _binomial_cdf(count: int, trials: int, share: float) -> float:
    """For a count that is at most the mean, below which the terms only shrink."""
    ways = lgamma(trials + 1) - lgamma(count + 1) - lgamma(trials - count + 1)
    term = total = exp(ways + count * log(share) + (trials - count) * log(1 - share))
    while count and term > _NEGLIGIBLE:
        term *= count * (1 - share) / ((trials - count + 1) * share)
        total += term
        count -= 1
    return total
