"""Games that the kit's first bots played, which every later Drey must still prove.

Run as a module, it freezes those that are missing.
"""

import gzip
from pathlib import Path

import pytest

import drey
from drey.domain.record.secret import Secret
from drey.domain.table import commands
from drey.domain.table.local import LocalTable
from drey.domain.table.opening import options_from
from drey.domain.terms import HOST
from tests.audit.tables import play_out
from tests.domain.games.kit.jumble import Jumble
from tests.outside_games import EXAMPLES, catalog

__all__ = ["catalog"]

FOLDER = Path(__file__).with_name("frozen")
OPTIONS = {"liars_dice": {"dice": 1}, "oh_hell": {"cards": 4}, "jumble": {"long": False}}


@pytest.mark.parametrize("game", OPTIONS)
def test_a_frozen_game_of_bots_is_proved_again(game):
    drey.add_game(Jumble)
    report = drey.verify(FOLDER / f"{game}.jsonl.gz", bots=True)
    assert report.verdict == "sound"
    assert report.bots.proved == report.table.moves > 0


def freeze(game, path):
    terms = commands.Create(
        table=game, game=game, seats=3, options=options_from(game, OPTIONS[game])
    )
    local = LocalTable(terms, Secret.from_seed(1))
    local.submit(commands.Start(HOST, bot_levels=["easy", "medium", "hard"]))
    path.write_bytes(gzip.compress(play_out(local, search=True).history(), mtime=0))


if __name__ == "__main__":
    for rules in (*EXAMPLES.values(), Jumble):
        game = drey.add_game(rules)
        if game in OPTIONS and not (path := FOLDER / f"{game}.jsonl.gz").exists():
            freeze(game, path)
