"""A review at its full budget, on blunders that only counting the odds can show."""

import pytest

from drey.ai.advice.review import review
from drey.domain.build import IS_COMPILED
from drey.domain.table.local import LocalTable
from tests.ai.seats import bot_at, ranked_moves, seed


def planted(name):
    """A game of squirrels, and the plies at which seat 0 made the mildest move that loses 0.15."""
    local, plies = LocalTable.started("squirrels", 2, seed=name), []
    while not local.table.is_over:
        bot, ply = bot_at(local), local.table.ply
        hints = ranked_moves(bot, seed(ply)) if bot.seat == 0 and ply >= 45 and ply % 3 == 0 else []
        if blunders := [hint.move for hint in hints if hint.value <= hints[0].value - 0.15]:
            plies.append(ply)
        local.play(blunders[0] if blunders else bot.choose("hard", seed(ply), hurry=True))
    return local, plies


@pytest.mark.skipif(not IS_COMPILED, reason="Uncompiled, a review has a smaller budget.")
def test_a_review_finds_quiet_blunders_in_the_game_whose_master_searches_least():
    local, plies = planted("blunders 6")
    costly = [move.ply for move in review(local.seen_by(0), 0).moves if move.costly]
    assert len(plies) == 4
    assert costly == plies
