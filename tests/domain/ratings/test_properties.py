"""What holds at any table, whoever sits at it and whatever they have played before."""

import random
from itertools import combinations
from math import prod

import pytest
from msgspec.structs import replace

from drey.domain.ratings.fold import Standing
from drey.domain.ratings.model import Estimate, chance_of_top
from drey.domain.terms import LEVELS
from tests.domain.ratings.results import after, result

HANDLES = [f"p{number}" for number in range(10)]


def any_standing(dice):
    def estimate():
        return round(dice.uniform(500, 2600), 3), dice.choice([50, 80, 100, 101, 200, 350])

    confirmed = dice.choice([None, None, Estimate(*estimate())])
    taken = {handle: dice.choice([-300, 0, 60, 100]) for handle in dice.sample(HANDLES, 4)}
    games = dice.choice([0, 0, 39, 40])
    return Standing("person", *estimate(), confirmed=confirmed, confirming_games=games, taken=taken)


def any_table(seed):
    """A result, and the standings before it. p0 and p1 are equals, whom others know alike."""
    dice = random.Random(seed)
    groups, shares = [[], [], [], []], [dice.random() for _ in range(4)]
    for handle in HANDLES[: dice.randint(2, 10)]:
        if handle not in HANDLES[:2] and dice.random() < 0.4:
            dice.choice(groups[:2]).append(dice.choice(LEVELS))
        else:
            dice.choices(groups, shares)[0].append(handle)
    before = {handle: any_standing(dice) for handle in HANDLES}
    before["p1"] = before["p0"]
    return result(*map(" ".join, groups)), before


@pytest.fixture(scope="module")
def tables():
    """Each with what every player's seat gained."""
    played = []
    for entry, before in map(any_table, range(2000)):
        now = after(entry, **before)
        seats = [seat for seat in entry.rated if seat.handle]
        gains = {seat: now[seat.handle].rating - before[seat.handle].rating for seat in seats}
        played.append((entry, before, now, gains))
    return played


def test_a_seat_that_did_not_win_never_gains_and_a_winner_never_drops(tables):
    gains = [pair for *_, gains in tables for pair in gains.items()]
    assert all(gain >= 0 if seat.won else gain <= 0 for seat, gain in gains)
    assert sum(gain != 0 for _, gain in gains) > len(gains) / 2


def test_among_equals_a_better_rank_never_gains_less(tables):
    for *_, gains in tables:
        twins = [seat for seat in gains if seat.handle in ("p0", "p1")]
        better, worse = sorted(twins, key=lambda seat: seat.rank)
        assert better.rank == worse.rank or gains[better] >= gains[worse]


def test_the_order_of_seats_changes_nothing(tables):
    dice = random.Random(0)
    for entry, before, now, _ in tables[:500]:
        reseated = replace(entry, rated=tuple(dice.sample(entry.rated, len(entry.rated))))
        assert after(reseated, **before) == now


def test_a_seat_that_never_moved_changes_no_other_rating(tables):
    for entry, before, now, _ in tables[:500]:
        present = tuple(seat for seat in entry.rated if not seat.absent)
        without = after(replace(entry, rated=present), **before)
        for handle in {seat.handle for seat in present} - {None}:
            assert without[handle].estimate == now[handle].estimate


def test_a_settled_rating_stays_settled(tables):
    for _, before, now, _ in tables:
        assert not any(now[h].is_provisional for h in before if not before[h].is_provisional)


@pytest.mark.parametrize("top", range(1, 6))
def test_the_chance_is_that_of_all_the_sets_of_winners_with_this_seat_in_them(top):
    ratings = [1610, 900, 1500, 1500, 1725, 2100]
    odds = {
        winners: prod(10 ** ((ratings[seat] - 1500) / 400) for seat in winners)
        for winners in combinations(range(6), top)
    }
    own = sum(each for winners, each in odds.items() if 0 in winners)
    assert chance_of_top(ratings[0], ratings[1:], top) == pytest.approx(own / sum(odds.values()))
