import msgspec

from drey.domain import limits
from drey.domain.games.truffles.moves import LiftPile, PlacePig
from drey.domain.refusals import Cause
from drey.domain.table.commands import (
    Abandon,
    AskHint,
    Chat,
    Join,
    Leave,
    MakeBotMove,
    MakeMove,
    Return,
    Start,
    TimeOut,
)
from drey.domain.terms import HOST
from tests.domain.tables import move_on, playing, refusal, to_the_end, types, waiting


def test_a_move_needs_a_table_in_play_a_seat_and_the_turn():
    assert refusal(waiting("North"), MakeMove(HOST, 0, PlacePig(0))) == Cause.WRONG_STATUS
    local = playing(None, "North", "East")
    assert refusal(local, MakeMove(HOST, 0, PlacePig(0))) == Cause.NOT_SEATED
    assert refusal(local, MakeMove(local.holder(1), 0, PlacePig(0))) == Cause.NOT_YOUR_TURN
    assert refusal(local, MakeMove(local.holder(0), 0, LiftPile(0))) == Cause.ILLEGAL_MOVE


def test_a_move_sent_again_changes_nothing_and_any_other_stale_ply_is_refused():
    local = playing("North", "East")
    local.play(PlacePig(0))
    local.play(PlacePig(1))
    assert local.submit(MakeMove(HOST, 0, PlacePig(0))) == []
    for ply, move in ((0, PlacePig(2)), (1, PlacePig(1)), (7, PlacePig(2)), (-2, PlacePig(0))):
        assert refusal(local, MakeMove(HOST, ply, move)) == Cause.STALE_PLY


def test_chat_and_seat_changes_never_make_a_move_stale():
    local = playing("North", "East")
    local.submit(Chat(local.holder(1), "oink"))
    local.submit(Leave(local.holder(1)))
    assert types(local.submit(MakeMove(HOST, 0, PlacePig(0)))) == ["move_made"]


def test_the_move_that_ended_the_game_can_be_sent_again_and_nothing_else_is_appended():
    local = to_the_end(playing("North", "East", seats=2))
    last = next(event.data for event in reversed(local.events) if event.type == "move_made")
    holder = local.holder(last.seat)
    assert local.submit(MakeMove(holder, last.ply, last.move)) == []
    later = MakeMove(holder, last.ply + 1, last.move)
    others = Chat(HOST, "gg"), Join("Late"), Start(HOST), Leave(HOST), Return(HOST), Abandon(HOST)
    assert {refusal(local, command) for command in (later, AskHint(HOST), *others)} == {
        Cause.WRONG_STATUS
    }
    assert refusal(local, TimeOut()) == Cause.NOT_DUE


def test_a_bots_move_needs_the_same_ply_and_the_seat_still_in_its_hands():
    local = playing("North")
    assert refusal(local, MakeBotMove(0, PlacePig(0), 1)) == Cause.NOT_DUE
    move_on(local)
    assert refusal(local, MakeBotMove(1, PlacePig(0), 1)) == Cause.ILLEGAL_MOVE
    [made] = local.submit(MakeBotMove(1, PlacePig(1), bot_version=7, fallback=True))
    assert msgspec.to_builtins(made.data).items() >= {
        ("by", "bot"),
        ("bot_version", 7),
        ("fallback", True),
    }
    assert refusal(local, MakeBotMove(1, PlacePig(2), 1)) == Cause.STALE_PLY


def test_chat_is_limited_in_length_and_number():
    local = waiting(None)
    assert refusal(local, Chat(HOST, "x" * (limits.CHAT_LENGTH + 1))) == Cause.INVALID_TEXT
    for _ in range(limits.CHATS):
        local.submit(Chat(HOST, "x"))
    assert refusal(local, Chat(HOST, "x")) == Cause.TABLE_LIMIT


def test_a_lone_human_may_ask_for_hints_and_everyone_sees_it_once_a_ply():
    local = playing("North")
    assert types(local.submit(AskHint(HOST))) == ["hint_asked"]
    assert local.submit(AskHint(HOST)) == []
    move_on(local)
    assert refusal(local, AskHint(HOST)) == Cause.NOT_YOUR_TURN


def test_among_people_hints_need_a_table_that_allows_them_even_while_the_others_are_away():
    local = playing("North", "East")
    local.submit(Leave(local.holder(1)))
    assert refusal(local, AskHint(HOST)) == Cause.HINTS_NOT_ALLOWED
    assert types(playing("North", "East", hints=True).submit(AskHint(HOST))) == ["hint_asked"]
