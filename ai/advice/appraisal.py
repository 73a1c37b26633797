"""Putting values on moves, for people to read.

A search's own means will not do: it hardly visits the moves that it dislikes, and its favourite's
mean is flattered by having been picked. So half of a budget learns how to go on, and the other half
tries each move on the same fresh runs of luck. Where a solver proves an outcome, that stands.
"""

from math import sqrt
from statistics import fmean
from typing import NamedTuple

from msgspec.structs import replace

from drey.ai.bot import Bot
from drey.ai.search.mcts import Search
from drey.ai.search.proof import Proof
from drey.domain.build import IS_COMPILED
from drey.domain.games.dice import Dice

DIGITS = 3
_FEWEST_TRIALS = 2
_FEWEST_DUEL_TRIALS = 32
_MOST_UNCOMPILED = 400


def advice_budget(bot: Bot) -> int:
    """A master's simulations. Uncompiled, so many would take longer than a hint is waited for."""
    master = bot.levels.plans["master"].simulations
    return master if IS_COMPILED else min(master, _MOST_UNCOMPILED)


class Duel(NamedTuple):
    """The values of two moves, and the standard error of their difference."""

    first: float
    second: float
    error: float


class Appraisal:
    """The moves of the seat to move, as a master would judge them for that seat's good alone."""

    def __init__(self, bot: Bot, dice: Dice) -> None:
        self._plan, self._tactics, self._dice = bot.levels.plans["master"], bot.levels.tactics, dice
        self._worlds = bot.knowledge.worlds(1.0, dice)
        self.present = self._worlds.sample(dice)
        self.stand_ins = {
            move: self._tactics.stand_in(self.present, move) for move in self.present.legal_moves()
        }
        self.distinct = list(dict.fromkeys(self.stand_ins.values()))
        self.proof: Proof | None = None

    def values(self, budget: int) -> dict[int, float]:
        """Every legal move, best first. Of equals, those that a bot would prefer come first."""
        if steps := self._plan.proving * budget:
            self.proof = self._tactics.proof(self.present, steps, True)
        while self.proof is not None and self.proof.advance():
            pass
        search = self._search(self.distinct, budget)
        search.run(False)
        runs = max(budget // 2 // len(self.distinct), _FEWEST_TRIALS)
        means = {}
        for index, move in enumerate(self.distinct):
            means[move] = self._value(move, [search.trial(index, run) for run in range(runs)])
        candidates = set(self._tactics.candidates(self.present))

        def merit(move: int) -> tuple[float, float]:
            stand_in = self.stand_ins[move]
            prior = self._tactics.prior(self.present, stand_in) if stand_in in candidates else -1.0
            return means[stand_in], prior

        ranking = sorted(self.stand_ins, key=merit, reverse=True)
        return {move: means[self.stand_ins[move]] for move in ranking}

    def duel(self, first: int, second: int, budget: int) -> Duel:
        """Compares two moves afresh, with the same effort for each."""
        search = self._search([first, second], budget)
        search.advance_evenly(budget)
        runs = max(budget // 4, _FEWEST_DUEL_TRIALS)
        firsts = [search.trial(0, run) for run in range(runs)]
        seconds = [search.trial(1, run) for run in range(runs)]
        gaps = [one - other for one, other in zip(firsts, seconds, strict=True)]
        gap = fmean(gaps)
        error = sqrt(fmean([(each - gap) * (each - gap) for each in gaps]) / (len(gaps) - 1))
        return Duel(self._value(first, firsts), self._value(second, seconds), error)

    def _value(self, move: int, rewards: list[float]) -> float:
        mean = fmean(rewards)
        return round(mean if self.proof is None else self.proof.within(move, mean), DIGITS)

    def _search(self, moves: list[int], budget: int) -> Search:
        plan = replace(self._plan, simulations=budget // 2, rivalry=0.0)
        return plan.search(self._worlds, self._tactics, self._dice, moves)
