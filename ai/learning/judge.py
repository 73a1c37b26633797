# drey: compiled
"""A game's features, and the two nets that have learned what they are worth."""

from math import sqrt

from librt.vecs import vec
from mypy_extensions import i64

from drey.ai.learning.net import Net, Reading, Sums
from drey.domain.games.dice import Dice
from drey.domain.games.position import Position


class Judge:
    """A subclass gives the features, and reads only what the seat in question could know."""

    def __init__(self, value: Net, prior: Net) -> None:
        self._value = value
        self._prior = prior

    def describe_standing(self, position: Position, seat: i64, reading: Reading) -> None:
        """Tells how the seat stands as some turn begins."""
        raise NotImplementedError

    def describe_moves(self, position: Position, moves: vec[i64], reading: Reading) -> None:
        """Tells of each of these moves of the seat to move, and closes the reading after each."""
        raise NotImplementedError

    def value(self, position: Position, seat: i64) -> float:
        """The reward that the seat can expect, as some turn begins."""
        reading = Sums(self._value, 0)
        self.describe_standing(position, seat, reading)
        output = reading.output()
        return 0.5 + 0.5 * output / sqrt(1.0 + output * output)

    def priors(self, position: Position, moves: vec[i64]) -> vec[float]:
        """1 for the move that it likes best. It plays each in proportion to the square."""
        reading = Sums(self._prior, len(moves))
        self.describe_moves(position, moves, reading)
        priors = reading.outputs
        highest = priors[0]
        for prior in priors:
            highest = max(highest, prior)
        for index in range(i64(len(moves))):
            priors[index] = _fading(0.5 * (highest - priors[index]))
        return priors

    def impulse(self, position: Position, moves: vec[i64], dice: Dice) -> i64:
        """The move that it plays with no search."""
        if len(moves) == 1:
            return moves[0]
        priors = self.priors(position, moves)
        total = 0.0
        for prior in priors:
            total += prior * prior
        left = dice.fraction() * total
        for index in range(i64(len(moves))):
            left -= priors[index] * priors[index]
            if left < 0.0:
                return moves[index]
        return moves[0]


def _fading(gap: float) -> float:
    """Close to `exp(-gap)`, which itself rounds differently from machine to machine."""
    root = 1.0 / (1.0 + gap / 16.0)
    for _squaring in range(4):
        root *= root
    return root
