"""Puzzles from a player's own mistakes, and the stock as the bots find it."""

from statistics import fmean

import pytest

from drey.ai.advice.mining import mined
from drey.ai.advice.puzzles import bot_at, puzzle_at, puzzles_from
from drey.domain.games.nuts.moves import Discard, PlayNutCard
from drey.domain.puzzles.puzzle import Setting, judged
from drey.domain.puzzles.stock import stock
from tests.ai.advice.sloppy import sloppy_game, sloppy_review
from tests.ai.advice.witness import check_facts, check_subject
from tests.ai.seats import seed
from tests.conformance.setups import every_game
from tests.domain.games.nuts.scenes import dealt

pytestmark = pytest.mark.usefixtures("quick_masters")


@every_game
def test_a_costly_move_becomes_a_puzzle_that_it_does_not_solve(game):
    found = 0
    for number in range(12):
        reviewed = sloppy_review(game, number)
        mistakes = {move.ply: move.played.move for move in reviewed.moves if move.costly}
        for puzzle in puzzles_from(sloppy_game(game, number)[-1].events, reviewed):
            local = sloppy_game(game, number)[len(puzzle.setting.moves)]
            answer = judged(puzzle, mistakes[local.table.ply])
            assert not answer.solved
            assert judged(puzzle, answer.best).solved
            check_subject(local, answer.reason, answer.best)
            check_facts(local, answer.reason, answer.line)
            found += 1
        if found >= 2:
            return
    pytest.fail("a dozen sloppy games gave no two puzzles")


def opening(hand):
    return Setting.of(dealt(hand, "hole hole hole baby baby baby", goal=2).events, 0)


def test_every_move_that_is_as_good_is_accepted():
    puzzle = puzzle_at(opening("tough hairy bush dog guardian second"))
    wins = [PlayNutCard("hairy_nut"), PlayNutCard("tough_nut")]
    assert puzzle.setting.typed(puzzle.answer.accepted) == wins
    assert (puzzle.answer.theme, puzzle.grade) == ("finishing", "easy")


def test_there_is_no_puzzle_where_no_move_stands_out_or_the_mistake_is_none():
    assert puzzle_at(opening("dog dog guardian guardian second second")) is None
    winning = opening("tough hairy bush dog guardian second")
    assert puzzle_at(winning, PlayNutCard("hairy_nut")) is None
    assert puzzle_at(winning, Discard("rabid_dog")) is not None


def test_the_same_seed_mines_the_same_puzzles():
    first, again, other = (list(mined("truffles", 2, seed)) for seed in (5, 5, 6))
    assert first == again != other


@pytest.mark.parametrize("every", [20, pytest.param(1, marks=pytest.mark.slow)])
@every_game
def test_the_stocks_reasons_are_true(game, every):
    for puzzle in [*stock(game).values()][::every]:
        local, line = puzzle.setting.table(), puzzle.setting.typed(puzzle.answer.line)
        check_subject(local, puzzle.answer.reason, line[0])
        check_facts(local, puzzle.answer.reason, line)


@every_game
def test_the_easy_bot_solves_far_fewer_hard_puzzles_than_easy_ones(game):
    def solved(grade):
        puzzles = [puzzle for puzzle in stock(game).values() if puzzle.grade == grade][:12]
        return fmean(
            bot.choose("easy", seed(number)) in puzzle.setting.typed(puzzle.answer.accepted)
            for puzzle, bot in ((puzzle, bot_at(puzzle.setting)) for puzzle in puzzles)
            for number in range(3)
        )

    assert solved("hard") < solved("easy") - 0.3
