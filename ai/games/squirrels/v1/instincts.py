# drey: compiled
"""A squirrel's rules of thumb, worked out once for the deck in play."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from drey.domain.games.squirrels.cards import NO_CARD, copies_in
from drey.domain.games.squirrels.pieces import ENOUGH, Box
from drey.domain.games.squirrels.rules import WINTER_ROUNDS

TREAT: Final = 2
"""The least nutrition of a card worth hiding: four cards that are poorer are never enough."""

# The kinds of ground, by when a card was last buried there.
LAST_ROUND: Final = 0
LATE: Final = 1
EARLY: Final = 2
UNTOUCHED: Final = 3
GROUNDS: Final = 4

_WORTHS: Final = ENOUGH + 1
_APPETITE: Final = 0.001
# What the digs of later winter rounds are expected to bring, as odds against the deck.
_LATER_TREAT_ODDS: Final = 0.88
_LATER_ROCK_ODDS: Final = 0.4


def ground_of(rounds_left: i64) -> i64:
    return min(rounds_left, EARLY)


class Instincts:
    """The weights come from a hill climb against a mixed field of such squirrels.

    A `thief` expects treats in every cache of a rival, and goes after them.
    """

    def __init__(self, box: Box, thief: bool) -> None:
        self.box = box
        self.worth = vec[i64]([min(nutrition, ENOUGH) for nutrition in box.nutrition])
        # The kinds of card by their worth. Of equal ones, the lower kind comes first in both.
        self._poorest_first = vec[i64](_in_order_of(list(self.worth)))
        self._richest_first = vec[i64](_in_order_of([-worth for worth in self.worth]))
        # All by ground. The chance that it buries its best card rather than a spare one:
        self.planting = vec[float]([1.0, 0.7, 0.26])
        # Its liking for a dig there, before the last round of fall and in it:
        self.digging = vec[float]([1.0, 1.5, 1.5, 1.0] if thief else [1.0, 0.8, 0.75, 1.0])
        self.last_digging = vec[float]([1.7, 1.7, 1.7, 1.0] if thief else [0.45, 0.45, 1.7, 1.0])
        # How much likelier than in the deck it takes a treat to be, and a worthless card:
        treat_odds = [3.5, 2.5, 2.0, 1.0] if thief else [3.5, 1.5, 0.55, 1.0]
        rock_odds = [0.2, 0.12, 0.375, 1.0]
        spreads = [self._spread(treat_odds[g], rock_odds[g]) for g in range(GROUNDS)]
        self._tabulate(spreads)

    def _tabulate(self, spreads: list[list[float]]) -> None:
        worths = range(_WORTHS)
        self._excess = vec[float](
            [_mean_excess(spread, worth) for spread in spreads for worth in worths]
        )
        deck = self._spread(1.0, 1.0)
        self._forage = vec[float](
            [_forage_gain(deck, high, low) for high in worths for low in worths]
        )
        later = self._spread(_LATER_TREAT_ODDS, _LATER_ROCK_ODDS)
        chances = [[1.0] + [0.0] * ENOUGH]
        for _ in range(WINTER_ROUNDS - 1):
            chances.append([_chance(later, chances[-1], need) for need in worths])
        self._chances = vec[float]([chance for row in chances for chance in row])
        self._gambles = vec[float](
            [_chance(spread, row, need) for spread in spreads for row in chances for need in worths]
        )

    def _spread(self, treat_odds: float, rock_odds: float) -> list[float]:
        """The chance of each worth."""
        box = self.box
        weights = [0.0] * _WORTHS
        for card in range(box.kinds):
            worth = self.worth[card]
            odds = treat_odds if worth >= TREAT else rock_odds if worth == 0 else 1.0
            weights[worth] += odds * float(copies_in(box.food, card))
        # Summed by hand, since `sum` rounds differently from one Python to the next.
        total = 0.0
        for weight in weights:
            total += weight
        return [weight / total for weight in weights]

    def excess(self, ground: i64, worth: i64) -> float:
        """By how much an unknown card is expected to beat this worth. Over 0 that is its mean."""
        return self._excess[ground * _WORTHS + worth]

    def forage_gain(self, high: i64, low: i64) -> float:
        return self._forage[high * _WORTHS + low]

    def meal(self, worth: i64, later_digs: i64, need: i64) -> float:
        """The chance to survive by eating a known card now. Doomed squirrels still like food."""
        return self._chances[later_digs * _WORTHS + max(need - worth, 0)] + _APPETITE * float(worth)

    def gamble(self, ground: i64, later_digs: i64, need: i64) -> float:
        """Like `meal`, for an unknown card."""
        chance = self._gambles[(ground * WINTER_ROUNDS + later_digs) * _WORTHS + need]
        return chance + _APPETITE * self.excess(ground, 0)

    def best_in(self, hand: i64) -> i64:
        return _first_held(self._richest_first, hand)

    def worst_in(self, hand: i64) -> i64:
        return _first_held(self._poorest_first, hand)

    def spare_in(self, hand: i64) -> i64:
        """What to bury while holding on to treats."""
        for card in self._richest_first:
            if copies_in(hand, card) > 0 and self.worth[card] < TREAT:
                return card
        return self.worst_in(hand)

    def chance_to_bury(self, hand: i64, card: i64, planting: float) -> float:
        chance = planting if card == self.best_in(hand) else 0.0
        return chance + (1.0 - planting if card == self.spare_in(hand) else 0.0)


def _in_order_of(ranks: list[int]) -> list[int]:
    return [kind for _rank, kind in sorted((rank, kind) for kind, rank in enumerate(ranks))]


def _first_held(cards: vec[i64], hand: i64) -> i64:
    for card in cards:
        if copies_in(hand, card) > 0:
            return card
    return NO_CARD


def _mean_excess(spread: list[float], over: int) -> float:
    mean = 0.0
    for worth, chance in enumerate(spread):
        mean += chance * max(worth - over, 0)
    return mean


def _forage_gain(deck: list[float], high: int, low: int) -> float:
    gain = 0.0
    for first, first_chance in enumerate(deck):
        for second, second_chance in enumerate(deck):
            kept = max(high + max(low, max(first, second)), first + second)
            gain += first_chance * second_chance * (kept - high - low)
    return gain


def _chance(spread: list[float], afterwards: list[float], need: int) -> float:
    total = 0.0
    for worth, chance in enumerate(spread):
        total += chance * afterwards[max(need - worth, 0)]
    return total
