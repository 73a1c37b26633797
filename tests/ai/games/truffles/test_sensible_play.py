"""Positions in which any other move is a blunder."""

import pytest

from drey.ai.catalog import levels_of
from drey.domain.games.bits import only
from drey.domain.games.truffles import rules
from drey.domain.games.truffles.moves import MOVES, LiftPile, SwapPiles, TakeTruffle
from drey.domain.terms import LEVELS
from drey.kit.arena import arena
from tests.ai.games.truffles.stories import arranged, winning_chances
from tests.ai.seats import bot_at, capped, dice, seed

TACTICS = levels_of("truffles").tactics
every_player = pytest.mark.parametrize("player", ["greedy", *LEVELS])


def turn_of(player, worlds):
    """The moves of one whole turn in the first sampled world, by a player who forgets nothing."""
    forest, moves = worlds.sample(dice()), []
    seat = forest.to_move
    while forest.to_move == seat:
        move = TACTICS.greedy(forest, dice())
        if player != "greedy" and not TACTICS.is_reflex(forest):
            plan = capped(levels_of("truffles").plans[player], 1000)
            search = plan.search(
                type(worlds)(forest, seat), TACTICS, dice(), TACTICS.candidates(forest)
            )
            search.run(True)
            move = search.best()
        moves.append(MOVES[move])
        forest.apply(move)
    return moves


def lifts(*acorns):
    return [LiftPile(number - 1) for number in acorns]


@pytest.mark.parametrize("level", ["hard", "master"])
def test_from_each_seat_a_bot_finds_the_one_lift_that_wins(level):
    for local, winning in winning_chances():
        assert bot_at(local).choose(level, seed(), hurry=True) in winning


@every_player
@pytest.mark.parametrize("seat", range(3))
def test_the_last_truffle_is_taken_at_once_even_with_time_to_spare(player, seat):
    pigs, baskets = [17, 18, 19], ["", "", ""]
    pigs[seat], baskets[seat] = 7, "124"
    moves = turn_of(player, arranged(pigs, baskets=baskets, first=seat))
    assert moves[0] in lifts(1, 5)
    assert moves[-1] == TakeTruffle(3)


@every_player
def test_a_clover_is_used_to_reach_a_winning_oak(player):
    moves = turn_of(player, arranged([1, 20], baskets=["123", ""]))
    assert moves == [*lifts(3, 4), TakeTruffle(4)]


@every_player
def test_an_occupied_space_is_not_counted(player):
    moves = turn_of(player, arranged([5, 6], baskets=["123", ""], oaks="3123 4444 1122 1233"))
    assert moves == [*lifts(2), TakeTruffle(4)]


@pytest.mark.parametrize("player", ["greedy", "hard", "master"])
def test_a_rival_about_to_win_is_left_without_the_one_tile_that_it_needs(player):
    # Only the 3 takes the rival from 13 to the oak at 16, which holds every 4.
    worlds = arranged([26, 13], baskets=["123", "123"], oaks="1122 1133 4444 2233")
    assert turn_of(player, worlds)[-1:] == lifts(3)


@every_player
def test_a_bot_that_is_far_behind_still_takes_a_truffle(player):
    moves = turn_of(player, arranged([7, 15], baskets=["", "123"]))
    assert isinstance(moves[-1], TakeTruffle)


def test_greedy_takes_the_truffle_that_the_next_oaks_lack():
    forest = arranged([7, 20], oaks="1124 1234 1233 2344").sample(dice())
    forest.lift_pile(0)
    assert MOVES[TACTICS.greedy(forest, dice())] == TakeTruffle(4)


def test_greedy_does_not_know_where_an_unseen_tile_lies():
    worlds = arranged([5, 20], seen=only(5))
    forests = [worlds.sample(dice(n)) for n in range(100)]
    hits = sum(f.acorns[TACTICS.greedy(f, dice()) - rules.LIFT_PILE] == 3 for f in forests)
    assert 8 <= hits <= 35


@every_player
def test_in_the_clever_game_a_bot_moves_the_pile_that_the_next_pig_needs(player):
    swap = turn_of(
        player, arranged([7, 13], baskets=["123", ""], oaks="1122 4444 1133 2233", clever=True)
    )[-1]
    assert isinstance(swap, SwapPiles)
    assert 2 in (swap.first, swap.second)


def test_a_win_alone_is_worth_more_than_a_shared_one_and_that_more_than_a_loss():
    rewards = {}
    for number in range(60):
        forest = arranged([7, 13], baskets=["124", "123"], seen=only(5)).sample(dice(number))
        while forest.to_move >= 0:
            forest.apply(TACTICS.greedy(forest, dice(number)))
        rewards[forest.has_set(0), forest.has_set(1)] = TACTICS.reward(forest, 0)
    assert rewards[True, False] > rewards[True, True] + 0.2 > rewards[False, True] + 0.4


def test_a_seat_that_still_has_its_last_turn_is_not_judged_to_have_lost():
    forest = arranged([7, 13], baskets=["124", "123"]).sample(dice())
    while forest.to_move == 0:
        forest.apply(TACTICS.greedy(forest, dice()))
    assert (forest.last_round, forest.to_move) == (True, 1)
    assert 0.1 < TACTICS.reward(forest, 1) < 0.7


def test_no_reward_depends_on_the_dots_of_face_down_truffles():
    worlds = arranged([0, 8], expert=True)
    forests = [worlds.sample(dice(n)) for n in range(10)]
    for forest in forests:
        while forest.to_move >= 0:
            forest.apply(TACTICS.greedy(forest, dice()))
    assert len({forest.score(0) for forest in forests}) > 1
    assert len({(TACTICS.reward(forest, 0), TACTICS.reward(forest, 1)) for forest in forests}) == 1


@pytest.mark.parametrize("options", [{}, {"expert": True}, {"clever": True}], ids=str)
def test_the_search_leads_a_perfect_memory_in_every_variant(options):
    search, greedy = arena(
        "truffles",
        [capped(levels_of("truffles").plans["hard"], 150), "greedy"],
        12,
        options=options,
    )
    assert search.wins >= greedy.wins + 3
