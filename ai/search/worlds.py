# drey: compiled
"""The positions that a seat cannot tell apart."""

from drey.domain.games.dice import Dice
from drey.domain.games.position import Position


class Worlds:
    """What one seat knows at one moment, in a form that is quick to draw positions from."""

    def sample(self, dice: Dice) -> Position:
        """A fresh position that fits all of it, with the unknown filled in at random."""
        raise NotImplementedError
