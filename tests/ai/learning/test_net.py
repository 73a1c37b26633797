"""The nets' arithmetic, and the weights that are shipped."""

from math import exp

import pytest

from drey.ai.catalog import levels_of
from drey.ai.learning.judge import _fading
from drey.ai.learning.net import UNIT, Net
from tests.ai.seats import bot_at, dice, moments, some_setups
from tests.conformance.setups import every_game


def small_net():
    rows = [[0, UNIT], [UNIT, -4 * UNIT], [9 * UNIT, 9 * UNIT], [2 * UNIT, 0]]
    return Net(rows, [3 * UNIT, 5 * UNIT], -UNIT)


def test_a_net_sums_its_features_and_a_unit_below_zero_counts_for_nothing():
    reading = small_net().begin()
    reading.put(0.5)
    reading.one_of(1, 2)
    assert reading.output() == 3 * (0.5 + 2) - 1


def test_a_copy_of_a_reading_goes_its_own_way():
    reading = small_net().begin()
    reading.copy().put(1.0)
    assert reading.output() == 5 - 1


@pytest.mark.parametrize("gap", [0.0, 0.5, 2.0, 8.0])
def test_a_prior_fades_about_exponentially(gap):
    assert _fading(gap) == pytest.approx(exp(-gap), abs=0.02)


@every_game
def test_values_and_priors_are_shares_at_any_seats_and_options(game):
    tactics, values = levels_of(game).tactics, set()
    for setup in some_setups(game):
        for local in moments(setup, 10):
            world = bot_at(local).knowledge.worlds(1.0, dice()).sample(dice())
            values |= {tactics.reward(world, seat) for seat in range(setup.seats)}
            priors = list(tactics.priors(world, tactics.candidates(world)))
            assert 0 <= min(priors) <= max(priors) == 1
    assert 0 <= min(values) < 0.3 < 0.7 < max(values) <= 1
