"""What makes a decision a puzzle: by what the seat knew, most of its moves are clearly worse."""

import hashlib
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple, cast

from drey.ai.advice.appraisal import Appraisal, Estimate, advice_budget, costly_from
from drey.ai.advice.hints import ranked
from drey.ai.bot import Bot
from drey.ai.coach import Moves, Reason
from drey.domain.advice import Review
from drey.domain.games.dice import Dice
from drey.domain.puzzles.puzzle import Answer, Puzzle, Setting, as_json
from drey.domain.record.events import Event
from drey.domain.record.facts import MoveMade
from drey.domain.record.secret import framed
from drey.domain.shapes import Move

_WORSE = 0.75
"""The share of a costly loss from which a move is a wrong answer."""
_STANDARD_ERRORS = 3
_MOST_BUDGET = 4_000
_MOST_LOOKS = 3
_TRIES = 10


class Solution(NamedTuple):
    accepted: list[int]
    line: Moves
    reason: Reason
    margin: float
    """By how much the worst right answer beats the best wrong one."""


def puzzles_from(events: Sequence[Event], review: Review[Move]) -> Iterator[Puzzle]:
    """The seat's own costly moves that make puzzles, the costliest first, each worked out in turn.

    `events` are the finished table's, whole and unfiltered. The judging sees only the seat's part.
    """
    for move in sorted(review.moves, key=lambda move: -move.cost):
        made = cast("MoveMade[Move]", events[move.version - 1].data)
        if move.costly and made.by == "human":
            puzzle = puzzle_at(Setting.of(events, move.ply), move.played.move)
            if puzzle is not None:
                yield puzzle


def puzzle_at(setting: Setting, mistake: Move | None = None) -> Puzzle | None:
    """None unless a move is clearly best. A `mistake` must be wrong, and the reason says why."""
    bot = bot_at(setting)
    game, seed = bot.knowledge.game, framed("drey/puzzle", len(setting.moves))
    found = solution(bot, seed, None if mistake is None else game.code_of(mistake))
    if found is None:
        return None
    accepted, line = ([as_json(game.move_of(c)) for c in codes] for codes in found[:2])
    hardness = difficulty(bot, seed, found.accepted)
    return Puzzle.at(
        setting, Answer(accepted, line, found.reason.text, found.reason.theme, hardness)
    )


def bot_at(setting: Setting) -> Bot:
    """One that has seen what the seat to move has."""
    local = setting.table()
    bot = Bot(local.table.in_play.to_move)
    for event in local.seen_by(bot.seat):
        bot.observe(event)
    return bot


def solution(bot: Bot, seed: bytes, mistake: int | None = None) -> Solution | None:
    appraisal = Appraisal(bot, Dice(_seed(seed, "solution")))
    budget, stand_ins = min(advice_budget(bot), _MOST_BUDGET), appraisal.stand_ins()
    appraisal.prove((), advice_budget(bot))
    estimates = ranked(appraisal, budget)
    for _ in range(_MOST_LOOKS):
        best, (right, wrong) = estimates[0], divided(estimates)
        if len(wrong) < len(right):
            return None
        if all(_is_beyond_doubt(appraisal, best, estimate) for estimate in wrong):
            break
        lines = [estimate.line for estimate in estimates]
        estimates = appraisal.estimates(lines, budget // 2 // len(lines), estimates)
        estimates.sort(key=lambda estimate: -estimate.value)
    else:
        return None
    firsts = {estimate.line.moves[0] for estimate in right}
    accepted = [move for move, stand_in in stand_ins.items() if stand_in in firsts]
    foils = [e for e in wrong if mistake is None or e.line.moves[0] == stand_ins[mistake]]
    reason = appraisal.reason(best.line, foils[0].line) if foils else None
    if reason is None or 2 * len(accepted) > len(stand_ins):
        return None
    return Solution(accepted, best.line.moves, reason, right[-1].value - wrong[0].value)


def divided(estimates: list[Estimate]) -> tuple[list[Estimate], list[Estimate]]:
    """A ranking's right answers, and its wrong ones."""
    least = estimates[0].value - _WORSE * costly_from(estimates[0].value)
    return [e for e in estimates if e.value > least], [e for e in estimates if e.value <= least]


def difficulty(bot: Bot, seed: bytes, accepted: Collection[int]) -> float:
    """The share of its tries in which `easy`, which forgets and slips, finds no right answer."""
    tries = (bot.choose("easy", _seed(seed, number), hurry=True) for number in range(_TRIES))
    return sum(bot.knowledge.game.code_of(move) not in accepted for move in tries) / _TRIES


def _is_beyond_doubt(appraisal: Appraisal, best: Estimate, other: Estimate) -> bool:
    if appraisal.proof(()) is not None:
        return appraisal.forced_gain(best.line, other.line, 0) is not None
    doubt = _STANDARD_ERRORS * best.error(other)
    return best.value - other.value - doubt >= costly_from(best.value) / 4


def _seed(*parts: str | int | bytes) -> bytes:
    return hashlib.sha256(framed(*parts)).digest()
