import random

import pytest
from msgspec.structs import replace

from drey.domain.catalog import GAMES
from drey.domain.ledger.entries import Closed, RatedSeat
from drey.domain.ratings.fold import FIRST_RATING, PLOTTED_GAMES, Outcomes, rate
from drey.domain.ratings.levels import LEVEL_RATINGS, level_ratings


def result(game="truffles", **ranks):
    """Names that are levels are bots."""
    seats = [
        RatedSeat(rank, rank == 1, level=name, bot_version=1)
        if name in level_ratings(game)
        else RatedSeat(rank, rank == 1, name, "person")
        for name, rank in ranks.items()
    ]
    return Closed(game=game, table_hash="", head="", ended_at=7, rated=tuple(seats))


def after(*results, game="truffles"):
    standings = {}
    for each in results:
        rate(standings, each)
    return {handle: games[game] for handle, games in standings.items()}


def test_the_fold_is_a_format_since_auditors_recompute_it():
    standings = after(result(ann=1, bo=2), result(ann=2, hard=1, bo=2), result(bo=1, easy=1))
    assert [(each.rating, each.deviation) for each in standings.values()] == [
        (1515.746, 229.533),
        (1363.395, 218.377),
    ]


def test_a_shared_win_is_a_tie():
    assert {each.rating for each in after(result(ann=1, bo=1)).values()} == {FIRST_RATING}
    standings = after(result(ann=1, cy=2), result(ann=1, bo=1))
    assert standings["bo"].rating > FIRST_RATING
    assert standings["ann"].rating < after(result(ann=1, cy=2))["ann"].rating


def test_each_game_has_its_own_rating_and_bots_have_none():
    standings = {}
    rate(standings, result("nuts", ann=1, easy=2))
    assert {handle: [*games] for handle, games in standings.items()} == {"ann": ["nuts"]}


@pytest.mark.parametrize("strength", [1300, 1750])
def test_a_solo_player_settles_near_their_strength(strength):
    dice, results = random.Random(1), []
    for level, rating in [*level_ratings("truffles", 1).items()] * 50:
        wins = dice.random() < 1 / (1 + 10 ** ((rating - strength) / 400))
        results.append(result(ann=2 - wins, **{level: 1 + wins}))
    ann = after(*results)["ann"]
    assert abs(ann.rating - strength) < 2 * ann.deviation < 150
    assert (ann.games, len(ann.history)) == (200, PLOTTED_GAMES)
    assert ann.history[-1] == (7, round(ann.rating))


def test_the_record_against_a_level_counts_each_game_once():
    ann = after(result(ann=1, easy=2, hard=1), result(ann=2, hard=1))["ann"]
    assert ann.against == {"easy": Outcomes(wins=1), "hard": Outcomes(ties=1, losses=1)}


def test_every_level_stands_above_the_one_below():
    assert {game for game, _ in LEVEL_RATINGS} <= set(GAMES)
    for row in LEVEL_RATINGS.values():
        assert row["easy"] < row["medium"] < row["hard"] < row["master"]


@pytest.mark.parametrize("seats", [2, 5, 10])
def test_one_game_settles_nothing_however_many_seats_it_has(seats):
    bots = [RatedSeat(2, False, level="medium", bot_version=1)] * (seats - 1)
    won = result(ann=1)
    ann = after(replace(won, rated=(*won.rated, *bots)))["ann"]
    assert FIRST_RATING + 100 < ann.rating < FIRST_RATING + 150
    assert ann.deviation > 200
