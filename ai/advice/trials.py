"""Trying lines in imagined games. The nth game of each line meets the same world and dice."""

from collections.abc import Hashable, Iterable

from msgspec.structs import replace

from drey.ai.advice.lines import Line
from drey.ai.bot import Bot
from drey.ai.coach import AnyCoach, Moves
from drey.ai.search.luck import Luck
from drey.domain.games.dice import SEED_BYTES, Dice
from drey.domain.games.position import CHANCE, OVER

Rewards = dict[Hashable, list[float]]
"""By the key of a line, with one for each run of luck."""

_NO_LIMIT = 1 << 30
_FEWEST_RUNS = 4
_SIMULATIONS_A_RUN = 8
_SEARCHES = 2
_DEEPER = (3, 9)


class Trials:
    """Each call has luck of its own, so a line that was picked by one can be judged by the next."""

    def __init__(self, bot: Bot, coach: AnyCoach, dice: Dice) -> None:
        self._plan = replace(bot.levels.plans["master"], rivalry=0.0)
        self._tactics, self._coach, self._dice = bot.levels.tactics, coach, dice
        self.worlds = bot.knowledge.worlds(1.0, dice)
        self.present = self.worlds.sample(dice)
        self.searches = coach.breadth == 1 or coach.worlds_after(self.present) is not None
        """Whether a line is followed by a search, rather than by the bots' habits alone."""

    def in_full(self, lines: Iterable[Line], effort: int) -> Rewards:
        """As far ahead as a master looks, with about `effort` imagined games for each line."""
        if not self.searches:
            return self.briefly(lines, effort, _NO_LIMIT)
        seeds = [self._seed() for _ in range(_SEARCHES)]
        return {
            key: [r for seed in seeds for r in self._searched(moves, effort // _SEARCHES, seed)]
            for key, moves in _distinct(lines).items()
        }

    def deeper(self, effort: int) -> list[int]:
        """The efforts at which a finding must hold again, where rivals' moves are searched too.

        Such a search plays nearly the same game in every run. Its error is then what it has not
        yet seen, which more runs do not show.
        """
        if not self._plan.rivals_in_tree:
            return []
        return [min(effort * times, self._plan.simulations) for times in _DEEPER]

    def briefly(self, lines: Iterable[Line], runs: int, turns: int) -> Rewards:
        """Cut off after so many turns, which is quicker and steadier but sees less."""
        limits = turns, self._plan.playout, self._tactics.farthest(self.present)
        last_turn = self.present.turn + min(limit for limit in limits if limit)
        luck = Luck(self._dice)
        return {
            key: self._played_out(moves, max(runs, _FEWEST_RUNS), last_turn, luck)
            for key, moves in _distinct(lines).items()
        }

    def _played_out(self, moves: Moves, runs: int, last_turn: int, luck: Luck) -> list[float]:
        seat, sample = self.present.to_move, self.worlds.sample
        habit, reward = self._tactics.rollout_move, self._tactics.reward
        rewards = []
        for run in range(runs):
            luck.begin(run)
            position = sample(luck)
            apply = position.apply
            for move in moves:
                apply(move)
            while True:
                if (mover := position.to_move) == CHANCE:
                    position.roll(luck)
                elif mover == OVER or position.turn >= last_turn:
                    break
                else:
                    apply(habit(position, luck))
            rewards.append(reward(position, seat))
        return rewards

    def _searched(self, moves: Moves, effort: int, seed: bytes) -> list[float]:
        """A search's own mean counts all that it explored, so its best way is tried afterwards."""
        position = self.present.copy()
        for step in moves[:-1]:
            position.apply(step)
        worlds = self._coach.worlds_after(position) or self.worlds
        runs = max(effort // _SIMULATIONS_A_RUN, _FEWEST_RUNS)
        plan = replace(self._plan, simulations=max(effort - runs, 0))
        search = plan.search(worlds, self._tactics, Dice(seed), moves[-1:])
        search.run(False)
        return [search.trial(0, run) for run in range(runs)]

    def _seed(self) -> bytes:
        return bytes(self._dice.below(256) for _ in range(SEED_BYTES))


def _distinct(lines: Iterable[Line]) -> dict[Hashable, Moves]:
    return {line.key: line.moves for line in lines}
