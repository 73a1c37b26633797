import random

import pytest
from msgspec.structs import replace

from drey.domain.catalog import GAMES
from drey.domain.ratings.fold import MOST_TAKEN, PLOTTED_GAMES, Outcomes, rate
from drey.domain.ratings.levels import level_ratings
from drey.domain.ratings.model import FIRST_RATING
from tests.domain.ratings.results import after, result, settled

HARD = level_ratings("truffles")["hard"]
EVEN_PAIR = [result("ann", "medium"), result("medium", "ann")]


def test_whoever_loses_every_game_to_two_masters_only_falls():
    ann = after(*[result("master", "ann master")] * 60)["ann"]
    ratings = [FIRST_RATING, *(rating for _, rating in ann.history)]
    assert ratings == sorted(ratings, reverse=True)
    assert ann.rating < FIRST_RATING


def test_survivors_gain_and_the_starved_lose_less_than_those_who_resigned():
    now = after(result("ann bo", "cy", "di ed", game="squirrels"))
    ann, bo, cy, di, ed = (each.rating for each in now.values())
    assert ann == bo > FIRST_RATING > cy > di == ed


def test_a_result_that_all_share_moves_nothing():
    for shared in (result("ann easy easy"), result("", "ann master")):
        ann = after(shared, ann=settled(1700))["ann"]
        assert (ann.estimate, ann.games) == (settled(1700).estimate, 1)


def test_resigning_costs_even_where_nobody_wins():
    now = after(result("", "ann bo", "cy"))
    assert now["ann"].rating == FIRST_RATING > now["cy"].rating


@pytest.mark.parametrize("rival", ["bo", "medium"])
def test_a_settled_player_who_resigns_on_seeing_the_deal_pays_for_it(rival):
    assert after(result(rival, absent="ann"), ann=settled(1500))["ann"].rating < 1495


def test_wins_over_seats_that_never_moved_gain_nothing_and_they_still_lose():
    now = after(*[result("ann", absent="bo")] * 40, bo=settled(1800))
    assert (now["ann"].rating, now["ann"].games, now["ann"].is_provisional) == (1500, 40, True)
    assert now["bo"].rating < 1600


@pytest.mark.parametrize("seats", range(2, 11))
def test_forty_games_settle_a_rating_at_any_size_and_one_lucky_game_does_not(seats):
    won = result("ann", "medium " * (seats - 1))
    lost = result("medium", "ann " + "medium " * (seats - 2))
    assert after(won)["ann"].is_provisional
    ann = after(*(lost if game % seats else won for game in range(40)))["ann"]
    assert (ann.is_provisional, ann.deviation < 100) == (False, True)
    assert not after(*[lost] * 40)["ann"].is_provisional


def test_a_regular_who_won_18_of_30_is_settled():
    ann = after(*(EVEN_PAIR[game % 5 >= 3] for game in range(30)))["ann"]
    assert (ann.is_provisional, ann.rating > FIRST_RATING) == (False, True)


def test_a_newcomer_settles_against_settled_players_too():
    bo = after(*[result("ann", "bo"), result("bo", "ann")] * 10, ann=settled(1500))["bo"]
    assert (bo.is_provisional, abs(bo.rating - 1500) < 50) == (False, True)


def test_a_ring_of_fresh_handles_that_move_once_and_resign_settles_nobody():
    thrown = [result("ann", resigned=f"h{game % 4}") for game in range(400)]
    traded = [result(f"h{game % 4}", f"h{(game + 1) % 4}") for game in range(400)]
    now = after(*traded, *thrown)
    assert all(each.is_provisional and each.rating <= HARD for each in now.values())


def test_a_settled_player_gains_nothing_from_fresh_handles():
    thrown = [result("ann", resigned=f"h{game % 40}") for game in range(400)]
    assert after(*thrown, ann=settled(1600))["ann"].estimate == settled(1600).estimate


@pytest.mark.parametrize("when", [0, 4, 8])
def test_what_a_ring_gave_is_gone_once_the_rating_settles(when):
    honest, thrown = EVEN_PAIR * 8, [result("ann", resigned=f"h{game}") for game in range(30)]
    fed = after(*honest[:when], *thrown, *honest[when:])["ann"]
    assert (fed.estimate, fed.is_provisional) == (after(*honest)["ann"].estimate, False)


@pytest.mark.parametrize("seed", range(20))
def test_one_settled_player_can_lift_another_only_so_far_in_any_order_of_results(seed):
    dice = random.Random(seed)
    thrown = result("ann", resigned="boss"), result("boss", resigned="ann")
    now = after(*dice.choices(thrown, [4, 1], k=200), boss=settled(2200))
    assert now["ann"].confirmed_estimate.rating <= FIRST_RATING + MOST_TAKEN + 0.1
    assert now["ann"].rating <= HARD
    assert now["boss"].rating <= 2200 + MOST_TAKEN + 0.1


def test_a_bot_at_the_table_does_not_launder_a_thrown_game():
    honest = after(*[result("ann", "easy")] * 100, ann=settled(1500))["ann"]
    thrown = [result("ann", "easy", "boss")] * 100
    assert after(*thrown, ann=settled(1500), boss=settled(1900))["ann"].rating < (
        honest.rating + 2 * MOST_TAKEN
    )


@pytest.mark.parametrize("strength", [1300, 1750])
def test_a_solo_player_settles_near_their_strength(strength):
    dice, results = random.Random(1), []
    for level, rating in [*level_ratings("truffles").items()] * 50:
        wins = dice.random() < 1 / (1 + 10 ** ((rating - strength) / 400))
        results.append(result("ann", level) if wins else result(level, "ann"))
    ann = after(*results)["ann"]
    assert abs(ann.rating - strength) < 2 * ann.deviation == 100
    assert (ann.games, len(ann.history)) == (200, PLOTTED_GAMES)
    assert ann.history[-1] == (7, round(ann.rating))


def test_an_entry_that_names_no_bot_version_was_played_against_version_2():
    lost = result("master", "ann")

    def against(version):
        seats = replace(lost.rated[0], bot_version=version), lost.rated[1]
        return after(replace(lost, rated=seats))["ann"].rating

    assert against(None) == against(2) != against(1)


def test_each_game_has_its_own_rating_and_bots_have_none():
    standings = {}
    rate(standings, result("ann", "easy", game="nuts"))
    assert {handle: [*games] for handle, games in standings.items()} == {"ann": ["nuts"]}


def test_the_record_against_a_level_counts_each_game_once():
    ann = after(result("ann hard", "easy easy"), result("hard", "ann"))["ann"]
    assert ann.against == {"easy": Outcomes(wins=1), "hard": Outcomes(ties=1, losses=1)}


def test_every_level_stands_above_the_one_below():
    for row in (row for game in GAMES.values() for row in game.level_ratings.values()):
        assert row["easy"] < row["medium"] < row["hard"] < row["master"]
