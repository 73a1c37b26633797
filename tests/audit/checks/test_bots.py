"""Bots' moves are computed again, on games played here so that tuning a bot breaks nothing."""

import pytest

from drey.ai.bot import Bot
from drey.audit import verify
from drey.domain.catalog import GAMES
from drey.domain.table import commands
from tests.audit import tables
from tests.audit.forging import first, found, parsed, resealed
from tests.audit.tables import EVERY_GAME, give_up, play_until, searched_move, started, step


def at_a_bots_choice(game):
    local = started(game)
    return play_until(local, lambda t: t.bot_to_move and local.legal_moves()[1:], search=True)


def another_move(local):
    searched = searched_move(local)
    return next(move for move in local.legal_moves() if move != searched)


@pytest.mark.parametrize("game", EVERY_GAME)
def test_the_moves_of_bots_are_proved_whoever_they_played_for(game):
    local = started(game)
    local.submit(commands.Leave(local.holder(1)))
    play_until(local, lambda table: table.ply > 8 and table.to_move == 0, search=True)
    local.now += tables.TURN_SECONDS * 1000
    local.submit(commands.TimeOut())
    play_until(local, lambda table: table.to_move == 2, search=True)
    report = verify(give_up(local).history(), bots=True)
    played = {(e["data"]["seat"], e["data"]["by"]) for e in parsed(local) if "by" in e["data"]}
    assert played >= {(2, "bot"), (1, "bot"), (0, "timeout")}
    assert (report.verdict, report.bots.unproven) == ("sound", [])
    assert report.bots.proved == report.table.bot_moves


@pytest.mark.parametrize("game", EVERY_GAME)
def test_a_legal_move_that_the_search_would_not_have_made_fails(game):
    local = at_a_bots_choice(game)
    [event, *_] = local.submit(
        commands.MakeBotMove(local.table.ply, another_move(local), local.table.game.bot_version)
    )
    history = give_up(local).history()
    assert verify(history).verdict == "sound"
    assert found(verify(history, bots=True)) == ("failed", event.version, "bot")


@pytest.mark.parametrize(
    ("labels", "reason"),
    [
        ({"bot_version": GAMES["truffles"].bot_version, "fallback": True}, "fallback"),
        ({"bot_version": GAMES["truffles"].bot_version + 1}, "bot version"),
        ({"bot_version": -1}, "bot version"),
    ],
)
@pytest.mark.parametrize("choose", [searched_move, another_move])
def test_no_label_earns_a_pass(labels, reason, choose):
    local = at_a_bots_choice("truffles")
    [event, *_] = local.submit(commands.MakeBotMove(local.table.ply, choose(local), **labels))
    report = verify(give_up(local).history(), bots=True)
    [doubt] = report.bots.unproven
    assert (report.verdict, doubt.version) == ("unproven", event.version)
    assert reason in doubt.reason


def test_a_fallback_does_not_hide_a_later_false_move():
    local = at_a_bots_choice("truffles")
    step(local, fallback=True)
    play_until(local, lambda t: t.bot_to_move and local.legal_moves()[1:], search=True)
    [event, *_] = local.submit(
        commands.MakeBotMove(local.table.ply, another_move(local), local.table.game.bot_version)
    )
    assert found(verify(give_up(local).history(), bots=True)) == ("failed", event.version, "bot")


def test_a_false_move_is_named_before_a_later_fault_of_another_kind():
    local = at_a_bots_choice("truffles")
    [event, *_] = local.submit(
        commands.MakeBotMove(local.table.ply, another_move(local), local.table.game.bot_version)
    )
    events = parsed(give_up(local))
    first(events, "abandon_asked")["data"]["seat"] = 2
    assert found(verify(resealed(events), bots=True)) == ("failed", event.version, "bot")


def test_a_bot_is_recomputed_at_the_level_that_was_public_for_its_seat(monkeypatch):
    local = tables.seated("truffles")
    local.submit(commands.Start(local.holder(0), first_seat=2, bot_levels=[None, None, "medium"]))
    step(local, search=True)
    levels, choose = [], Bot.choose
    monkeypatch.setattr(Bot, "choose", lambda *a, **k: levels.append(a[1]) or choose(*a, **k))
    assert verify(give_up(local).history(), bots=True).verdict == "sound"
    assert levels == ["medium"]


def test_a_search_that_fails_on_the_auditors_machine_proves_nothing(monkeypatch):
    local = at_a_bots_choice("truffles")
    step(local, search=True)
    monkeypatch.setattr(Bot, "choose", lambda *a, **k: 1 / 0)
    assert verify(give_up(local).history(), bots=True).verdict == "unproven"
