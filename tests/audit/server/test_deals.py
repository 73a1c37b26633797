"""An audit counts every deal that it has verified, and says why any is not proved."""

import json
import sqlite3
from contextlib import closing

import pytest
from msgspec.structs import replace

from drey.audit import verify
from drey.audit.replay.deals import DealRecord, DealTotals
from drey.audit.server.history_checks import history_path
from drey.domain.record.facts import Identity
from drey.domain.record.secret import Secret
from drey.domain.table import commands, practice
from drey.domain.table.local import LocalTable
from drey.domain.terms import HOST
from tests.audit.checks.test_deal import signed, time_out
from tests.audit.server.conftest import rated
from tests.audit.signing import ANN
from tests.audit.tables import DAWN, KEY, eventful, give_up
from tests.cli.auditing import OBEYED, drey, saved
from tests.domain.tables import pledge, reveal


def in_mid_cut(table, *, listed=True, **key):
    """Ann, a player, and a guest both ask to cut."""
    ann = {"name": "Ann", "player": Identity("Ann", "person"), **key}
    create = commands.Create(table=table, game="nuts", seats=3, cut=True, listed=listed, **ann)
    local = LocalTable(create, Secret.from_seed(1), KEY, DAWN)
    local.submit(commands.Join("\u202eBo", cut=True))
    local.submit(commands.Start(HOST))
    return local


def cut(table, pledging=(0, 1), revealing=(0, 1), *, dealt=True, **terms):
    local = in_mid_cut(table, **terms)
    for seat in pledging:
        pledge(local, seat)
    if local.table.cut.step == "pledge":
        time_out(local)
    for seat in revealing:
        reveal(local, seat)
    if dealt and local.table.open_cut:
        time_out(local)
    return give_up(local)


def cut_and_signed():
    local = in_mid_cut("t", public_key=ANN.public_key)
    pledge(local, 0, "mine")
    pledge(local, 1)
    head = local.table.head
    local.submit(
        commands.Reveal(HOST, "mine", head, signed(local, "cut", entropy="mine", head=head))
    )
    reveal(local, 1)
    local.submit(commands.Resign(HOST, signed(local, "resign", signed_acts=0)))
    local.submit(commands.Resign(local.holder(1)))
    return local


def test_a_practice_table_is_not_warned_of_as_a_deal_that_nobody_cut():
    source = eventful("truffles")
    terms = practice.terms_from(source.table, source.table.movers[5], 5, "Ann")
    terms = replace(terms, table="again", past=practice.steps_before(source.events, 5))
    history = give_up(LocalTable(terms, Secret.from_seed(2), KEY, DAWN))
    record = DealRecord.of(history.table, verify(history.history()))
    totals = DealTotals()
    totals.count_deal(record, "again")
    assert (totals.deals.unproved, [*totals.unproved_deals]) == (1, ["practice"])
    assert not [*totals.deal_warnings()]


def test_deals_are_counted_over_all_runs_by_why_they_are_unproved(operator, audit, state):
    for local in (cut_and_signed(), cut("whole"), rated("plain"), cut("late", revealing=[0])):
        operator.host(local)
    audit()
    operator.host(cut("later", revealing=[0]))
    operator.host(cut("silent", pledging=[1], revealing=[1]))
    operator.host(cut("dropped", revealing=[0], dealt=False))
    report = audit()
    assert (report["verdict"], report["new_histories"]) == ("sound", 3)
    assert report["deals"] == {"proved": 1, "cut": 1, "unproved": 5}
    assert report["unproved_deals"] == {
        "no_cut": {"tables": 1, "example": "plain"},
        "no_reveal": {"tables": 2, "example": "late"},
        "no_pledge": {"tables": 1, "example": "silent"},
        "never_dealt": {"tables": 1, "example": "dropped"},
    }
    guest = "guest \u202eBo"
    assert report["spoiled_cuts"] == {
        "tables": 3,
        "by": {guest: 2, "Ann": 1},
        "at_tables_of": {"Ann": 2, guest: 1},
    }
    stats = json.loads(drey("stats", state / "histories", "--json", "--jobs", 1).stdout)
    assert all(stats[field] == report[field] for field in ("deals", "spoiled_cuts"))
    for command in (["audit", operator.url, "--state", state], ["stats", state / "histories"]):
        text = drey(*command, "--jobs", 1).stdout.partition("\n")[2]
        assert all(
            words in text for words in ("1 proved", "5 unproved", "at the tables of Ann (2)")
        )
        assert not OBEYED.search(text)


def test_a_table_in_mid_cut_is_open_and_no_fault(operator, audit):
    operator.host(in_mid_cut("waits"))
    report = audit()
    assert (report["verdict"], report["oldest_open"][0]["table"]) == ("sound", "waits")


def test_a_history_that_a_player_kept_counts_once(operator, audit, tmp_path):
    kept = saved(tmp_path, operator.host(cut("unlisted", listed=False)).history())
    assert [audit("--history", kept)["deals"]["cut"] for _ in range(2)] == [1, 1]


@pytest.mark.parametrize("is_copy_lost", [False, True])
def test_a_folder_of_the_first_format_has_its_deals_counted(operator, audit, state, is_copy_lost):
    operator.host(rated("old"))
    audit()
    with closing(sqlite3.connect(state / "audit.sqlite")) as database:
        for newer in ("histories", "defeats", "operator_endings"):
            database.execute(f"DROP TABLE {newer}")
        database.execute("PRAGMA user_version = 1")
    if is_copy_lost:
        history_path(state, "old").unlink()
    report = audit()
    assert (report["verdict"], report["deals"]["unproved"]) == ("sound", 1)
    assert report["new_histories"] == is_copy_lost
