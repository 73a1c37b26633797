import gc
import sys
from itertools import islice

from tests.conformance.playthrough import bot_moves
from tests.conformance.setups import every_game, setups_of

REPEATS = 8

# The first name is that of Python 3.13 and later.
clear_caches = getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache


def blocks_in_use():
    clear_caches()  # They hold on to names, and take many games to fill.
    gc.collect()
    return sys.getallocatedblocks()


@every_game
def test_tables_and_bots_leave_nothing_behind(game):
    def play():
        local = setups_of(game)[0].start("leaks")
        for move in islice(bot_moves(local), 40):
            local.play(move)

    for _ in range(5):
        play()
    growth = []
    for _ in range(REPEATS):
        before = blocks_in_use()
        play()
        growth.append(blocks_in_use() - before)
    # A leak shows in every game. The interpreter's own caches grow only now and then.
    assert min(growth) <= 0, growth
