import random
from itertools import islice

import pytest

from drey.ai.games.truffles.v1.reach import Reach, has_a_way
from drey.ai.games.truffles.v1.worlds import imagined
from drey.domain.games.bits import holds
from drey.domain.games.truffles import rules
from tests.ai.games.truffles.stories import ALL_SEEN
from tests.conformance.setups import random_play, setups_of


def takes_within_two_lifts(position, slot):
    once = position.copy()
    once.lift_pile(slot)
    if once.turn != position.turn or once.phase != rules.LIFTING:
        return once.phase == rules.CHOOSING
    for move in once.legal_moves():
        twice = once.copy()
        twice.apply(move)
        if twice.phase == rules.CHOOSING:
            return True
    return False


@pytest.mark.parametrize("setup", setups_of("truffles"), ids=str)
def test_the_reach_agrees_with_playing_the_lifts_out(setup):
    answers = set()
    for table in islice(random_play(setup.start("scent"), random.Random(0)), 120):
        position = table.position
        if position.phase != rules.LIFTING:
            continue
        forest, seat = imagined(position, ALL_SEEN), position.to_move
        ways = [slot for slot in range(6) if takes_within_two_lifts(position, slot)]
        reach = Reach(forest)
        place = reach.place_of(position.pigs[seat])
        sets = (reach.one_way, reach.two_ways, reach.three_ways)
        assert sum(holds(places, place) for places in sets) == min(len(ways), 3)
        assert reach.space_of(place) == position.pigs[seat]
        open_steps = position.acorns[position.open_slot]
        answer = has_a_way(forest, seat, position.rivals_spaces(seat), open_steps)
        assert answer == bool(set(ways) - {position.open_slot})
        answers.add(answer)
    assert answers == {True, False}


@pytest.mark.parametrize("setup", setups_of("truffles")[-5:], ids=str)
def test_an_imagined_game_keeps_track_of_the_oaks_that_each_seat_can_use(setup):
    forest, rng = imagined(setup.start("oaks").table.position, ALL_SEEN), random.Random(0)
    while forest.to_move >= 0:
        forest.apply(rng.choice(list(forest.legal_moves())))
        assert list(forest.fruitful) == list(imagined(forest, ALL_SEEN).fruitful)
