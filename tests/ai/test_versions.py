"""Every released version can be asked for, and is proved."""

import pytest

from drey.ai.bot import Bot
from drey.ai.catalog import levels_of
from drey.audit import verify
from drey.domain.catalog import GAMES
from drey.domain.table import commands
from drey.kit.arena import arena
from drey.kit.players import Versioned, player_named
from tests.audit.tables import give_up, play_until, started
from tests.conformance.setups import every_game

NEXT = max(game.bot_version for game in GAMES.values()) + 1


@pytest.fixture
def upgraded(monkeypatch):
    """A later Drey, which has one more version."""
    for game in GAMES.values():
        monkeypatch.setattr(game, "bot_version", NEXT)


def bot_moves(local, count, version):
    for _ in range(count):
        play_until(local, lambda table: table.bot_to_move is not None)
        bot = Bot(local.table.to_move, version)
        for event in local.seen_by(bot.seat):
            bot.observe(event)
        move = bot.choose("easy", local.secret.bot_seed(local.table.ply))
        [made, *_] = local.submit(commands.MakeBotMove(local.table.ply, move, bot.version))
        yield made.data.bot_version


@every_game
def test_a_later_drey_proves_a_table_of_version_1(game, upgraded):
    local = started(game)
    assert [*bot_moves(local, 8, version=1)] == [1] * 8
    report = verify(give_up(local).history(), bots=True)
    assert (report.verdict, report.bots.proved) == ("sound", 8)


def test_a_change_of_version_within_a_game_is_never_proved(upgraded):
    local = started("truffles")
    assert [*bot_moves(local, 1, version=NEXT), *bot_moves(local, 1, version=1)] == [NEXT, 1]
    report = verify(give_up(local).history(), bots=True)
    [doubt] = report.bots.unproven
    assert doubt.reason == f"made by bot version 1, at a table begun under {NEXT}"


@every_game
def test_an_older_level_can_enter_the_arena(game):
    assert player_named(game, "hard@1") == Versioned(levels_of(game, 1).plans["hard"], 1)
    old, blind = arena(game, ["easy@1", "random"], 2)
    assert old.name == "easy@1"
    assert old.simulations_per_second > blind.simulations_per_second


@pytest.mark.parametrize("name", ["easy@", "easy@0", f"easy@{NEXT}", "easy@1@1", "easy@one"])
def test_an_unknown_version_is_refused_with_the_known_ones(name):
    with pytest.raises(ValueError, match="needs one of the bot versions 1"):
        player_named("nuts", name)
