import random
from collections import Counter
from itertools import combinations, permutations

import pytest

from drey.domain.tournaments.decide import ENTRANTS
from drey.domain.tournaments.schedule import _evenest_place, _met, _unevenness, fixtures, planned


def tables(entrants, seats, rounds=1):
    return [each.entrants for each in fixtures(planned(entrants, seats, rounds), entrants)]


def meetings(seatings, entrants):
    met = Counter(pair for seated in seatings for pair in combinations(sorted(seated), 2))
    return [met[pair] for pair in combinations(range(entrants), 2)]


@pytest.mark.parametrize("entrants", [2, 3, 4, 7, 16, ENTRANTS])
def test_at_two_seats_a_round_has_each_pairing_once_and_the_next_swaps_the_seats(entrants):
    once = tables(entrants, 2)
    assert set(meetings(once, entrants)) == {1}
    firsts = Counter(first for first, _ in once)
    assert all(abs(2 * firsts[each] - (entrants - 1)) <= 1 for each in range(entrants))
    assert sorted(tables(entrants, 2, rounds=2)) == [*permutations(range(entrants), 2)]


@pytest.mark.parametrize("rounds", [1, 3])
@pytest.mark.parametrize("seats", [3, 4, 5, 10])
def test_at_more_seats_all_meet_nearly_as_often_and_have_each_seat_as_often(seats, rounds):
    for entrants in range(seats, ENTRANTS + 1):
        seatings = tables(entrants, seats, rounds)
        assert all(len(set(seated)) == seats for seated in seatings)
        met = meetings(seatings, entrants)
        assert max(max(met) - 2, 1) <= min(met)
        taken = Counter(place for seated in seatings for place in enumerate(seated))
        assert (len(taken), len(set(taken.values()))) == (entrants * seats, 1)


@pytest.mark.parametrize(("entrants", "seats"), [(7, 3), (13, 4)])
def test_the_two_smallest_projective_planes_are_found(entrants, seats):
    assert set(meetings(tables(entrants, seats), entrants)) == {1}


def test_the_quick_choice_of_a_place_is_the_one_that_trying_each_would_make():
    dice = random.Random(1)
    for _ in range(300):
        size = dice.randint(4, ENTRANTS)
        pattern = tuple(dice.sample(range(size), dice.randint(2, min(9, size - 1))))
        so_far = _met([0] * size, dice.choices(range(1, size), k=dice.randint(0, 3 * size)))
        outcomes = {
            place: _unevenness(_met(so_far, [(place - other) % size for other in pattern]))
            for place in range(size)
            if place not in pattern
        }
        assert _evenest_place(pattern, so_far) == min(outcomes, key=outcomes.get)
