import json
import re
import sys

import pytest
from click.testing import CliRunner

from drey.cli.main import main

BOTS = """\
import os
import random
import sys

from beside import LAST

print("loading")
number = 3

class Player:
    def __call__(self, turn):
        return turn.legal_moves[LAST]

player = Player()

def chatty(turn):
    print("thinking")
    random.shuffle(turn.legal_moves)
    return turn.legal_moves.pop()

def wise(turn):
    return turn.imagine().bot_move("greedy")

def unlucky(turn):
    if random.random() < 0.01:
        return 1 / 0
    return random.choice(turn.legal_moves)

def silent(turn):
    pass

def cheat(turn):
    turn.legal_moves.append({"type": "go_again"})
    return turn.legal_moves[-1]

def quitter(turn):
    sys.exit(0)

def cancelled(turn):
    import asyncio
    raise asyncio.CancelledError

def crash(turn):
    os._exit(1)
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bots")
    (folder / "beside.py").write_text("LAST = -1\n")
    (folder / "mine.py").write_text(BOTS, "utf-8-sig", newline="\r\n")
    (folder / "garbled.py").write_text("def play(turn)\n")
    (folder / "needy.py").write_text("\nimport acorn_cracker\n")
    return folder


@pytest.fixture
def arena(folder, monkeypatch):
    monkeypatch.chdir(folder)
    monkeypatch.setattr(sys, "path", [*sys.path])
    return lambda line: CliRunner().invoke(main, ["arena", "truffles", "--jobs=1", *line.split()])


def wins(done):
    return [player["wins"] for player in json.loads(done.stdout)["players"]]


def test_own_bots_play_against_any_level_and_what_they_print_stays_out_of_the_result(arena):
    done = arena("mine.py:wise mine:player mine.py:chatty --games 6 --json")
    assert wins(done)[0] >= 5
    assert all(player["seconds_per_move"] > 0 for player in json.loads(done.stdout)["players"])
    assert "thinking" in done.stderr


def test_a_seed_repeats_bots_that_use_random_on_any_number_of_cores(arena):
    series = "mine.py:chatty mine.py:chatty random --games 12 --json"
    assert wins(arena(series)) == wins(arena(f"{series} --jobs 2"))


def test_a_bot_that_raises_is_reported_with_its_traceback_and_what_repeats_it(arena):
    done = arena("easy mine.py:unlucky --seed 5 --jobs 2")
    assert (done.exit_code, done.stdout) == (1, "")
    assert re.findall(r'File ".*?(\w+\.py)"', done.stderr) == ["mine.py"]
    assert "return 1 / 0" in done.stderr
    last = done.stderr.splitlines()[-1]
    assert re.match(
        r"Error: mine.py:unlucky, in seat \d at ply \d+, raised ZeroDivisionError", last
    )
    again = arena(f"easy mine.py:unlucky {last.partition('Repeat that game with')[2]}")
    assert again.stderr.splitlines()[-1] == last


@pytest.mark.parametrize(
    ("player", "code", "cause"),
    [
        ("mine.py:silent", 1, "returned None, which is not in turn.legal_moves: {'type': 'pl"),
        ("mine.py:cheat", 1, "returned {'type': 'go_again'}, which is not in"),
        ("mine.py:quitter", 1, "raised SystemExit"),
        ("mine.py:cancelled", 1, "raised CancelledError"),
        ("mine.py:crash --jobs 2", 1, "a process died"),
        ("mine.py", 2, "must be FILE.py:NAME"),
        ("lost.py:play", 2, "there is no file lost.py"),
        ("lost:play", 2, "No module named 'lost'"),
        ("garbled.py:play", 2, "SyntaxError: expected ':' (garbled.py, line 1)"),
        ("needy.py:play", 2, "No module named 'acorn_cracker' (needy.py, line 2)"),
        ("mine.py:Wise", 2, "mine.py has no 'Wise'; it defines Player, player, chatty, wise"),
        ("mine.py:number", 2, "is of type int"),
        ("mine.py:Player", 2, "is a class"),
    ],
)
def test_a_mistake_gets_one_message_that_names_its_cause(arena, player, code, cause):
    done = arena(f"{player} random")
    assert (done.exit_code, done.stdout) == (code, "")
    assert cause in done.stderr.splitlines()[-1]
