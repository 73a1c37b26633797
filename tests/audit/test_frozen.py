"""No change of rules or format breaks the histories that people already hold."""

import json
import os
import subprocess
import sys

import pytest

from drey.ai.catalog import versions_of
from drey.audit import verify
from tests.audit.freeze import FOLDER, OUTCOMES, by_bots, wanted
from tests.audit.tables import EVERY_GAME
from tests.source import ROOT

FROZEN = json.loads(OUTCOMES.read_text())


def test_the_current_versions_of_every_game_are_frozen():
    missing = {name for name, _, _ in wanted()} - FROZEN.keys()
    assert not missing, "run `python -m tests.audit.freeze`"


@pytest.mark.parametrize(
    ("game", "version"), [(game, version) for game in EVERY_GAME for version in versions_of(game)]
)
def test_bots_of_every_version_go_on_making_the_same_moves(game, version):
    report = verify(by_bots(game, version), bots=True)
    assert report.verdict == "sound", "a change that alters a move needs a new bot version"
    assert report.bots.proved == report.table.moves > 0


@pytest.mark.parametrize("name", FROZEN)
def test_every_bot_move_of_a_frozen_history_is_proved(name):
    report = verify(FOLDER / name, bots=True)
    assert report.verdict == "sound"
    assert report.bots.proved == report.table.bot_moves > 0


@pytest.mark.parametrize("hash_seed", ["0", "1", "4242"])
def test_every_frozen_history_verifies_and_replays_to_its_head(hash_seed):
    script = "import json; from tests.audit.freeze import outcomes; print(json.dumps(outcomes()))"
    variables = os.environ | {"PYTHONHASHSEED": hash_seed}
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, env=variables)
    assert json.loads(printed) == FROZEN
    assert not any(outcome["fault"] for outcome in FROZEN.values())
