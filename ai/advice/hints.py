"""Ranking the moves of the seat to move, by what that seat knows."""

from msgspec.structs import replace

from drey.ai.advice.appraisal import Appraisal, Estimate, advice_budget
from drey.ai.bot import Bot
from drey.domain.advice import RankedMove
from drey.domain.games.dice import Dice
from drey.domain.shapes import Move


def ranking(bot: Bot, seed: bytes) -> list[RankedMove[Move]]:
    """Every legal move, best first."""
    appraisal = Appraisal(bot, Dice(seed))
    bot.own_turn(appraisal.position())
    estimates = ranked(appraisal, advice_budget(bot))
    stand_ins, best = appraisal.stand_ins(), estimates[0]
    hints = [
        RankedMove(
            bot.knowledge.game.move_of(move),
            estimate.value,
            sure_win=appraisal.is_sure_win(estimate.line),
            as_good=estimate.is_as_good_as(best),
        )
        for estimate in estimates
        for move in sorted(stand_ins, key=lambda move: move != stand_ins[move])
        if stand_ins[move] == estimate.line.moves[0]
    ]
    worse = (estimate.line for estimate in estimates if not estimate.is_as_good_as(best))
    reason = next(filter(None, (appraisal.reason(best.line, line) for line in worse)), None)
    equals = sum(hint.as_good for hint in hints) - 1
    told = [reason.text] if reason else []
    if equals or not told:
        told.append(_of_equals(equals, len(hints)))
    first = replace(hints[0], reason=" ".join(told), theme=reason.theme if reason else None)
    return [first, *hints[1:]]


def ranked(appraisal: Appraisal, budget: int) -> list[Estimate]:
    """The best line of each distinct move, best first, and of equals the plainest first."""
    moves = list(dict.fromkeys(appraisal.stand_ins().values()))
    share = budget // 2 // len(moves)
    appraisal.prove((), budget)
    lines = [
        appraisal.race(appraisal.soundest(appraisal.lines((), [move]), 0, share), share)
        for move in moves
    ]
    return sorted(
        appraisal.estimates(lines, share),
        key=lambda each: (-each.value, len(each.line.moves), each.line.detours),
    )


def _of_equals(equals: int, moves: int) -> str:
    if moves == 1:
        return "It is your only move."
    if equals == moves - 1:
        return "Your moves are all about as good as each other."
    if equals == 0:
        return "It did best in imagined games."
    return f"The next {'move is' if equals == 1 else f'{equals} moves are'} about as good."
