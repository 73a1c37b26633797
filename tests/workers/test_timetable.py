import pytest

from drey.store.redis.batching import Batcher
from drey.workers import timetable
from tests.store.playing import started


@pytest.fixture
def at_rest(bench, monkeypatch):
    """Its dispatcher hears no news, knows of no turn, and has waited for its next look."""
    bench.wait(started(bench.store))
    assert not bench.dispatch()
    monkeypatch.setattr(timetable, "_SWEEP_SECONDS", 0)
    return bench


def test_a_dispatcher_at_rest_finds_a_turn_whose_news_was_lost(at_rest):
    party = at_rest.bot_table()
    assert at_rest.wait(at_rest.dispatcher.dispatch())
    assert at_rest.queued("turns") == [[party.id]]


def test_its_look_for_one_is_a_single_read(at_rest, monkeypatch):
    sent, send = [], Batcher.send
    monkeypatch.setattr(Batcher, "send", lambda *given: sent.append(given[1][0]) or send(*given))
    assert not at_rest.wait(at_rest.dispatcher.dispatch())
    assert sent == ["EXISTS"]
