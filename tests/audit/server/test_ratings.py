"""An audit's word on ratings: their model, their places, and what looks like farming."""

import json
import sqlite3
from contextlib import closing

import pytest

from drey.domain.record.facts import Identity
from drey.domain.record.secret import Secret
from drey.domain.table import commands
from drey.domain.table.local import LocalTable
from tests.audit.server.conftest import rated
from tests.audit.signing import SigningTable
from tests.audit.tables import DAWN, KEY
from tests.cli.auditing import drey


def lost_to_a_bot(table, handle, level):
    player = Identity(handle, "person")
    create = commands.Create(
        table=table,
        game="nuts",
        seats=2,
        name=handle,
        player=player,
        bot_level=level,
        rated=True,
        start="now",
    )
    local = LocalTable(create, Secret.from_seed(1), KEY, DAWN)
    local.submit(commands.Resign(local.holder(0)))
    return local


def thrown(table, winner, loser, moves):
    return SigningTable(table, (winner, loser), rated=True).played(moves).resigned(1)


@pytest.mark.parametrize(("model", "words"), [("later-9", "'later-9'"), (None, "no rating model")])
def test_ratings_of_an_unknown_model_are_not_checked_and_accuse_nobody(
    operator, audit, model, words
):
    operator.host(rated("one"))
    operator.model, operator.edit_leaderboard = model, lambda items: [{"stars": 5}]
    report = audit()
    assert (report["verdict"], report["ratings"], report["tables"]["verified"]) == ("sound", 0, 1)
    [warning] = (each for each in report["warnings"] if "ratings were not checked" in each)
    assert words in warning


def test_evidence_of_an_unknown_model_opens_and_is_given_no_weight(operator, audit, state):
    operator.host(rated("one"))
    operator.edit_leaderboard = lambda items: [item | {"games": 9} for item in items]
    path = state / audit()["faults"][0]["evidence"]
    evidence = json.loads(path.read_text())
    del evidence["model"], evidence["served"][0]["place"]
    path.write_text(json.dumps(evidence))
    run = drey("evidence", path, "--key", KEY.public_key)
    assert (run.exit_code, "another rating model" in run.stdout) == (3, True)


def test_a_folder_of_another_model_is_worked_out_again_from_its_own_copy(operator, audit, state):
    operator.host(rated("one"))
    audit()
    with closing(sqlite3.connect(state / "audit.sqlite")) as database, database:
        database.execute("UPDATE standings SET json = ?", ['{"kind": "person", "games": 7}'])
        database.execute("UPDATE memory SET json = json_remove(CAST(json AS TEXT), '$.model')")
    report = audit()
    assert (report["verdict"], report["ratings"], report["new_entries"]) == ("sound", 2, 0)


def test_swapping_two_players_places_is_caught(operator, audit, state):
    for game in range(40):
        operator.host(lost_to_a_bot(f"a{game}", "Ann", "master"))
        operator.host(lost_to_a_bot(f"b{game}", "Bo", "easy"))
    assert audit()["ratings"] == 2
    operator.edit_leaderboard = lambda items: [i | {"place": 3 - i["place"]} for i in items]
    [fault] = audit()["faults"]
    assert ("Bo, at" in fault["detail"], "is placed above Ann" in fault["detail"]) == (True, True)
    assert drey("evidence", state / fault["evidence"], "--key", KEY.public_key).exit_code == 3


def test_wins_that_were_given_away_are_a_warning_with_figures_over_all_runs(operator, audit):
    for game in range(6):
        operator.host(thrown(f"t{game}", "Ann", f"Fresh{game % 2}", moves=game % 2 * 4))
        assert bool(audit()["farming"]) == (game >= 4)
    report = audit()
    [found] = report["farming"]
    assert (report["verdict"], found["handle"], found["provisional"]) == ("sound", "Ann", True)
    assert (found["games"], found["given_up"]) == (6, 6)
    assert found["rivals"] == {"Fresh0": 3, "Fresh1": 3}
    assert any("farming: of 6 rated games at truffles, Ann" in w for w in report["warnings"])


@pytest.mark.parametrize(("wins_back", "is_farming"), [(0, True), (3, False)])
def test_a_handle_that_only_loses_to_one_player_is_named_however_long_it_plays(
    operator, audit, wins_back, is_farming
):
    for game in range(10 + wins_back):
        players = ("Ann", "Bo") if game < 10 else ("Bo", "Ann")
        operator.host(thrown(f"t{game}", *players, moves=14))
    found = [(each["handle"], each["given_up"], each["fed"]) for each in audit()["farming"]]
    assert found == [("Ann", 0, 10)] * is_farming
