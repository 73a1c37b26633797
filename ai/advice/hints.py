"""Ranking the moves of the seat to move, by what that seat knows."""

from drey.ai.advice.appraisal import Appraisal, advice_budget
from drey.ai.bot import Bot
from drey.ai.search.slices import Sliced
from drey.domain.advice import RankedMove
from drey.domain.games.dice import Dice
from drey.domain.shapes import Move


def ranking(bot: Bot, seed: bytes) -> Sliced[list[RankedMove[Move]]]:
    """Every legal move, best first. The bot must observe nothing until the slices are over."""
    appraisal = Appraisal(bot, Dice(seed))
    bot.own_turn(appraisal.present)
    values = yield from appraisal.values(advice_budget(bot))
    return [RankedMove(bot.knowledge.game.move_of(move), value) for move, value in values.items()]
