"""The training command, on recipes that are cut down to a moment's work."""

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from drey.ai.training import __main__ as command
from drey.ai.training.generations import against_the_script, next_generation, recipe_of, untrained


@pytest.fixture(autouse=True)
def _small_recipes(monkeypatch):
    monkeypatch.setattr(command, "recipe_of", lambda game: recipe_of(game)._replace(games=4))
    monkeypatch.setattr(command, "_EXAMINED_DEALS", 1)


def train(file, *flags, game="truffles"):
    return CliRunner().invoke(command.main, [game, str(file), *flags])


@pytest.mark.parametrize("game", ["nuts", "squirrels", "truffles"])
def test_a_run_that_was_stopped_ends_with_the_same_weights(game, tmp_path):
    whole, resumed = tmp_path / "whole.json", tmp_path / "resumed.json"
    assert train(whole, "--generations", "2", game=game).exit_code == 0
    train(resumed, "--generations", "1", game=game)
    assert resumed.read_bytes() != whole.read_bytes()
    train(resumed, "--generations", "2", game=game)
    assert resumed.read_bytes() == whole.read_bytes()


def test_one_generation_of_practice_teaches_a_prior_to_play():
    recipe = recipe_of("truffles")._replace(games=160, lessons=1.0, tables=[(2, {})])
    blank = untrained("truffles", recipe, 1)
    before, _ = against_the_script("truffles", recipe, replace(blank, generations=1), 3)
    after, _ = against_the_script("truffles", recipe, next_generation("truffles", recipe, blank), 3)
    assert after > before + 0.2


def test_a_file_of_another_seed_or_game_or_kind_is_refused_and_left_alone(tmp_path):
    file = tmp_path / "weights.json"
    train(file, "--generations", "1", "--seed", "7")
    kept = file.read_bytes()
    assert "was begun with --seed 7" in train(file).output
    assert "holds the weights of truffles" in train(file, "--seed", "7", game="nuts").output
    assert file.read_bytes() == kept
    file.write_text("notes")
    assert "holds no weights" in train(file).output
    assert file.read_text() == "notes"
