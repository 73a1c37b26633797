# drey: compiled
"""Imagined squirrels that play by the learned prior."""

from typing import cast

from librt.vecs import vec
from mypy_extensions import i64

from drey.ai.games.squirrels.v1.imagined import ImaginedPark
from drey.ai.games.squirrels.v1.tactics import ParkTactics
from drey.ai.learning.judge import Judge
from drey.domain.games.bits import holds
from drey.domain.games.dice import Dice
from drey.domain.games.position import OVER, Position


class LearnedParkTactics(ParkTactics):
    def __init__(self, judge: Judge) -> None:
        self._judge = judge

    def rollout_move(self, position: Position, dice: Dice) -> i64:
        park = cast(ImaginedPark, position)
        if holds(park.drifters, park.to_move):
            return park.random_move(dice)
        return self._judge.impulse(park, self.candidates(park), dice)

    def priors(self, position: Position, moves: vec[i64]) -> vec[float]:
        return self._judge.priors(position, moves)

    def reward(self, position: Position, seat: i64) -> float:
        if position.to_move == OVER or position.has_won(seat):
            return super().reward(position, seat)
        return self._judge.value(position, seat)
