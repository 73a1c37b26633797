"""A tournament's standings are held to the histories of its tables."""

import pytest

from tests.audit.signing import SigningTable
from tests.audit.tables import KEY
from tests.cli.auditing import drey

PAIRS = {"ab": ["Ann", "Bo"], "bc": ["Bo", "Cy"], "ca": ["Cy", "Ann"]}


def score(handle, rank, points, interval):
    return {"handle": handle, "rank": rank, "points": points, "games": 2, "interval": interval}


@pytest.fixture
def cup(operator):
    """As it is served, to be changed in place. Ann wins both her games, and Bo beats Cy."""
    for (table, handles), loser in zip(PAIRS.items(), (1, 1, 0), strict=True):
        operator.host(SigningTable(table, handles, tournament="cup", listed=True).resigned(loser))
    tables = [{"id": table, "status": "finished", "entrants": [*PAIRS[table]]} for table in PAIRS]
    cup = {"id": "cup", "status": "finished", "game": "truffles", "called_off": False}
    cup["tables_played"], cup["standings"] = (
        3,
        [
            score("Ann", 1, 2, [0.3424, 1.0]),
            score("Bo", 2, 1, [0.0945, 0.9055]),
            score("Cy", 3, 0, [0.0, 0.6576]),
        ],
    )
    operator.answers["tournaments"] = {"items": [cup], "next": None}
    operator.answers["tournaments/cup/tables"] = {"items": tables, "next": None}
    return cup, tables


def test_true_standings_agree_and_are_not_fetched_again(operator, audit, cup):
    for _ in range(2):
        report = audit()
        assert (report["verdict"], report["tournaments"]) == ("sound", 1)
    assert operator.asked.count("tournaments/cup/tables") == 1
    cup[0]["standings"][1]["points"] = 2
    assert "Bo is shown at rank 2 with 2.0" in audit()["faults"][0]["detail"]


def test_a_table_that_ends_during_the_run_is_waited_for(operator, audit, cup):
    late, operator.entries[4:] = operator.entries[4:], []
    operator.answers["tables/ca/proof"] = lambda _: operator.entries.extend(late) or {}
    assert audit()["tournaments"] == 1


CHEATS = {
    "is shown at rank 1": lambda cup, tables: cup["standings"][2].update(rank=1),
    "does not count its table ca": lambda cup, tables: tables.pop(),
    "counts table ab": lambda cup, tables: tables.append(tables[0]),
    "counts table ../x": lambda cup, tables: tables.append(tables[0] | {"id": "../x"}),
    "other entrants": lambda cup, tables: tables[0]["entrants"].reverse(),
    "leave out an entrant": lambda cup, tables: cup["standings"].pop(),
    "Ann never met Di": lambda cup, tables: cup["standings"].append(
        score("Di", 3, 0, [0, 1]) | {"games": 0}
    ),
    "does not know it": lambda cup, tables: cup.update(id="other", status="waiting"),
}


@pytest.mark.parametrize("words", CHEATS)
def test_false_standings_are_named_with_their_evidence(audit, state, cup, words):
    CHEATS[words](*cup)
    [fault] = audit()["faults"]
    assert (fault["kind"], words in fault["detail"]) == ("standings", True)
    assert drey("evidence", state / fault["evidence"], "--key", KEY.public_key).exit_code == 3


@pytest.fixture
def running(operator, cup):
    cup[0]["status"] = "playing"
    operator.answers["tournaments/cup"] = cup[0]
    return cup


def test_a_tournament_in_play_cannot_leave_out_a_table_that_has_ended(audit, running):
    cup, tables = running
    assert audit()["tournaments"] == 1
    cup["tables_played"], tables[2]["status"] = 2, "playing"
    assert "does not count its table ca" in audit()["faults"][0]["detail"]


def test_nor_can_it_escape_by_seeming_to_move_on(audit, running):
    running[0]["tables_played"], running[0]["standings"][1]["points"] = 0, 2
    assert audit()["kinds"] == ["standings"]


def test_one_that_trails_the_ledger_is_read_again(operator, audit, running):
    operator.answers["tournaments"] = {"items": [running[0] | {"tables_played": 2}], "next": None}
    assert audit()["tournaments"] == 1
