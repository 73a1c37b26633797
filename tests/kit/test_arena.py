import pytest

from drey.ai.catalog import levels_of
from drey.ai.search.plan import Plan
from drey.domain.terms import LEVELS
from drey.kit.arena import arena, series, wilson
from drey.kit.players import player_named
from tests.ai.seats import capped
from tests.conformance.setups import every_game


def wins(*arguments, **keywords):
    return [standing.wins for standing in arena(*arguments, **keywords)]


def test_a_seed_gives_the_same_result_on_any_number_of_cores():
    series = ("truffles", ["easy", "mcts:5", "easy"], 30)
    assert wins(*series, seed=1) == wins(*series, seed=1, jobs=3) != wins(*series, seed=2)


def test_each_deal_is_played_once_from_every_seat():
    rounds = series("truffles", ["greedy"] * 3, range(3))
    first, second, third = ([showing.won for showing in showings] for showings in rounds)
    assert len(set(first)) == 2
    assert (second, third) == (first[1:] + first[:1], first[2:] + first[:2])


def test_any_plan_can_enter():
    plan, blind = arena("truffles", [Plan(simulations=20, horizon=2), "random"], 4)
    assert (plan.name, plan.wins, blind.wins) == ("plan:20", 4, 0)
    assert plan.simulations_per_second > blind.simulations_per_second == 0


def test_mcts_is_the_hard_plan_with_another_budget():
    hard = levels_of("truffles").plans["hard"]
    assert player_named("truffles", "mcts:7") == capped(hard, 7)


@pytest.mark.parametrize(
    ("won", "games", "interval"),
    [(0, 10, (0.0, 0.2775)), (10, 10, (0.7225, 1.0)), (81, 263, (0.2553, 0.3662))],
)
def test_intervals_are_wilsons(won, games, interval):
    assert wilson(won, games) == interval


@every_game
def test_each_level_thinks_harder_and_forgets_no_more_than_the_one_below(game):
    plans = [levels_of(game).plans[level] for level in LEVELS]
    budgets, recalls = [p.simulations for p in plans], [p.recall for p in plans]
    assert budgets == sorted(set(budgets))
    assert recalls == sorted(recalls)
    assert recalls[0] < recalls[-1] == 1
