"""Whether shuffles look uniform, and how great a bias could have gone unseen.

Verifying shows that each shuffle follows from its table's secret. This looks for the one freedom
that is left: trying secrets until a deal pleases.

Each measure of a shuffle has a mean and a variance that its pile's items alone fix. Summed over
shuffles of any piles, they are held to Bernstein's inequality, which unlike a normal curve is
true for a few shuffles as for many.
"""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from math import exp, log, sqrt
from typing import Literal, get_args

from msgspec import Struct

FALSE_ALARM = 0.01
"""The most chance that fair shuffles are called biased, by all the measures together."""
_POWER_Z = 0.8416
"""A bias this many deviations past the limit is caught four times in five."""

Aspect = Literal["top", "depth", "clumps"]


class Measure(Struct):
    """A sum over `chances`: shuffles, copies of an item, or pairs of neighbours."""

    chances: int = 0
    seen: float = 0.0
    expected: float = 0.0
    variance: float = 0.0
    reach: float = 0.0
    """How far one shuffle can stray from what is expected of it."""

    def add(self, other: "Measure") -> None:
        self.chances += other.chances
        self.seen += other.seen
        self.expected += other.expected
        self.variance += other.variance
        self.reach = max(self.reach, other.reach)

    @property
    def chance_of_so_far(self) -> float:
        """A bound on the chance that fair shuffles stray as far, either way."""
        gap = abs(self.seen - self.expected)
        return min(1.0, 2 * exp(-(gap**2) / (2 * (self.variance + self.reach * gap / 3))))

    def detectable(self, alarm: float) -> float:
        """The least bias, for each of its chances, that would most likely raise an alarm."""
        bound = log(2 / alarm)
        linear = self.reach * bound / 3
        limit = linear + sqrt(linear**2 + 2 * self.variance * bound)
        return (limit + _POWER_Z * sqrt(self.variance)) / self.chances


Measures = dict[tuple[str, Aspect, str], Measure]
"""By pile, aspect and item. Clumps are of no one item."""


class Bias(Struct, frozen=True):
    """`seen` and `expected` are shares: of shuffles, of the pile's depth, or of neighbours."""

    game: str
    pile: str
    aspect: Aspect
    item: str | None
    seen: float
    expected: float
    p: float


class Pile(Struct, frozen=True):
    """`detectable` is for the median item, and null where no bias at all could have been seen."""

    game: str
    pile: str
    shuffles: int
    detectable: dict[Aspect, float | None]


class Uniformity(Struct, frozen=True):
    """`p` bounds the chance that fair shuffles would look as biased, by any of the measures."""

    uniform: bool
    p: float
    measures: int
    piles: list[Pile]
    biases: list[Bias]


class Shuffles:
    def __init__(self) -> None:
        self._sums: dict[tuple[str, str, Aspect, str], Measure] = defaultdict(Measure)
        self._secrets: set[bytes] = set()

    def add(self, game: str, commitment: str, measures: Measures) -> None:
        """Tables with one seed have one deal, which counts once."""
        if (secret := bytes.fromhex(commitment)[:8]) not in self._secrets:
            self._secrets.add(secret)
            for key, measure in measures.items():
                self._sums[game, *key].add(measure)

    def judged(self) -> Uniformity:
        sums = {key: each for key, each in sorted(self._sums.items()) if each.variance > 0}
        chances = {key: min(1.0, each.chance_of_so_far * len(sums)) for key, each in sums.items()}
        biases = [
            Bias(game, pile, aspect, item or None, *_shares(sums[game, pile, aspect, item]), p)
            for (game, pile, aspect, item), p in sorted(chances.items(), key=lambda pair: pair[1])
            if p < FALSE_ALARM
        ]
        piles = [self._pile(*name, FALSE_ALARM / len(sums)) for name in {k[:2]: 0 for k in sums}]
        return Uniformity(not biases, min(chances.values(), default=1.0), len(sums), piles, biases)

    def _pile(self, game: str, pile: str, alarm: float) -> Pile:
        own = [(key[2], each) for key, each in self._sums.items() if key[:2] == (game, pile)]
        detectable: dict[Aspect, float | None] = {}
        for aspect in get_args(Aspect):
            measures = [each for kind, each in own if kind == aspect and each.variance > 0]
            least = [_least_bias(each, alarm) for each in measures] or [1.0]
            median = statistics.median_high(least)
            detectable[aspect] = round(median, 4) if median < 1 else None
        tops = sum(each.seen for kind, each in own if kind == "top")
        return Pile(game, pile, round(tops), detectable)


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
        reach = max(share, 1 - share)
        yield "top", item, Measure(1, order[0] == item, share, share * (1 - share), reach)
        # Wilcoxon's rank sum, with the pile's depth as 1.
        variance = crossings * (size + 1) / 12 / (size - 1) ** 2
        reach = crossings / 2 / (size - 1)
        yield "depth", item, Measure(count, depths[item], count / 2, variance, reach)
    # Like neighbours are the items less the runs, whose moments Barton and David give.
    squares, cubes = (sum(count**power for count in copies.values()) for power in (2, 3))
    alike, expected = sum(a == b for a, b in pairwise(order)), squares / size - 1
    spread = squares * (squares + size * (size + 1)) - 2 * size * cubes - size**3
    reach = max(expected, size - len(copies) - expected)
    yield "clumps", "", Measure(size - 1, alike, expected, spread / size**2 / (size - 1), reach)


def _least_bias(measure: Measure, alarm: float) -> float:
    """Or 1, if no share could rise as far as it would have to."""
    least = measure.detectable(alarm)
    return least if measure.expected / measure.chances + least <= 1 else 1.0


def _shares(measure: Measure) -> tuple[float, float]:
    return round(measure.seen / measure.chances, 4), round(measure.expected / measure.chances, 4)
