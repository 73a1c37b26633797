"""Whole games by simple players, as a check that the rules add up to the intended game."""

import pytest

from drey.ai.games.squirrels.v1.imagined import ImaginedPark
from drey.ai.games.squirrels.v1.instincts import Instincts
from drey.ai.games.squirrels.v1.tactics import ParkTactics
from drey.domain.games.bits import NOTHING, all_below
from drey.domain.games.dice import Dice
from drey.domain.games.position import OVER
from drey.domain.games.squirrels.options import SquirrelsOptions, box_for
from tests.ai.games.squirrels.tables import seed

SQUIRRELS = 400


def survival(seats, choose, thieves=NOTHING):
    box, dice = box_for(seats, SquirrelsOptions()), Dice(seed(seats))
    instincts = Instincts(box, False), Instincts(box, True)
    survivors = 0
    for _ in range(SQUIRRELS // seats):
        park = ImaginedPark(seats, 0, *instincts)
        park.thieves = thieves
        park.roll(dice)
        while park.to_move != OVER:
            park.apply(choose(park, dice))
        survivors += sum(park.has_won(seat) for seat in range(seats))
    return survivors / SQUIRRELS


@pytest.mark.parametrize("seats", [2, 5])
def test_few_survive_by_chance_most_by_hoarding_and_fewer_when_all_rob(seats):
    greedy = ParkTactics().greedy
    assert 0.01 < survival(seats, ImaginedPark.random_move) < 0.1
    assert 0.74 < survival(seats, greedy) < 0.9
    assert 0.45 < survival(seats, greedy, thieves=all_below(seats)) < 0.68
