"""The nets' arithmetic, and the weights that are shipped."""

from math import exp

import pytest

from drey.ai.catalog import levels_of
from drey.ai.learning.judge import _fading
from drey.ai.learning.net import MOST_UNITS, UNIT, Net, Sums
from tests.ai.seats import bot_at, dice, moments, some_setups
from tests.conformance.setups import every_game


def small_net():
    rows = [[0, UNIT], [UNIT, -4 * UNIT], [9 * UNIT, 9 * UNIT], [2 * UNIT, 0]]
    return Net(rows, [3 * UNIT, 5 * UNIT], -UNIT)


def test_a_net_sums_its_features_and_a_unit_below_zero_counts_for_nothing():
    reading = Sums(small_net(), 0)
    reading.put(0.5)
    reading.one_of(1, 2)
    assert reading.output() == 3 * (0.5 + 2) - 1


def test_each_move_goes_on_from_the_features_that_were_kept():
    reading = Sums(small_net(), 2)
    reading.put(0.5)
    reading.keep()
    for kind in (0, 1):
        reading.one_of(kind, 2)
        reading.close()
    assert list(reading.outputs) == [3 * 9.5 + 5 * 8 - 1, 3 * 2.5 - 1]


def test_every_unit_of_the_widest_net_counts_and_a_wider_one_is_refused():
    units = range(1, MOST_UNITS + 1)
    reading = Sums(Net([[0] * MOST_UNITS, [*units]], [UNIT << unit for unit in units], 0), 0)
    reading.put(float(UNIT))
    assert reading.output() == sum(unit << unit for unit in units)
    with pytest.raises(ValueError, match="at most 16 hidden units, not 17"):
        Net([[0] * 17], [0] * 17, 0)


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
