"""Ranking the moves of the seat to move, by what that seat knows."""

from drey.ai.advice.appraisal import Appraisal, advice_budget
from drey.ai.bot import Bot
from drey.domain.advice import RankedMove
from drey.domain.games.dice import Dice
from drey.domain.shapes import Move


def ranking(bot: Bot, seed: bytes) -> list[RankedMove[Move]]:
    """Every legal move, best first."""
    appraisal = Appraisal(bot, Dice(seed))
    bot.own_turn(appraisal.present)
    values = appraisal.values(advice_budget(bot))
    return [RankedMove(bot.knowledge.game.move_of(move), value) for move, value in values.items()]
