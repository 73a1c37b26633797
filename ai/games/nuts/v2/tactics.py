# drey: compiled
"""The script's playouts, steered by one net and cut short by the other."""

from librt.vecs import vec
from mypy_extensions import i64

from drey.ai.games.nuts.v1.tactics import YardTactics
from drey.ai.learning.judge import Judge
from drey.domain.games.position import OVER, Position


class LearnedYardTactics(YardTactics):
    def __init__(self, judge: Judge) -> None:
        self._judge = judge

    def priors(self, position: Position, moves: vec[i64]) -> vec[float]:
        return self._judge.priors(position, moves)

    def reward(self, position: Position, seat: i64) -> float:
        if position.to_move == OVER:
            return super().reward(position, seat)
        return self._judge.value(position, seat)
