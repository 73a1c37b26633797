"""The puzzles that come with Drey."""

from collections import Counter

import pytest

from drey.domain.puzzles.puzzle import judged, shown
from drey.domain.puzzles.stock import daily, stock, stock_puzzle

every_stock = pytest.mark.parametrize("game", ["nuts", "squirrels", "truffles"])


@every_stock
def test_there_are_two_hundred_of_many_themes_and_every_grade(game):
    puzzles = [*stock(game).values()]
    assert len({puzzle.id for puzzle in puzzles}) >= 200
    grades = Counter(puzzle.grade for puzzle in puzzles)
    assert min(grades[grade] for grade in ("easy", "medium", "hard")) >= 15
    assert len({puzzle.answer.theme for puzzle in puzzles}) >= 5
    assert all(stock_puzzle(puzzle.id) is puzzle for puzzle in puzzles)


@every_stock
def test_at_most_half_of_a_puzzles_moves_solve_it(game):
    for puzzle in [*stock(game).values()][::25]:
        solved = [judged(puzzle, move).solved for move in shown(puzzle).view.legal_moves]
        assert 1 <= sum(solved) == len(puzzle.answer.accepted) <= len(solved) / 2


@every_stock
def test_no_daily_puzzle_comes_again_before_all_have_come(game):
    days = range(20_000, 20_000 + len(stock(game)))
    assert len({daily(game, day).id for day in days}) == len(days)


def test_a_game_with_no_stock_has_no_puzzles():
    assert (stock("other"), daily("other", 1), stock_puzzle("other")) == ({}, None, None)
