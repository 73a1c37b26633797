import random
import re
import subprocess
import sys
from pathlib import Path

import pytest

import drey
from drey.domain.catalog import GAMES
from tests.api.contract import ROOT
from tests.waiting import PATIENCE

SCRIPT = ROOT / "examples" / "terminal.py"


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(api, typed, *arguments):
    command = [sys.executable, SCRIPT, str(api.base_url).rstrip("/"), *arguments]
    return subprocess.run(
        command, input="\n".join(typed), capture_output=True, text=True, timeout=PATIENCE * 3
    )


@pytest.mark.parametrize("game", GAMES)
def test_a_person_plays_each_game_to_its_end_by_numbers(api, game):
    dice = random.Random(game)
    numbers = [str(dice.randint(1, 5)) for _ in range(20_000)]
    done = run(api, ["walnut", f" {list(GAMES).index(game) + 1} ", *numbers])
    assert (done.returncode, done.stderr) == (0, "")
    assert f"Type a number from 1 to {len(GAMES)}." in done.stdout
    assert f"A table of {GAMES[game].name}" in done.stdout
    assert re.fullmatch(r".* wins?\.", done.stdout.splitlines()[-1])
    link, receipt = re.search(r"drey verify (\S+) --receipt (\S+)", done.stdout).groups()
    assert drey.verify(api.get(f"{link}/history").content, receipts=Path(receipt)).deal == "proved"


def test_it_knows_no_game_and_says_why_it_stops(api):
    assert not [game for game in GAMES if game in SCRIPT.read_text("utf-8")]
    assert "there is no game 'chess'" in run(api, [], "chess").stderr
    assert run(api, [], "nuts").stderr == "\nYou leave the table.\n"
