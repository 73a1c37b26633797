"""Tables that are in play when a game from outside is upgraded."""

import pytest

from drey.store.errors import TooNew
from tests.outside_games import catalog
from tests.store.playing import events_of, started

__all__ = ["catalog"]


def test_newer_bots_finish_a_game_as_fallbacks_so_that_no_audit_fails_it(
    catalog, paced, later, monkeypatch
):
    party = paced.wait(started(paced.store, people=0, name=None, game="kuhn"))
    for version in (1, 2):
        monkeypatch.setattr(catalog["kuhn"], "bot_version", version)
        monkeypatch.setattr(catalog["kuhn"], "oldest_bot_version", version)
        later(1000)
        assert paced.drain()
    made = paced.wait(events_of(paced.store, party.id, "move_made"))
    assert [bool(event.data.fallback) for event in made] == [False, True]


def test_a_table_that_changed_rules_cannot_replay_is_not_called_damaged(
    catalog, paced, bench_with, monkeypatch
):
    party = paced.wait(started(paced.store, game="kuhn"))
    monkeypatch.setattr(catalog["kuhn"].rules, "deal", lambda game, opener: None)
    other = bench_with()
    with pytest.raises(TooNew, match=r"played by other rules of kuhn, from 'kuhn\.py'"):
        other.wait(other.store.tables.load(party.id))
