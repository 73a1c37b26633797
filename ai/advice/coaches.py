"""Finding a game's coach: `COACH` in the `coach` module beside its bots, if it has one."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec

from drey.ai.bot import Bot
from drey.ai.coach import AnyCoach, Coach


def coach_of(bot: Bot) -> AnyCoach:
    return _coach_type(bot.knowledge.game.bots)(bot.knowledge, bot.levels.tactics)


@cache
def _coach_type(package: str) -> type[AnyCoach]:
    name = f"{package}.coach"
    found: type[AnyCoach] = import_module(name).COACH if find_spec(name) else Coach
    return found
