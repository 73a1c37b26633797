# drey: compiled
"""Imagining and playing Pebbles."""

from librt.vecs import vec
from mypy_extensions import i64

from drey.ai.search.tactics import Tactics
from drey.ai.search.worlds import Worlds
from drey.domain.games.dice import Dice
from drey.domain.games.pebbles.rules import KEEP, REDRAW, Bag
from drey.domain.games.position import Position


class Bags(Worlds):
    def __init__(self, public: Bag, seat: i64, felt: list[int]) -> None:
        self._public = public.copy()
        self._place = 2 * seat
        self._felt = list(felt)
        self._unfelt = vec[i64]([weight for weight in public.pebbles if weight not in felt])

    def sample(self, dice: Dice) -> Bag:
        unfelt = self._unfelt[:]
        dice.shuffle(unfelt)
        rest = list(unfelt)
        bag = self._public.copy()
        bag.pebbles = vec[i64](rest[: self._place] + self._felt + rest[self._place :])
        return bag


class PebblesTactics(Tactics):
    def greedy(self, position: Position, dice: Dice) -> i64:
        assert isinstance(position, Bag)
        return KEEP if 2 * position.score(position.to_move) > len(position.pebbles) else REDRAW
