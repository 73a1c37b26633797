"""Spaced repetition, streaks, the choice of a puzzle, and insights."""

from drey.domain.advice import ThemeCost
from drey.domain.puzzles import facts
from drey.domain.puzzles.choosing import daily_puzzle, due_puzzles, suited_puzzle
from drey.domain.puzzles.insights import insights
from drey.domain.puzzles.learner import DAY, GAMES_KEPT, MINUTE, Learner, evolve
from drey.domain.puzzles.puzzle import Answer
from drey.domain.puzzles.stock import stock

NOON = 20_000 * DAY + DAY // 2
NUTS = ["nuts"]


def with_a_mistake():
    found = facts.PuzzleFound("own", "nuts", "a-table", 4, Answer([], [], "Why.", "hand", 0.5))
    return evolve(Learner("Ann"), found, NOON)


def attempt(learner, at, solved=True, puzzle="own"):
    return evolve(learner, facts.PuzzleAttempted(puzzle, "nuts", "hand", {}, solved), at)


def reviewed(learner, at, game="nuts", decisions=10, accuracy=0.9, luck=0.0, themes=()):
    figures = decisions, accuracy, 0.0, luck, [ThemeCost(*theme) for theme in themes]
    return evolve(learner, facts.GameReviewed(f"t{at}", game, at, False, True, *figures), NOON)


def test_a_mistake_comes_back_at_growing_intervals_until_it_is_learnt():
    learner, now, rests = with_a_mistake(), NOON, []
    while due_puzzles(learner, NUTS, now):
        learner = attempt(learner, now)
        if due_at := learner.own_puzzle("own").due_at:
            assert not due_puzzles(learner, NUTS, due_at - 1)
            rests.append((due_at - now) / DAY)
            now = due_at
    assert rests == [1, 3, 7, 21]
    progress = insights(learner, NUTS, 0, now + 999 * DAY).puzzles
    assert (progress.due, progress.resting, progress.learnt) == (0, 0, 1)


def test_a_failure_starts_it_again_and_repeating_the_answer_just_shown_gains_nothing():
    later = NOON + DAY
    failed = attempt(attempt(with_a_mistake(), NOON), later, solved=False)
    assert failed.own_puzzle("own").due_at == later + 10 * MINUTE
    assert attempt(failed, later + MINUTE).own_puzzle("own") == failed.own_puzzle("own")
    again = later + 10 * MINUTE
    assert attempt(failed, again).own_puzzle("own").due_at == again + DAY


def test_a_streak_counts_days_in_a_row_with_a_success():
    learner = with_a_mistake()
    for days in (0, 0, 1, 2):
        learner = attempt(learner, NOON + days * DAY)
    learner = attempt(learner, NOON + 3 * DAY, solved=False)
    streaks = [insights(learner, NUTS, 0, NOON + days * DAY).puzzles.streak for days in (2, 3, 4)]
    assert streaks == [3, 3, 0]
    assert attempt(learner, NOON + 4 * DAY).streak == 1


def test_the_stock_begins_easy_follows_the_players_results_and_repeats_last():
    learner, given = Learner("Ann"), []
    for number in range(len(stock("nuts"))):
        given.append(suited_puzzle(learner, NUTS))
        learner = attempt(learner, NOON + number, solved=number < 20, puzzle=given[-1].id)
    assert [given[number].grade for number in (0, 19, 35)] == ["easy", "hard", "easy"]
    assert {puzzle.id for puzzle in given} == set(stock("nuts"))
    assert suited_puzzle(learner, NUTS) == given[0]


def test_the_stock_is_of_a_game_that_the_player_plays():
    learner = reviewed(Learner("Ann"), NOON, "truffles")
    assert suited_puzzle(learner, ["nuts", "truffles"]).setting.game == "truffles"
    assert suited_puzzle(learner, ["other"]) is None


def test_the_daily_puzzle_is_solved_only_on_the_day():
    learner = attempt(Learner("Ann"), NOON, puzzle=daily_puzzle(NUTS, NOON).id)
    assert insights(learner, NUTS, 0, NOON).puzzles.daily_solved == NUTS
    next_time = NOON + len(stock("nuts")) * DAY
    assert daily_puzzle(NUTS, next_time) == daily_puzzle(NUTS, NOON)
    assert insights(learner, NUTS, 0, next_time).puzzles.daily_solved == []


def test_insights_weigh_games_by_their_decisions_and_put_the_costliest_theme_first():
    learner = reviewed(Learner("Ann"), 2, decisions=30, luck=0.3, themes=[("hand", 3, 0.2)])
    themes = [("attack", 1, 0.4), ("hand", 1, 0.1)]
    learner = reviewed(learner, 1, accuracy=0.5, luck=-0.1, themes=themes)
    found = insights(reviewed(learner, 3, "truffles", accuracy=0.0), NUTS, 0, NOON)
    assert [game.ended_at for game in found.games] == [1, 2]
    assert (found.accuracy, found.luck) == (0.8, 0.1)
    costs = [(each.theme, each.moves, each.cost) for each in found.themes]
    assert costs == [("attack", 1, 0.4), ("hand", 4, 0.3)]


def test_insights_cover_the_latest_games_and_an_older_one_still_counts_as_reviewed():
    learner = Learner("Ann")
    for at in range(GAMES_KEPT + 1):
        learner = reviewed(learner, at)
    assert insights(learner, NUTS, 0, NOON).games[0].ended_at == 1
    assert "t0" in learner.reviewed
