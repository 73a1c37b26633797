import json
import re
import sys

import pytest

import drey
from drey.domain.catalog import Catalog
from tests.outside_games import EXAMPLES, catalog, match_of, played
from tests.source import ROOT

__all__ = ["catalog"]

KUHN = (ROOT / "examples/games/kuhn.py").read_text("utf-8")
OWN_ID = KUHN.replace("    moves = ", '    id = "own"\n    moves = ')


def edited(old, new):
    assert old in OWN_ID
    return OWN_ID.replace(old, new, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (KUHN, "its `id` is taken: Kuhn poker from kuhn.py is `kuhn`"),
        (edited('"own"', '"nuts"'), "its `id` is taken: Hide Your Nuts from Drey itself"),
        (edited('"own"', '"../own"'), "its `id` is '../own'"),
        (edited("class Bet", "clas Bet"), "SyntaxError: invalid syntax (game.py, line 10)"),
        (edited("from typing", "from tiping"), "No module named 'tiping' (game.py, line 1)"),
        ("raise SystemExit(0)", "does not import: SystemExit"),
        (edited("class Kuhn", "class Poker"), "has no 'Kuhn'; it defines Check, Bet, Poker"),
        (edited("Kuhn(Rules)", "Kuhn"), "must be a subclass of `drey.Rules`"),
        (edited("def play", "def move"), "it has no method `play`"),
        (edited("Check, Bet\n", "Check(), Bet()\n"), "its `moves` must list"),
        (edited('id = "own"', "id, max_seats = 'own', 9"), "must be from 2 to 8"),
        (edited('id = "own"', "id, board = 'own', 'no.js'"), "there is no such file"),
        (edited("] = 7", "]"), "the option `hands` needs a default"),
        (edited("] = 7", "] = 70"), "an option's default does not fit it"),
        (re.sub(r"hands: .*\]", "hands: int", OWN_ID), "the option `hands` must be a bool"),
        (edited("class Kuhn", "    chips: float\nclass Kuhn"), "`Bet.chips` must be an int"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_game_that_cannot_be_added_gets_one_line_that_says_why(catalog, tmp_path, text, message):
    (tmp_path / "game.py").write_text(text, "utf-8")
    before = dict(catalog), [*catalog.given]
    with pytest.raises(ValueError, match=re.escape(message)) as error:
        drey.add_game(f"{tmp_path}/game.py:Kuhn")
    assert "\n" not in str(error.value)
    assert (dict(catalog), catalog.given) == before


def test_a_game_that_is_given_twice_is_there_once(catalog):
    assert drey.add_game(EXAMPLES["kuhn"]) == "kuhn"
    assert catalog.given == [*EXAMPLES.values()]


def test_a_file_is_the_same_package_with_any_line_endings(catalog, tmp_path):
    (tmp_path / "kuhn.py").write_bytes(KUHN.replace("\n", "\r\n").encode())
    assert Catalog().add(f"{tmp_path}/kuhn.py:Kuhn").package == catalog["kuhn"].package


@pytest.fixture
def parlour(tmp_path, monkeypatch):
    """Installs a package with the game `own`, and a broken one."""
    (tmp_path / "sound_game.py").write_text(OWN_ID, "utf-8")
    (tmp_path / "broken_game.py").write_text("1 / 0")
    (folder := tmp_path / "parlour-2.1.dist-info").mkdir()
    (folder / "METADATA").write_text("Metadata-Version: 2.1\nName: parlour\nVersion: 2.1\n")
    points = "[drey.games]\na = broken_game:Game\nb = sound_game:Kuhn\n"
    (folder / "entry_points.txt").write_text(points)
    monkeypatch.syspath_prepend(tmp_path)
    yield
    del sys.modules["sound_game"]


def test_an_installed_game_that_fails_to_load_is_named_and_keeps_no_other_out(parlour, caplog):
    games = Catalog()
    assert str(games["own"].package) == "'parlour', version '2.1'"
    [message] = caplog.messages
    assert message.startswith("The game broken_game:Game is left out: ZeroDivisionError")


def test_a_file_takes_the_place_of_the_installed_game_with_its_id(
    parlour, catalog, tmp_path, monkeypatch
):
    monkeypatch.setattr(catalog, "_games", dict(catalog))
    monkeypatch.setattr(catalog, "given", [])
    monkeypatch.setattr(catalog, "_has_installed", False)
    assert drey.verify(played(match_of("own")).history()).verdict == "sound"
    assert catalog.add("sound_game:Kuhn").package.name == "parlour"
    for name in ("draft", "another"):
        (tmp_path / f"{name}.py").write_text(edited("] = 7", "] = 3"), "utf-8")
    drey.add_game(f"{tmp_path}/draft.py:Kuhn")
    history = played(match_of("own")).history()
    terms = json.loads(history.splitlines()[0])["data"]
    assert (terms["package"]["name"], terms["options"]) == ("draft.py", {"hands": 3})
    assert drey.verify(history).verdict == "sound"
    with pytest.raises(ValueError, match="is taken: Kuhn poker from draft"):
        drey.add_game(f"{tmp_path}/another.py:Kuhn")


def test_a_history_names_the_package_of_a_game_from_outside_alone():
    terms = [
        json.loads(played(match_of(g)).history().splitlines()[0]) for g in ("kuhn", "truffles")
    ]
    assert terms[0]["data"]["package"]["name"] == "kuhn.py"
    assert "package" not in terms[1]["data"]


@pytest.mark.parametrize(("game", "most"), [("kuhn", 60), ("liars_dice", 150), ("oh_hell", 150)])
def test_the_examples_are_short(game, most):
    assert len((ROOT / f"examples/games/{game}.py").read_text("utf-8").splitlines()) <= most
