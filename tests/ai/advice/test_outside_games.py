"""Advice in a game that has no coach of its own."""

import re

from drey.ai.advice.hints import ranking
from drey.ai.advice.puzzles import puzzles_from
from drey.ai.advice.review import review
from drey.domain.puzzles.puzzle import judged, shown
from drey.domain.puzzles.stock import stock
from drey.domain.table.local import LocalTable
from tests.ai.seats import bot_at, seed
from tests.outside_games import catalog

__all__ = ["catalog"]


def test_the_worst_move_of_kuhn_poker_is_marked_with_a_reason_and_becomes_a_puzzle():
    local = LocalTable.started("kuhn", 2, seed=1)
    while not local.table.is_over:
        hints = ranking(bot_at(local), seed())
        assert hints[0].reason
        local.play(hints[-1].move if local.table.to_move == 0 else hints[0].move)
    reviewed = review(local.seen_by(0), 0)
    reasons = [move.reason for move in reviewed.moves if move.costly]
    assert reasons
    assert all(re.match(r"Played out in 200 deals .* ahead in \d+", text) for text in reasons)
    puzzle = next(puzzles_from(local.events, reviewed))
    assert {judged(puzzle, move).solved for move in shown(puzzle).view.legal_moves} == {True, False}
    assert stock("kuhn") == {}
