"""Prints whether the rules are compiled, then what random players and bots do with them."""

import itertools
import json
import random
import sys

from drey.domain.build import IS_COMPILED
from tests.ai.seats import bot_at, capped, moments, seed
from tests.conformance.playthrough import bot_moves
from tests.conformance.setups import random_play, setups_of


def fingerprint(game):
    marks = []
    for setup in (setups_of(game)[0], setups_of(game)[-2]):
        local = setup.start("random")
        for _ in random_play(local, random.Random(1)):
            pass
        marks.append(local.table.head)
        local = setup.start("bots")
        for move in itertools.islice(bot_moves(local), 12):
            local.play(move)
        marks.append(local.table.head)
    return marks + [masters_thought(local) for local in moments(setups_of(game)[0], 8)]


def masters_thought(local):
    """On a small budget, and with any solver that the game has."""
    bot = bot_at(local)
    return repr(bot.think(capped(bot.levels.plans["master"], 30), seed()))


if __name__ == "__main__":
    print(json.dumps([IS_COMPILED, fingerprint(sys.argv[1])]))
