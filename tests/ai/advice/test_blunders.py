"""A review at its full budget, on blunders that only counting the odds can show."""

import pytest

from drey.ai.advice.review import review
from drey.domain.build import IS_COMPILED
from drey.domain.table.local import LocalTable
from tests.ai.seats import bot_at, ranked_moves, seed


def losing(bot, luck):
    hints = ranked_moves(bot, luck)
    return [hint.move for hint in hints if hint.value <= hints[0].value - 0.15]


def planted(name):
    """A game of squirrels, and the plies at which seat 0 made the mildest move that loses 0.15."""
    local, plies = LocalTable.started("squirrels", 2, seed=name), []
    while not local.table.is_over:
        bot, ply = bot_at(local), local.table.ply
        blunders = losing(bot, seed(ply)) if bot.seat == 0 and ply >= 45 and ply % 2 == 0 else []
        # The mildest is often one that luck made look bad, so it must lose on other luck too.
        confirmed = losing(bot, seed(ply + 1000)) if blunders else []
        if blunders := [move for move in blunders if move in confirmed]:
            plies.append(ply)
        local.play(blunders[0] if blunders else bot.choose("hard", seed(ply), hurry=True))
    return local, plies


@pytest.mark.slow
@pytest.mark.skipif(not IS_COMPILED, reason="Uncompiled, a review has a smaller budget.")
def test_a_review_finds_quiet_blunders_in_the_game_whose_master_searches_least():
    local, plies = planted("blunders 6")
    costly = [move.ply for move in review(local.seen_by(0), 0).moves if move.costly]
    assert len(plies) >= 3
    assert set(plies) <= set(costly)
    assert len(costly) <= len(plies) + 1
