"""Whether shuffles look uniform, and how great a bias could have gone unseen.

Verifying shows that each shuffle follows from its table's secret. This looks for the one freedom
that is left: trying secrets until a deal pleases.

For each pile it measures how often an item is on top, its mean depth, and how often neighbours are
alike. Beside each measure stands a rise that would be caught four times in five, in any item that
was in half of those shuffles. If 20 points on top could be missed, they are too few to tell.
"""

from collections import defaultdict
from math import ceil
from typing import get_args

from msgspec import Struct

from drey.audit.stats.measures import Aspect, Measure, Measures

FALSE_ALARM = 0.01
"""The most chance that fair shuffles are called biased, by all the measures together."""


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
    """`detectable` holds for every item that was in at least half of the pile's shuffles.

    It is null where these are too few to catch any bias in one of those items.
    """

    game: str
    pile: str
    shuffles: int
    detectable: dict[Aspect, float | None]


class Uniformity(Struct, frozen=True):
    """`uniform` says only that no measure raised an alarm. `piles` says what would have raised one.

    `p` bounds the chance that fair shuffles would look as biased, by any of the measures.
    """

    uniform: bool
    p: float
    measures: int
    tables: int
    """Those whose shuffles were tested."""
    seeded: int
    """Tables that were left out because their hosts, and not the server, chose the deal."""
    practice: int
    """Those that were left out because they go on from another table's deal."""
    piles: list[Pile]
    biases: list[Bias]


class Shuffles:
    def __init__(self) -> None:
        self._sums: dict[tuple[str, str, Aspect, str], Measure] = defaultdict(Measure)
        self._secrets: set[bytes] = set()
        self._seeded = 0
        self.practice = 0

    def add(self, game: str, commitment: str, measures: Measures, *, seeded: bool = False) -> None:
        """Tables with one secret may have one deal, so only the first of them counts."""
        if seeded:
            self._seeded += 1
        elif measures and (secret := bytes.fromhex(commitment)[:8]) not in self._secrets:
            self._secrets.add(secret)
            for key, measure in measures.items():
                self._sums[game, *key].add(measure)

    def judged(self) -> Uniformity:
        sums = {key: each for key, each in sorted(self._sums.items()) if each.variance > 0}
        chances = {key: min(1.0, each.p_value * len(sums)) for key, each in sums.items()}
        biases = [
            Bias(game, pile, aspect, item or None, *_shares(sums[game, pile, aspect, item]), p)
            for (game, pile, aspect, item), p in sorted(chances.items(), key=lambda pair: pair[1])
            if p < FALSE_ALARM
        ]
        piles = [self._pile(*name, FALSE_ALARM / len(sums)) for name in {k[:2]: 0 for k in sums}]
        return Uniformity(
            uniform=not biases,
            p=min(chances.values(), default=1.0),
            measures=len(sums),
            tables=len(self._secrets),
            seeded=self._seeded,
            practice=self.practice,
            piles=piles,
            biases=biases,
        )

    def _pile(self, game: str, pile: str, alarm: float) -> Pile:
        own = [(key[2], each) for key, each in self._sums.items() if key[:2] == (game, pile)]
        shuffles = self._sums[game, pile, "clumps", ""].shuffles
        common = [(aspect, each) for aspect, each in own if 2 * each.shuffles >= shuffles]
        detectable = {
            aspect: _detectable_in_all([each for of, each in common if of == aspect], alarm)
            for aspect in get_args(Aspect)
        }
        return Pile(game, pile, shuffles, detectable)


def _detectable_in_all(measures: list[Measure], alarm: float) -> float | None:
    found = [each.detectable(alarm) for each in measures if each.variance > 0]
    known = [least for least in found if least is not None]
    # Rounded up, to the tenth of a percent that is printed.
    return ceil(max(known) * 1000) / 1000 if known and known == found else None


def _shares(measure: Measure) -> tuple[float, float]:
    return round(measure.seen / measure.chances, 4), round(measure.expected / measure.chances, 4)
