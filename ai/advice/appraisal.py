"""Putting values on a seat's lines, for people to read.

The best of many noisy values is too high. So lines first race each other, and the winners are then
valued on fresh luck. Where a solver proves an outcome, that stands.
"""

from collections.abc import Hashable, Iterable, Sequence
from math import ceil, log2, sqrt
from statistics import fmean
from typing import NamedTuple

from drey.ai.advice.coaches import coach_of
from drey.ai.advice.lines import Line, lines_from
from drey.ai.advice.trials import Trials
from drey.ai.bot import Bot
from drey.ai.coach import Moves, Reason
from drey.ai.search.proof import SHARED_WIN, WIN, Proof
from drey.ai.search.slices import prove
from drey.domain.build import IS_COMPILED
from drey.domain.games.dice import Dice
from drey.domain.games.position import Position

DIGITS = 3
COSTLY = 0.08
_LEAST_COSTLY = 0.02
_COSTLY_SHARE = 0.4
_AS_GOOD = 0.25
"""The share of a costly loss that is too small to tell anybody about."""
_MOST_UNCOMPILED = 400
_FINALISTS = 12
"""A race of more lines than this judges them as the turn ends, and of fewer a little later."""
_RACE_TURNS = 3
_RUNS_A_GLANCE = 3
"""So many imagined games that stop with the turn cost about as much as a longer one."""
_SIMPLER = 0.001
"""What a line must gain for each further move or detour, so that of equals the plainest wins."""
_WORLDS_FOR_A_REASON = 200


def advice_budget(bot: Bot) -> int:
    """A master's simulations. Uncompiled, so many would take longer than a hint is waited for."""
    master = bot.levels.plans["master"].simulations
    return master if IS_COMPILED else min(master, _MOST_UNCOMPILED)


def costly_from(best: float) -> float:
    """The least loss that is costly. With little left, it is a large share of that little."""
    return min(COSTLY, max(_COSTLY_SHARE * best, _LEAST_COSTLY))


class Estimate(NamedTuple):
    """A line's rewards in imagined games, and their mean brought within what is proved."""

    line: Line
    rewards: list[float]
    value: float

    def lead(self, other: "Estimate") -> float:
        """By how much it did better in imagined games, whatever is proved."""
        return fmean(self.rewards) - fmean(other.rewards)

    def error(self, other: "Estimate") -> float:
        """The standard error of that lead. Both must have met the same luck."""
        gaps = [one - two for one, two in zip(self.rewards, other.rewards, strict=True)]
        mean = fmean(gaps)
        return sqrt(fmean([(gap - mean) * (gap - mean) for gap in gaps]) / (len(gaps) - 1))

    def is_as_good_as(self, best: "Estimate") -> bool:
        """Whether it is hardly worse, or no worse than luck could make it look."""
        least = costly_from(best.value)
        doubt = min(2 * best.error(self), least)
        return best.value - self.value <= max(_AS_GOOD * least, doubt)


