import json

import pytest
from click.testing import CliRunner

from drey.cli import printing
from drey.cli.main import main


def drey_arena(line):
    return CliRunner().invoke(main, ["arena", *line.split(), "--jobs", "1"])


def wins(line):
    return tuple(player["wins"] for player in json.loads(drey_arena(line).stdout)["players"])


def test_json_has_the_shape_of_the_contract():
    done = drey_arena("truffles mcts:20 random --games 6 --json")
    result = json.loads(done.stdout)
    search, blind = result["players"]
    assert (done.exit_code, result["games"]) == (0, 6)
    assert (search["name"], search["win_rate"], search["ci95"]) == ("mcts:20", 1.0, [0.6097, 1.0])
    assert (blind["name"], blind["win_rate"], blind["simulations_per_second"]) == ("random", 0, 0)
    assert search["simulations_per_second"] > 0


def test_people_get_a_table():
    shown = drey_arena("truffles greedy random --games 6").stdout
    assert all(part in shown for part in ("6 games", "greedy", "100.0%", "61.0% to 100.0%"))


def test_progress_goes_to_standard_error(monkeypatch):
    monkeypatch.setattr(printing, "_QUIET_SECONDS", 0.0)
    monkeypatch.setattr(printing, "_LOG_SECONDS", 0.0)
    done = drey_arena("truffles greedy greedy --games 3 --json")
    assert "2 of 3 games" in done.stderr
    assert json.loads(done.stdout)["games"] == 3


def test_options_and_the_seed_reach_the_games():
    series = "truffles greedy greedy random --games 45 --json"
    results = {wins(f"{series} {more}") for more in ("", "--option expert=true")}
    assert len(results) == 2
    seeded = [wins(f"truffles greedy greedy --games 40 --json --seed {n}") for n in (1, 1, 2)]
    assert seeded[0] == seeded[1] != seeded[2]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("chess easy easy", "there is no game 'chess'"),
        ("truffles easy", "takes 2 to 4 players, not 1"),
        ("truffles easy genius", "there is no player 'genius'"),
        ("truffles easy mcts:0", "from 1 to 1000000 simulations"),
        ("truffles easy mcts:lots", "from 1 to 1000000 simulations"),
        ("truffles easy mcts:99999999999", "from 1 to 1000000 simulations"),
        ("truffles easy easy --option expert", "takes K=V"),
        ("truffles easy easy --option expert=yes", "must be JSON"),
        ("truffles easy easy --option expert=1", "$.expert"),
        ("truffles easy easy --option colour=1", "unknown field `colour`"),
        ("truffles easy easy --option \x1b[2J=1", "unknown field"),
    ],
)
def test_bad_input_gets_one_line_that_names_the_cause(line, cause):
    done = drey_arena(line)
    assert (done.exit_code, done.stdout) == (2, "")
    assert cause in done.stderr
    assert done.stderr.removesuffix("\n").isprintable()
