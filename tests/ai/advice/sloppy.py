"""Games in which seat 0 makes mistakes, and their reviews."""

import random
from functools import cache

from drey.ai.advice.review import review
from drey.domain.table.local import LocalTable
from tests.ai.seats import bot_at, seed
from tests.conformance.twins import snapshot


@cache
def sloppy_game(game, number=0):
    """The table at every ply. A third of seat 0's moves are random, and the rest are greedy."""
    seats = 2 if number == 0 else 3
    local, rng = LocalTable.started(game, seats, seed=f"sloppy {number}"), random.Random(number)
    bots, plies = [bot_at(local, seat) for seat in range(seats)], [snapshot(local)]
    while not local.table.is_over:
        seat, version = local.table.to_move, local.table.version
        is_random = seat == 0 and rng.random() < 1 / 3
        greedy = bots[seat].greedy(seed(local.table.ply))
        local.play(rng.choice(local.legal_moves()) if is_random else greedy)
        plies.append(snapshot(local))
        for bot in bots:
            for event in local.seen_by(bot.seat, after=version):
                bot.observe(event)
    return plies


@cache
def sloppy_review(game, number=0):
    """Ask only with `quick_masters`, so that every test gets the same."""
    return review(sloppy_game(game, number)[-1].seen_by(0), 0)


def last_reviewed(local, *moves):
    """What a review says of these moves, made at a copy of the table."""
    local, seat = snapshot(local), local.table.to_move
    for move in moves:
        local.play(move)
    return review(local.seen_by(seat), seat).moves[-len(moves) :]
