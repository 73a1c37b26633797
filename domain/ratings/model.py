"""How one result moves one seat's rating. docs/ratings.md gives the same rule as formulas.

A game names winners and no order among the rest. So the model asks only how likely it was that a
seat would be among the best so many, given that there were that many: a conditional logit. With one
winner that is Plackett and Luce's model, and with two seats it is Elo's.
"""

from collections.abc import Iterable
from math import log, sqrt

from msgspec import Struct

MODEL = "drey-winners-1"
"""Changes with anything that changes a rating, but for a row of level ratings for new bots."""

FIRST_RATING = 1500.0
FIRST_DEVIATION = 350.0
LEAST_DEVIATION = 50.0
"""A rating is never surer than this, so that it goes on following a player who improves."""

_SCALE = 400 / log(10)
"""A lead of 400 is odds of ten to one."""
_GREATEST_LEAD = 2000
"""Keeps a product of many odds within a float."""
_DECIMALS = 3


class Estimate(Struct, frozen=True):
    rating: float = FIRST_RATING
    deviation: float = FIRST_DEVIATION


def chance_of_top(rating: float, rivals: Iterable[float], top: int) -> float:
    """The chance that a seat is among the best `top`, where there is at least one other seat."""
    # ways[k] sums, over every choice of k rivals, the product of their odds against this seat.
    ways = [1.0] + [0.0] * top
    for rival in sorted(rivals):
        odds = 10 ** (max(-_GREATEST_LEAD, min(rival - rating, _GREATEST_LEAD)) / 400)
        for chosen in range(top, 0, -1):
            ways[chosen] += odds * ways[chosen - 1]
    return ways[top - 1] / (ways[top - 1] + ways[top])


def updated(before: Estimate, chance: float, *, won: bool) -> Estimate:
    """One step of Newton's method on the log of the posterior, as in Glicko."""
    precision = 1 / before.deviation**2 + chance * (1 - chance) / _SCALE**2
    gain = (won - chance) / _SCALE / precision
    deviation = max(LEAST_DEVIATION, 1 / sqrt(precision))
    return Estimate(rounded(before.rating + gain), rounded(deviation))


def rounded(figure: float) -> float:
    """So that the last bit of one machine's `pow` is not carried forward."""
    return round(figure, _DECIMALS)
