"""A quick ladder on fixed seeds. Each deal is played from both seats, so to swap two players is to
turn the one's lead into the other's.
"""

from itertools import pairwise

import pytest

from drey.domain.terms import LEVELS
from drey.kit.arena import arena
from drey.kit.players import player_named
from tests.ai.seats import capped
from tests.conformance.setups import every_game

GAMES = {"nuts": 120, "squirrels": 30, "truffles": 12}
MOST_SIMULATIONS = 120
FEWEST_SIMULATIONS = 12


def lead(game, *names):
    """By how much more often the first is among the winners. Large budgets shrink in proportion."""
    plans = {name: player_named(game, name) for name in names if name in LEVELS}
    largest = max((plan.simulations for plan in plans.values()), default=1)
    for name, plan in plans.items():
        share = plan.simulations * MOST_SIMULATIONS // largest
        plans[name] = capped(plan, max(share, FEWEST_SIMULATIONS))
    first, second = arena(game, [plans.get(name, name) for name in names], GAMES[game])
    return first.win_rate - second.win_rate


@every_game
def test_greedy_routs_random(game):
    assert lead(game, "greedy", "random") >= 0.6


@every_game
@pytest.mark.parametrize(("lower", "upper"), list(pairwise(("random", *LEVELS))))
def test_each_level_beats_the_one_below(game, lower, upper):
    assert lead(game, upper, lower) > 0


@every_game
def test_each_level_searches_more_and_slips_less_than_the_one_below(game):
    for lower, upper in pairwise(player_named(game, level) for level in LEVELS):
        assert upper.simulations > lower.simulations
        assert upper.slips < lower.slips
        assert upper.recall >= lower.recall


@every_game
def test_greedy_lies_between_easy_and_hard(game):
    assert lead(game, "easy", "greedy") < 0 < lead(game, "hard", "greedy")
