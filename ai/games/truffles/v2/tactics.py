# drey: compiled
"""The script's playouts, steered and judged by the nets, and the solver wherever it applies."""

from typing import cast

from librt.vecs import vec
from mypy_extensions import i64

from drey.ai.games.truffles.v1.tactics import ForestTactics
from drey.ai.games.truffles.v1.worlds import ImaginedForest
from drey.ai.games.truffles.v2.solver import ForestProof, is_solvable
from drey.ai.learning.judge import Judge
from drey.ai.search.proof import Proof
from drey.domain.games.bits import all_below, holds, lowest
from drey.domain.games.position import OVER, Position
from drey.domain.games.truffles import rules
from drey.domain.games.truffles.board import SLOTS


class LearnedForestTactics(ForestTactics):
    def __init__(self, judge: Judge) -> None:
        self._judge = judge

    def candidates(self, position: Position) -> vec[i64]:
        forest = cast(ImaginedForest, position)
        moves = super().candidates(forest)
        if forest.phase != rules.LIFTING or forest.seen == all_below(SLOTS):
            return moves
        return vec[i64]([move for move in moves if self.stand_in(forest, move) == move])

    def stand_in(self, position: Position, move: i64) -> i64:
        """One unseen pile is as good a guess as another."""
        forest = cast(ImaginedForest, position)
        if forest.phase == rules.LIFTING and not holds(forest.seen, move - rules.LIFT_PILE):
            return rules.LIFT_PILE + lowest(all_below(SLOTS) & ~forest.seen)
        return super().stand_in(forest, move)

    def priors(self, position: Position, moves: vec[i64]) -> vec[float]:
        return self._judge.priors(position, moves)

    def reward(self, position: Position, seat: i64) -> float:
        if position.to_move == OVER:
            return super().reward(position, seat)
        return self._judge.value(position, seat)

    def proof(self, position: Position, steps: i64, thorough: bool) -> Proof | None:
        forest = cast(ImaginedForest, position)
        return ForestProof(forest, steps, thorough) if is_solvable(forest) else None
