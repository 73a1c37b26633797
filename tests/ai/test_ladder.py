"""A quick ladder, with fixed seeds, that catches a bot which has become much weaker."""

from drey.ai.arena import arena
from drey.ai.catalog import levels_of
from tests.ai.seats import capped
from tests.conformance.setups import every_game

GAMES = 24


def lead(game, player, rival, games=GAMES):
    """By how much more often the player is among the winners."""
    first, second = arena(game, [player, rival], games)
    return first.win_rate - second.win_rate


def master_in_small(game):
    return capped(levels_of(game).plans["master"], 100)


@every_game
def test_greedy_routs_random(game):
    assert lead(game, "greedy", "random") >= 0.6


@every_game
def test_easy_is_far_from_random(game):
    assert lead(game, "easy", "random") >= 0.15


@every_game
def test_a_master_on_a_small_budget_is_ahead_of_easy(game):
    assert lead(game, master_in_small(game), "easy") > 0


@every_game
def test_a_master_on_a_small_budget_keeps_up_with_greedy(game):
    assert lead(game, master_in_small(game), "greedy") >= -0.2
