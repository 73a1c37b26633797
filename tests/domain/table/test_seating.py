from collections import Counter

import pytest

from drey.domain import limits
from drey.domain.refusals import Cause, Refusal
from drey.domain.table.commands import Abandon, Chat, Expire, Join, Leave, MakeMove, Return, Start
from drey.domain.terms import HOST
from tests.domain.tables import move_on, playing, refusal, types, until_turn_of, waiting


def controllers(local):
    return [seat.controller for seat in local.view(None).seats]


def test_a_host_with_a_name_sits_in_seat_zero_and_one_without_watches():
    assert waiting("North").table.viewer(HOST) == 0
    assert waiting(None).table.viewer(HOST) is None


def test_an_unknown_game_is_refused_with_the_list_of_games():
    with pytest.raises(Refusal, match=r"no game 'chess'; the games are .*truffles"):
        waiting(None, game="chess")


def test_a_guest_takes_the_seat_asked_for_or_the_lowest_free_one():
    local = waiting("North")
    local.submit(Join("South", seat=2))
    assert refusal(local, Join("East", seat=2)) == Cause.SEAT_TAKEN
    assert refusal(local, Join("East", seat=3)) == Cause.NO_SUCH_SEAT
    local.submit(Join("East"))
    assert local.table.names == ["North", "East", "South"]
    assert refusal(local, Join("West")) == Cause.TABLE_FULL


@pytest.mark.parametrize("name", ["", "x" * 65, "a\nb", "\x1b[2J", "\x85", "\ud83d"])
def test_a_name_is_short_text(name):
    assert refusal(waiting(None), Join(name)) == Cause.INVALID_TEXT


@pytest.mark.parametrize("name", ["松鼠", "👩‍👩‍👧 ", "سنجاب", "<b>"])
def test_a_name_in_any_script_is_kept_as_given(name):
    assert waiting(name).view(0).seats[0].name == name


def test_the_host_alone_starts_and_every_empty_seat_gets_a_bot():
    local = waiting("North", "East", bot_level="hard", seats=4)
    assert refusal(local, Start(local.holder(1))) == Cause.NOT_HOST
    assert refusal(local, Start(HOST, first_seat=4)) == Cause.NO_SUCH_SEAT
    assert refusal(local, Start(HOST, bot_levels=["easy"] * 5)) == Cause.NO_SUCH_SEAT
    local.submit(Start(HOST, first_seat=1, bot_levels=[None, None, "easy"]))
    assert controllers(local) == ["human", "human", "bot", "bot"]
    assert [seat.level for seat in local.view(None).seats[2:]] == ["easy", "hard"]
    assert local.table.to_move == 1
    assert refusal(local, Start(HOST)) == refusal(local, Join("Late")) == Cause.WRONG_STATUS


def test_a1_unless_the_host_names_it_the_first_seat_is_drawn():
    firsts = Counter()
    for seed in range(90):
        local = waiting(None, seed=seed)
        local.submit(Start(HOST))
        firsts[local.view(None).first_seat] += 1
    assert sorted(firsts) == [0, 1, 2]
    assert min(firsts.values()) > 15


def test_a_seat_given_up_before_the_start_ends_its_token_even_once_it_is_taken_again():
    local = waiting("North", "East")
    old = local.holder(1)
    local.submit(Leave(old))
    local.submit(Join("West"))
    local.submit(Start(HOST, first_seat=1))
    move = MakeMove(old, 0, local.legal_moves()[0])
    for command in (move, Chat(old, "hello"), Leave(old), Return(old), Abandon(old), Start(old)):
        assert refusal(local, command) == Cause.TOKEN_REVOKED


def test_a_host_who_gives_up_the_seat_stays_host():
    local = waiting("North")
    local.submit(Leave(HOST))
    assert refusal(local, Leave(HOST)) == Cause.NOT_SEATED
    local.submit(Join("East"))
    local.submit(Start(HOST))
    assert local.table.viewer(HOST) is None


def test_leaving_in_play_hands_the_seat_to_a_bot_until_its_player_returns():
    local = playing("North", "East")
    move = MakeMove(HOST, 0, local.legal_moves()[0])
    assert types(local.submit(Leave(HOST))) == ["seat_handed_over"]
    assert local.submit(Leave(HOST)) == []
    assert (local.table.bot_to_move, local.view(0).legal_moves) == (0, [])
    assert [seat.away for seat in local.view(None).seats] == [True, False, False]
    assert refusal(local, move) == Cause.SEAT_WITH_BOT
    assert types(local.submit(Return(HOST))) == ["seat_taken_back"]
    assert local.submit(Return(HOST)) == []
    assert types(local.submit(move)) == ["move_made"]


def test_seat_changes_are_limited_but_a_person_can_always_leave():
    local = playing("North")
    while local.table.seat_changes < limits.SEAT_CHANGES:
        local.submit(Leave(HOST) if controllers(local)[0] == "human" else Return(HOST))
    local.submit(Leave(HOST))
    assert refusal(local, Return(HOST)) == Cause.TABLE_LIMIT


def test_the_host_alone_ends_a_waiting_table():
    local = waiting("North", "East")
    assert refusal(local, Abandon(local.holder(1))) == Cause.NOT_HOST
    local.submit(Abandon(HOST))
    assert (local.view(0).status, local.view(0).ending) == ("abandoned", "host")


def test_in_play_it_takes_every_human_still_seated_to_abandon():
    local = playing(None, "North", "East")
    assert refusal(local, Abandon(HOST)) == Cause.NOT_SEATED
    assert types(local.submit(Abandon(local.holder(1)))) == ["abandon_asked"]
    assert local.submit(Abandon(local.holder(1))) == []
    assert types(local.submit(Abandon(local.holder(0)))) == ["abandon_asked", "table_ended"]
    assert (local.view(0).result, local.view(0).to_move, local.view(0).legal_moves) == (
        None,
        None,
        [],
    )


def test_leaving_ends_no_game_and_whoever_wished_to_abandon_must_ask_again():
    local = playing("North", "East")
    local.submit(Abandon(HOST))
    assert types(local.submit(Leave(local.holder(1)))) == ["seat_handed_over"]
    assert types(local.submit(Abandon(HOST))) == ["table_ended"]


def test_a_wish_to_abandon_lapses_when_its_seat_plays_on():
    local = playing("North", "East")
    local.submit(Abandon(local.holder(1)))
    until_turn_of(local, 1)
    move_on(local)
    assert types(local.submit(Abandon(HOST))) == ["abandon_asked"]


def test_the_host_can_stop_a_game_of_bots():
    assert types(playing(None).submit(Abandon(HOST))) == ["table_ended"]


def test_a_table_that_lies_idle_is_abandoned_and_its_secret_revealed():
    local = playing("North")
    local.now = 5_000
    local.submit(Chat(HOST, "thinking"))
    local.now = 64_999
    assert refusal(local, Expire(idle_seconds=60)) == Cause.NOT_DUE
    local.now = 65_000
    [last] = local.submit(Expire(idle_seconds=60))
    assert (last.data.reason, last.data.secret) == ("idle", local.secret.value.hex())
    assert refusal(local, Expire(idle_seconds=0)) == Cause.NOT_DUE
