"""A review at its full budget, on blunders that only counting the odds can show."""

from collections import Counter

import pytest

from drey.ai.advice import puzzles
from drey.ai.advice.review import review
from drey.domain.build import IS_COMPILED
from drey.domain.puzzles.puzzle import Setting
from drey.domain.table.local import LocalTable
from tests.ai.seats import bot_at, ranked_moves, seed

HINTS = 5


def losing(bot, ply, least=0.15):
    """One hint's values are off by 0.05 or so, and the mildest blunder is often its luck alone."""
    values = Counter()
    for number in range(HINTS):
        hints = ranked_moves(bot, seed(1000 * number + ply))
        values.update({hint.move: hint.value / HINTS for hint in hints})
    return [move for move, value in values.most_common() if value <= max(values.values()) - least]


def planted(name):
    """A game of squirrels, and the plies at which seat 0 made the mildest move that loses 0.15."""
    local, plies = LocalTable.started("squirrels", 2, seed=name), []
    while not local.table.is_over:
        bot, ply = bot_at(local), local.table.ply
        is_chosen = bot.seat == 0 and ply >= 45 and ply % 2 == 0
        if blunders := losing(bot, ply) if is_chosen else []:
            plies.append(ply)
        local.play(blunders[0] if blunders else bot.choose("hard", seed(ply), hurry=True))
    return local, plies


@pytest.mark.slow
@pytest.mark.skipif(not IS_COMPILED, reason="Uncompiled, a review has a smaller budget.")
def test_a_review_finds_quiet_blunders_in_the_game_whose_master_searches_least():
    local, plies = planted("blunders 6")
    costly = {move.ply: move for move in review(local.seen_by(0), 0).moves if move.costly}
    assert len(plies) >= 3
    assert set(plies) <= set(costly)
    # The rest of its moves are `hard`'s, which slips too. Each that is marked must be a true slip.
    for ply in costly.keys() - plies:
        bot = puzzles.bot_at(Setting.of(local.events, ply))
        assert costly[ply].played.move in losing(bot, ply, least=0.005)
