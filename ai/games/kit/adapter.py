# drey: compiled
"""The compiled worlds and tactics behind every kit game, which hand each question to Python."""

from typing import Any

from mypy_extensions import i64

from drey.ai.search.tactics import Tactics
from drey.ai.search.worlds import Worlds
from drey.domain.games.dice import Dice
from drey.domain.games.kit.position import KitPosition
from drey.domain.games.position import Position


class KitWorlds(Worlds):
    def __init__(self, sample_play: Any) -> None:
        self._sample_play = sample_play

    def sample(self, dice: Dice) -> Position:
        return KitPosition(self._sample_play(dice))


class KitTactics(Tactics):
    def __init__(self, judgement: Any) -> None:
        self._judgement = judgement

    def greedy(self, position: Position, dice: Dice) -> i64:
        move: int = self._judgement.greedy(_play_of(position), dice)
        return move

    def rollout_move(self, position: Position, dice: Dice) -> i64:
        move: int = self._judgement.rollout_move(_play_of(position), dice)
        return move

    def prior(self, position: Position, move: i64) -> float:
        prior: float = self._judgement.prior(_play_of(position), move)
        return prior

    def outlook(self, position: Position) -> i64:
        key: int = self._judgement.outlook(_play_of(position))
        return key

    def reward(self, position: Position, seat: i64) -> float:
        reward: float = self._judgement.reward(_play_of(position), seat)
        return reward

    def farthest(self, position: Position) -> i64:
        turns: int = _play_of(position).rules.horizon
        return turns


def _play_of(position: Position) -> Any:
    assert isinstance(position, KitPosition)
    return position.play
