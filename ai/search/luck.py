# drey: compiled
"""Dice that can throw the same run again, so that moves are compared on equal luck."""

from librt.vecs import append, vec
from mypy_extensions import i64

from drey.domain.games.dice import SEED_BYTES, Dice


class Luck(Dice):
    def __init__(self, source: Dice) -> None:
        super().__init__(bytes(SEED_BYTES))
        self._source = source
        self._starts = vec[i64]()

    def begin(self, run: i64) -> None:
        """Goes to the start of the run with this number."""
        first = 4 * run
        while len(self._starts) < first + 4:
            self._starts = append(self._starts, self._source.word())
        self._a = self._starts[first] | 1
        self._b = self._starts[first + 1]
        self._c = self._starts[first + 2]
        self._d = self._starts[first + 3]
