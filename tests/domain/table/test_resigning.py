"""Resigning, and who is credited with what."""

import random

import pytest

from drey.domain.catalog import GAMES
from drey.domain.record.facts import Identity
from drey.domain.refusals import Cause
from drey.domain.table.commands import (
    Abandon,
    Expire,
    Join,
    Leave,
    MakeBotMove,
    MakeMove,
    Resign,
    Return,
    Start,
    TimeOut,
)
from drey.domain.table.opening import options_from
from drey.domain.table.placings import placings
from drey.domain.terms import HOST
from tests.domain.tables import move_on, playing, refusal, types, until_turn_of, waiting


def contest(*handles, **terms):
    company = [Join(handle, player=Identity(handle, "person")) for handle in handles]
    terms = {"rated": True, "turn_seconds": 10} | terms
    return waiting(None, company=company, start="now", **terms)


def play_until(local, condition, seed=0):
    dice = random.Random(seed)
    while not (local.table.is_over or condition(local.table)):
        move = dice.choice(local.legal_moves())
        if local.table.bot_to_move is None:
            local.play(move)
        else:
            local.submit(MakeBotMove(local.table.ply, move, bot_version=7))
    return local


def ranks(local):
    return [placing.rank for placing in placings(local.table)]


@pytest.mark.parametrize("game", GAMES)
def test_at_two_seats_resigning_gives_the_other_the_game_at_once(game):
    local = playing("North", "East", seats=2, game=game)
    assert types(local.submit(Resign(local.holder(1)))) == ["seat_resigned", "table_ended"]
    view = local.view(None)
    assert (view.status, view.ending, view.result.winners) == ("finished", "resigned", [0])
    assert ranks(local) == [1, 2]
    assert local.submit(Resign(local.holder(1))) == []
    assert refusal(local, Resign(HOST)) == Cause.WRONG_STATUS


def test_when_the_last_person_resigns_the_bots_share_the_win():
    local = playing("North", seats=4)
    local.submit(Resign(HOST))
    assert (local.view(0).result.winners, ranks(local)) == ([1, 2, 3], [4, 1, 1, 1])


def test_among_more_the_game_goes_on_and_resigning_is_final():
    local = playing("North", "East", "South")
    move = MakeMove(HOST, 0, local.legal_moves()[0])
    assert types(local.submit(Resign(HOST))) == ["seat_resigned"]
    seat = local.view(None).seats[0]
    assert (seat.resigned, seat.away, local.table.bot_to_move) == (True, False, 0)
    assert refusal(local, move) == Cause.SEAT_WITH_BOT
    assert refusal(local, Return(HOST)) == Cause.NOT_SEATED
    local.submit(Resign(local.holder(2)))
    assert ranks(local) == [2, 1, 2]


def test_somebody_who_is_away_can_resign_and_keeps_the_game_going_for_not_having():
    local = playing("North", "East")
    local.submit(Leave(HOST))
    assert types(local.submit(Resign(local.holder(1)))) == ["seat_resigned"]
    assert types(local.submit(Resign(HOST))) == ["seat_resigned", "table_ended"]


def won_by_the_bot_in_seat_zero(leaving):
    for seed in range(50):
        local = playing("North", "East", "South", seed=seed)
        local.submit(leaving(HOST))
        position = play_until(local, lambda _: False, seed).table.position
        if [position.has_won(seat) for seat in range(3)] == [True, False, False]:
            return local
    raise AssertionError("the bot never won")


def test_a_seat_that_resigned_ranks_last_even_if_its_bot_wins():
    local = won_by_the_bot_in_seat_zero(Resign)
    assert (local.view(None).result.winners, ranks(local)) == ([], [3, 1, 1])


def test_a_win_by_a_bot_that_minded_a_seat_is_credited_to_nobody():
    local = won_by_the_bot_in_seat_zero(Leave)
    assert local.view(None).result.winners == [0]
    first = placings(local.table)[0]
    assert (first.won, first.stood_in, first.level, ranks(local)) == (False, True, None, [1, 1, 1])


def test_a_placing_is_a_players_a_levels_or_a_guests():
    north = Identity("north", "program")
    local = waiting("north", "Guest", player=north, bot_level="hard")
    local.submit(Start(HOST))
    assert placings(local.table) == []
    placed = placings(play_until(local, lambda _: False).table)
    assert [(each.player, each.level, each.bot_version) for each in placed] == [
        (north, None, None),
        (None, None, None),
        (None, "hard", 7),
    ]
    assert [each.seat for each in placed if each.won] == local.view(None).result.winners


@pytest.mark.parametrize("terms", [{}, {"rated": False, "tournament": "spring"}])
def test_in_a_contest_to_leave_or_run_out_of_time_is_to_resign(terms):
    local = contest("north", "east", "south", **terms)
    late = local.table.to_move
    local.now = 10_000
    assert types(local.submit(TimeOut())) == ["turn_timed_out", "seat_resigned"]
    resigned, ended = local.submit(Leave(local.holder((late + 1) % 3)))
    assert (resigned.data.reason, ended.data.result.winners) == ("left", [(late + 2) % 3])


def test_a_lost_rated_game_can_be_neither_abandoned_nor_waited_out():
    local = contest("north", turn_seconds=None)
    until_turn_of(local, 0)
    move_on(local)
    until_turn_of(local, 0)
    assert refusal(local, Abandon(local.holder(0))) == Cause.NOT_FOR_RATED
    local.now = 60_000
    assert local.submit(Expire(60))[0].data.reason == "idle"
    assert ranks(local) == [3, 1, 1]


def test_players_in_every_seat_may_agree_to_abandon_a_rated_game():
    local = contest("north", "east", seats=2)
    local.submit(Abandon(local.holder(0)))
    local.submit(Abandon(local.holder(1)))
    assert (local.view(None).ending, placings(local.table)) == ("agreed", [])


def test_a_squirrel_that_has_survived_may_go_home_with_its_win():
    def survivors(table):
        return [seat for seat in range(5) if table.position.has_won(seat)]

    options = options_from("squirrels", {"shorter_fall": True})
    terms = {"game": "squirrels", "seats": 5, "rated": False, "tournament": "spring"}
    tables = (contest(*"abcde", seed=seed, options=options, **terms) for seed in range(200))
    local = next(each for each in tables if not play_until(each, survivors).table.is_over)
    [seat] = survivors(local.table)
    assert types(local.submit(Leave(local.holder(seat)))) == ["seat_handed_over"]
    assert placings(play_until(local, lambda _: False).table)[seat].won
