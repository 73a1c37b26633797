"""Judging the moves that a seat made in a row with nothing new to go on, as the one plan they are.

The seat could have left its line at each of them. The best way of leaving at each is valued on the
same luck as the line itself, so a step is worth exactly the best that could still follow it.
"""

from typing import NamedTuple

from drey.ai.advice.appraisal import Appraisal, Estimate, costly_from
from drey.ai.advice.lines import Line
from drey.ai.coach import Moves
from drey.ai.search.proof import LOSS

_HABIT = Line((), None)
"""No move at all, so that the bots' habits play the whole turn."""
_CLOSER = 3
"""How many times as much as a first look is spent on a plan that may hold a costly move."""
_MOST_LOOKS = 4
_STANDARD_ERRORS = 2.5
_CLOSER_PROOF = 6


class Verdict(NamedTuple):
    """The best line through the move that was made, and the best of all."""

    played: Estimate
    best: Estimate

    @property
    def cost(self) -> float:
        return self.best.value - self.played.value

    @property
    def lead(self) -> float:
        """The cost, or where both are proved to lose, what it would be against a fallible rival."""
        return self.cost or self.best.lead(self.played)

    @property
    def least(self) -> float:
        return costly_from(self.played.value + self.lead)

    @property
    def doubt(self) -> float:
        return _STANDARD_ERRORS * self.best.error(self.played)

    @property
    def is_clear(self) -> bool:
        """Whether the loss is large, and still half as large if luck has flattered the best."""
        return self.lead >= self.least and self.lead - self.doubt >= self.least / 2

    @property
    def may_be_clear(self) -> bool:
        return self.best is not self.played and self.lead + self.doubt / 2 >= self.least


class Judgement(NamedTuple):
    verdicts: dict[int, Verdict]
    """For each real choice, by the number of moves before it."""
    before: float
    """What a good bot would have made of the position."""
    after: float
    """What the seat made of it."""


def judge(appraisal: Appraisal, made: Moves, budget: int) -> Judgement | None:
    """All of `made` but the last are steps. `budget` is for each choice. None if there was none."""
    others = {
        taken: moves for taken in range(len(made)) if (moves := _others(appraisal, made, taken))
    }
    if not others:
        return None
    for taken in others:
        appraisal.prove(made[:taken], budget)
    own = appraisal.race(appraisal.lines(made[:-1], made[-1:]), budget // 2)
    rivals = {
        taken: appraisal.race(lines, budget // 2)
        for taken, moves in others.items()
        if (lines := _challengers(appraisal, own, taken, moves))
    }
    habit = [] if appraisal.trials.searches else [_HABIT]
    first = appraisal.estimates([own, *rivals.values(), *habit], budget // 6)
    verdicts = _verdicts(appraisal, list(others), rivals, first)
    if suspects := [taken for taken, verdict in verdicts.items() if verdict.may_be_clear]:
        rivals = {t: line for t, line in rivals.items() if verdicts[t].best.line == line}
        for taken in suspects:
            if not _is_settled(appraisal, verdicts[taken], taken):
                appraisal.prove(made[:taken], budget * _CLOSER_PROOF)
            lines = _challengers(appraisal, own, taken, others[taken]) or [rivals[taken]]
            rivals[taken] = appraisal.race(
                appraisal.soundest(lines, taken, budget), budget * _CLOSER // 2
            )
        verdicts = _closer(appraisal, list(others), own, rivals, budget * _CLOSER // 6)
    after = verdicts[max(verdicts)].played.value
    if habit:
        return Judgement(verdicts, first[-1].value, first[0].value)
    return Judgement(verdicts, verdicts[min(verdicts)].best.value, after)


def _others(appraisal: Appraisal, made: Moves, taken: int) -> list[int]:
    stand_ins = appraisal.stand_ins(made[:taken])
    return [move for move in dict.fromkeys(stand_ins.values()) if move != stand_ins[made[taken]]]


def _challengers(appraisal: Appraisal, own: Line, taken: int, moves: list[int]) -> list[Line]:
    """The lines that leave the seat's own here, and are not proved to be needless."""
    steps, move = own.moves[:taken], own.moves[taken]
    if (proof := appraisal.proof(steps)) is not None:
        if (sure := proof.at_least(move)) > LOSS:
            moves = [other for other in moves if proof.at_most(other) > sure]
        moves = proof.best_of(moves) if moves else []
    return [line for line in appraisal.lines(steps, moves) if line.key != own.key]


def _is_settled(appraisal: Appraisal, verdict: Verdict, taken: int) -> bool:
    """Whether a longer proof could tell no more about the two moves."""
    proof = appraisal.proof(verdict.best.line.moves[:taken])
    moves = (estimate.line.moves[taken] for estimate in verdict)
    return proof is None or all(proof.at_least(move) == proof.at_most(move) for move in moves)


def _closer(
    appraisal: Appraisal, choices: list[int], own: Line, rivals: dict[int, Line], effort: int
) -> dict[int, Verdict]:
    """Looks on fresh luck until each verdict is beyond doubt, or its effort is spent."""
    estimates: list[Estimate] = []
    for _ in range(_MOST_LOOKS):
        estimates = appraisal.estimates([own, *rivals.values()], effort, estimates)
        verdicts = _verdicts(appraisal, choices, rivals, estimates)
        if not any(each.may_be_clear and not each.is_clear for each in verdicts.values()):
            break
    for effort_then in appraisal.trials.deeper(effort):
        if not any(_rests_on_search(appraisal, each, taken) for taken, each in verdicts.items()):
            break
        estimates = appraisal.estimates([own, *rivals.values()], effort_then)
        verdicts = _verdicts(appraisal, choices, rivals, estimates)
    return verdicts


def _rests_on_search(appraisal: Appraisal, verdict: Verdict, taken: int) -> bool:
    is_proved = appraisal.forced_gain(verdict.best.line, verdict.played.line, taken) is not None
    return verdict.best is not verdict.played and verdict.is_clear and not is_proved


def _verdicts(
    appraisal: Appraisal, choices: list[int], rivals: dict[int, Line], estimates: list[Estimate]
) -> dict[int, Verdict]:
    """From the last choice back. `estimates` are of the seat's own line, and then of `rivals`."""
    best, leaving = estimates[0], dict(zip(rivals, estimates[1:], strict=False))
    verdicts = {}
    for taken in reversed(choices):
        played = best
        if (rival := leaving.get(taken)) is not None:
            verdict = Verdict(played, rival)
            is_proved = appraisal.forced_gain(rival.line, played.line, taken) is not None
            if is_proved or (verdict.cost >= 0 and verdict.lead > rival.error(played)):
                best = rival
        verdicts[taken] = Verdict(played, best)
    return verdicts
