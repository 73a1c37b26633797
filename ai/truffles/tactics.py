# drey: compiled
"""Judgement in Trüffeln Schnüffeln."""

from typing import Final, cast

from mypy_extensions import i64

from drey.ai.tactics import Tactics
from drey.ai.tree import mixed
from drey.ai.truffles.nose import TRUFFLE, Nose
from drey.ai.truffles.worlds import ImaginedForest, tiles_of
from drey.domain.bits import holds
from drey.domain.dice import Dice
from drey.domain.position import Position
from drey.domain.truffles import rules
from drey.domain.truffles.board import SLOTS

_MARGIN_SHARE: Final = 0.1


class ForestTactics(Tactics):
    def greedy(self, position: Position, dice: Dice) -> i64:
        forest = cast(ImaginedForest, position)
        if forest.phase == rules.SWAPPING:
            return rules.KEEP_PILES
        nose = Nose(forest)
        best: i64 = 0
        highest: i64 = -1
        ties: i64 = 0
        for move in forest.legal_moves():
            worth = nose.worth(move)
            if worth > highest:
                best = move
                highest = worth
                ties = 1
            elif worth == highest:
                ties += 1
                if dice.below(ties) == 0:
                    best = move
        return best

    def prior(self, position: Position, move: i64) -> float:
        return min(float(Nose(cast(ImaginedForest, position)).worth(move)) / (1.5 * TRUFFLE), 1.0)

    def outlook(self, position: Position) -> i64:
        forest = cast(ImaginedForest, position)
        key = forest.open_slot
        for slot in range(i64(SLOTS)):
            key = mixed(key, forest.acorns[slot] if holds(forest.seen, slot) else 0)
        for space in forest.pigs:
            key = mixed(key, space)
        return key

    def reward(self, position: Position, seat: i64) -> float:
        forest = cast(ImaginedForest, position)
        most: i64 = 0
        for rival in range(forest.seats):
            if rival != seat:
                most = max(most, tiles_of(forest, rival))
        lead = float(tiles_of(forest, seat) - most)
        margin = 0.5 + 0.5 * lead / (abs(lead) + 1.5)
        if forest.expert:
            return margin
        return (1.0 - _MARGIN_SHARE) * (
            1.0 if forest.has_won(seat) else 0.0
        ) + _MARGIN_SHARE * margin