class Appraisal:
    """The lines of the seat to move, as a master would judge them for that seat's good alone."""

    def __init__(self, bot: Bot, dice: Dice) -> None:
        self.coach = coach_of(bot)
        self.trials = Trials(bot, self.coach, dice)
        self._tactics, self._dice = bot.levels.tactics, dice
        self._proving = bot.levels.plans["master"].proving
        self._proofs: dict[Moves, tuple[int, Proof | None]] = {}

    def position(self, taken: Moves = ()) -> Position:
        """A sample of how things stand after these steps."""
        return _after(self.trials.present.copy(), taken)

    def stand_ins(self, taken: Moves = ()) -> dict[int, int]:
        """For each legal move, the one that stands for all that are just like it."""
        position = self.position(taken)
        return {move: self._tactics.stand_in(position, move) for move in position.legal_moves()}

    def lines(self, taken: Moves, moves: Iterable[int]) -> list[Line]:
        """Those that go on from these steps with one of these moves, each outcome once."""
        position = self.position(taken)
        usual = self.coach.onward(position)[0]
        found = [
            line._replace(detours=line.detours + (move != usual))
            for move in moves
            for line in lines_from(self.coach, position, taken, move)
        ]
        plainest: dict[Hashable, Line] = {}
        for line in sorted(found, key=_intricacy):
            plainest.setdefault(line.key, line)
        return list(plainest.values())

    def prove(self, taken: Moves, budget: int) -> Proof | None:
        """Has the solver, if there is one, look at the moves after these steps."""
        spent, proof = self._proofs.get(taken, (0, None))
        if not self._proving or spent >= budget:
            return proof
        position = self.position(taken)
        if proof is None or any(
            proof.at_least(m) < proof.at_most(m) for m in position.legal_moves()
        ):
            if proof := self._tactics.proof(position, self._proving * budget, True):
                prove(proof)
            self._proofs[taken] = budget, proof
        return proof

    def proof(self, taken: Moves) -> Proof | None:
        return self._proofs.get(taken, (0, None))[1]

    def soundest(self, lines: list[Line], taken: int, budget: int) -> list[Line]:
        """Of lines that share their first `taken` moves, those that a solver finds no fault in."""
        if len(lines) == 1 or (proof := self.prove(lines[0].moves[:taken], budget)) is None:
            return lines
        onward: dict[int, list[Line]] = {}
        for line in lines:
            onward.setdefault(line.moves[taken], []).append(line)
        sound = []
        for move in proof.best_of(list(onward)):
            has_a_way = proof.at_least(move) >= SHARED_WIN
            sound += self.soundest(onward[move], taken + 1, budget) if has_a_way else onward[move]
        return sound

    def race(self, lines: Sequence[Line], budget: int) -> Line:
        """The best, found by dropping the worse half again and again."""
        share = budget // max(ceil(log2(len(lines))), 1)
        scores = {line.key: 0.0 for line in lines}
        weight = 0
        while len(lines) > 1:
            effort = max(share // len(lines), 1)
            if len(lines) > _FINALISTS and self.coach.breadth > 1:
                rewards = self.trials.briefly(lines, effort * _RUNS_A_GLANCE, 1)
            elif self.trials.searches:
                rewards = self.trials.in_full(lines, effort)
            else:
                rewards = self.trials.briefly(lines, effort, _RACE_TURNS)
            weight += effort
            for line in lines:
                scores[line.key] += effort * fmean(rewards[line.key])
            ranking = sorted(lines, key=lambda x: _SIMPLER * _intricacy(x) - scores[x.key] / weight)
            lines = ranking[: ceil(len(lines) / 2)]
        return lines[0]

    def estimates(
        self, lines: Sequence[Line], effort: int, earlier: Sequence[Estimate] = ()
    ) -> list[Estimate]:
        """Values them on the same fresh luck, adding to any `earlier` estimates of them all."""
        fresh = self.trials.in_full(lines, effort)
        kept = {estimate.line.key: estimate.rewards for estimate in earlier}
        return [self._estimate(line, kept.get(line.key, []) + fresh[line.key]) for line in lines]

    def is_sure_win(self, line: Line, taken: int = 0) -> bool:
        """Whether the seat is certain to be among the winners, from the line's next move on."""
        proof = self.proof(line.moves[:taken])
        if proof is not None and proof.at_least(line.moves[taken]) >= SHARED_WIN:
            return True
        *steps, last = line.moves
        position = self.position(tuple(steps))
        if not self.coach.may_reveal(position, last):
            position.apply(last)
        return self.coach.has_won(position)

    def forced_gain(self, better: Line, worse: Line, taken: int) -> str | None:
        """What one line's next move is proved to get, and the other's to miss."""
        proof = self.proof(better.moves[:taken])
        if proof is None or proof.at_most(worse.moves[taken]) >= proof.at_least(
            better.moves[taken]
        ):
            return None
        if proof.at_least(better.moves[taken]) < WIN:
            return "a shared win"
        return "a win alone" if proof.at_most(worse.moves[taken]) == SHARED_WIN else "a win"

    def reason(self, better: Line, worse: Line, taken: int = 0) -> Reason | None:
        """Why the one is better, from where they part. The bot must have seen the moves so far."""
        worlds = [
            _after(self.trials.worlds.sample(self._dice), better.moves[:taken])
            for _ in range(_WORLDS_FOR_A_REASON)
        ]
        reason = next(self.coach.reasons(worlds, better.moves[taken:], worse.moves[taken:]), None)
        if reason is None or (gain := self.forced_gain(better, worse, taken)) is None:
            return reason
        return reason._replace(text=f"{reason.text} With the better move you can force {gain}.")

    def _estimate(self, line: Line, rewards: list[float]) -> Estimate:
        """A proof of a step caps every line through it, and lifts only one that is sound."""
        value = fmean(rewards)
        for taken in reversed(range(len(line.moves))):
            if (proof := self.proof(line.moves[:taken])) is not None:
                within = proof.within(line.moves[taken], value)
                value = within if self._is_sound(line, taken + 1) else min(value, within)
        return Estimate(line, rewards, round(value, DIGITS))

    def _is_sound(self, line: Line, taken: int) -> bool:
        """Whether no later move of the line is known to fall short of another."""
        for place in range(taken, len(line.moves)):
            if (proof := self.proof(line.moves[:place])) is not None:
                legal = list(self.position(line.moves[:place]).legal_moves())
                if line.moves[place] not in proof.best_of(legal):
                    return False
        return True


def _after(position: Position, steps: Moves) -> Position:
    for step in steps:
        position.apply(step)
    return position


def _intricacy(line: Line) -> int:
    return len(line.moves) + line.detours
