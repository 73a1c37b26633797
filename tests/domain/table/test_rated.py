import pytest

from drey.domain import limits
from drey.domain.ledger.entries import entries_of
from drey.domain.record.facts import Identity
from drey.domain.refusals import Cause
from drey.domain.table import commands
from drey.domain.terms import HOST
from drey.domain.words.narrator import Narrator
from tests.domain.tables import move_on, refusal, until_turn_of, waiting

ANN, BO = Identity("Ann", "person"), Identity("Bo", "person")


def rated(*others, **terms):
    local = waiting("Ann", seats=2, player=ANN, rated=True, **terms)
    for player in others:
        local.submit(commands.Join(player.handle, player=player))
    local.submit(commands.Start(HOST))
    return local


@pytest.mark.parametrize(
    ("others", "turn_seconds", "seconds"),
    [
        ((), None, limits.SOLO_RATED_TURN_SECONDS),
        ((), limits.TURN_SECONDS, limits.SOLO_RATED_TURN_SECONDS),
        ((), 60, 60),
        ((BO,), limits.TURN_SECONDS, limits.RATED_TURN_SECONDS),
    ],
)
def test_chat_cannot_put_off_the_loss_of_a_rated_game(others, turn_seconds, seconds):
    local = rated(*others, turn_seconds=turn_seconds)
    until_turn_of(local, 0)
    local.now = seconds * 1000 - 1
    local.submit(commands.Chat(HOST, "Still here"))
    assert local.view(0).deadline == seconds * 1000
    assert refusal(local, commands.TimeOut()) == Cause.NOT_DUE
    local.now += 1
    local.submit(commands.TimeOut())
    view = Narrator(local.table, 0).view()
    assert (view.result.winners, view.seats[0].resignation) == ([1], "timeout")
    assert view.text.prompt == f"{view.text.names[1]} wins on time."


def test_a_game_that_is_resigned_at_once_is_rated_against_the_bots_that_were_there():
    local = rated(bot_version=2)
    local.submit(commands.Resign(HOST))
    player, bot = entries_of(local.table)[1].rated
    assert (player.absent, bot.absent, bot.bot_version) == (True, False, 2)


def test_a_player_who_has_moved_is_not_absent():
    local = rated(BO, turn_seconds=60, bot_version=2)
    until_turn_of(local, 0)
    move_on(local)
    local.submit(commands.Resign(HOST))
    assert not any(seat.absent for seat in entries_of(local.table)[1].rated)


def test_no_other_bots_play_than_those_that_the_terms_name():
    local = rated(bot_version=2)
    until_turn_of(local, 1)
    other = commands.MakeBotMove(local.table.ply, local.legal_moves()[0], bot_version=1)
    assert refusal(local, other) == Cause.NOT_FOR_RATED
