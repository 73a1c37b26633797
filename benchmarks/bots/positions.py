"""Moments of real games, at which a bot can be measured."""

from collections.abc import Callable, Iterator

from drey.ai.bot import Bot
from drey.domain.shapes import Move
from drey.domain.table.local import LocalTable


def bot_to_move(local: LocalTable, version: int | None = None) -> Bot:
    seat = local.table.in_play.to_move
    bot = Bot(seat) if version is None else Bot(seat, version)
    for event in local.seen_by(bot.seat):
        bot.observe(event)
    return bot


def turns(
    local: LocalTable, choose: Callable[[Bot, bytes], Move] = Bot.greedy
) -> Iterator[tuple[Bot, bytes]]:
    """Plays a table out, and stops before each move at its bot and the seed that it would get."""
    while not local.table.is_over:
        bot, seed = bot_to_move(local), local.secret.bot_seed(local.table.ply)
        yield bot, seed
        local.play(choose(bot, seed))
