"""Histories of a game from outside, before an auditor whose rules are other ones or none."""

import pytest

import drey
from drey.domain.games.game import Package
from tests.audit.forging import parsed, resealed
from tests.audit.tables import play_out, started
from tests.cli.auditing import drey as run
from tests.cli.auditing import saved
from tests.outside_games import catalog, match_of, played

__all__ = ["catalog"]

LATER = Package("kuhn.py", "later")


@pytest.fixture(scope="module")
def history(catalog):
    return played(match_of("kuhn")).history()


def test_an_auditor_who_lacks_the_game_names_it_and_goes_on(
    catalog, history, monkeypatch, tmp_path
):
    monkeypatch.delitem(catalog._games, "kuhn")
    other = played(match_of("oh_hell")).history()
    done = run("verify", saved(tmp_path, history + other), "--jobs", 1)
    assert done.exit_code == 3
    assert "the rules of 'kuhn' are from 'kuhn.py', version 'sha256:" in done.stdout
    assert done.stdout.endswith("2 histories: 1 unproven, 1 sound\n")


def test_a_changed_file_fails_even_without_its_game(catalog, history, monkeypatch):
    monkeypatch.delitem(catalog._games, "kuhn")
    report = drey.verify(history.replace(b"take the pot", b"take the lot"))
    assert (report.verdict, report.fault.kind) == ("failed", "chain")


def test_another_version_that_leads_to_the_same_events_proves_it(catalog, history, monkeypatch):
    monkeypatch.setattr(catalog["kuhn"], "package", LATER)
    assert drey.verify(history).verdict == "sound"


def test_only_the_very_same_rules_can_fail_a_history(catalog, history, monkeypatch):
    monkeypatch.setattr(catalog["kuhn"].rules, "settle", lambda game, *seats: game.end())
    assert drey.verify(history).verdict == "failed"
    monkeypatch.setattr(catalog["kuhn"], "package", LATER)
    report = drey.verify(history)
    assert report.verdict == "unproven"
    assert "this Drey has them from 'kuhn.py', version 'later'" in report.fault.detail


def test_only_the_very_same_rules_can_fail_a_bot(catalog, monkeypatch):
    history = play_out(started("oh_hell"), search=False).history()
    assert drey.verify(history, bots=True).verdict == "failed"
    monkeypatch.setattr(catalog["oh_hell"], "package", LATER)
    assert drey.verify(history, bots=True).verdict == "unproven"


def test_a_built_in_game_earns_no_pass_by_naming_a_package():
    events = parsed(play_out(started("truffles")))
    events[0]["data"]["package"] = {"name": "truffles", "version": "1"}
    assert drey.verify(resealed(events)).verdict == "failed"
