"""Bots put in the seats of tables that are under way."""

import hashlib
from functools import cache

from msgspec.structs import replace

from drey.ai.advice.hints import ranking
from drey.ai.bot import Bot
from drey.domain.games.dice import Dice
from tests.conformance.setups import setups_of
from tests.conformance.twins import snapshot


def seed(number=0):
    return hashlib.sha256(str(number).encode()).digest()


def dice(number=0):
    return Dice(seed(number))


def bot_at(local, seat=None):
    """A bot that has seen all that a seat has: by default, the seat to move."""
    bot = Bot(local.table.to_move if seat is None else seat)
    for event in local.seen_by(bot.seat):
        bot.observe(event)
    return bot


def capped(plan, simulations):
    return replace(plan, simulations=min(plan.simulations, simulations))


def some_setups(game):
    """Every choice of options at the fewest seats, and one at the most."""
    setups = setups_of(game)
    most = next(setup for setup in setups if setup.seats == setups[-1].seats)
    return [setup for setup in setups if setup.seats == setups[0].seats] + [most]


@cache
def greedy_game(setup, number=0):
    """The table at every ply of a game between greedy players. Copy one before playing on."""
    local = setup.start(f"greedy {number}")
    bots = [bot_at(local, seat) for seat in range(setup.seats)]
    plies = [snapshot(local)]
    while not local.table.is_over:
        version = local.table.version
        local.play(bots[local.table.to_move].greedy(seed(local.table.ply)))
        plies.append(snapshot(local))
        for bot in bots:
            for event in local.seen_by(bot.seat, after=version):
                bot.observe(event)
    return plies


def moments(setup, count):
    """Tables at which a seat is to move, spread over one game."""
    plies = greedy_game(setup)[:-1]
    return [plies[index * len(plies) // count] for index in range(count)]


def ranked_moves(bot, seed):
    return ranking(bot, seed)
