"""A real worker, stepped by hand so that each fault falls exactly where it is meant to."""

import time
from contextlib import ExitStack

import pytest
from msgspec.structs import replace

from drey.ai.bot import Bot
from drey.ai.catalog import levels_of
from drey.store import clock
from drey.workers.run import Worker
from tests.store.playing import KEY, events_of, settings_for, started
from tests.waiting import PATIENCE

__all__ = ["bench", "bench_with", "later", "paced", "searches", "short_advice"]


class Bench:
    """A worker, whose store the test also uses to play the people."""

    def __init__(self, worker):
        self.worker = worker
        self.store = worker.store
        self.wait = worker.loop.run_until_complete

    def look(self):
        """Sweeps the agendas, which also shows that the worker is alive."""
        self.worker.dispatcher.hear(None)
        return self.wait(self.worker.dispatcher.due_pages())

    def lease(self):
        return self.wait(self.worker.dispatcher.lease(self.look()))

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        self.look()
        while not condition():
            assert time.monotonic() < deadline
            self.wait(self.worker.shifts.round())

    def drain(self):
        """Does all that is due, or becomes so. Says whether there was anything."""
        was_due = bool(self.look())
        shifts = self.worker.shifts
        self.until(lambda: not self.wait(shifts.round()) and shifts.is_idle and not self.look())
        return was_due

    def bot_table(self, caller=None, **chosen):
        """The bot in seat 1 is to move."""
        party = self.wait(started(self.store, people=1, first_seat=1, **chosen))
        if caller is not None:
            self.wait(self.store.callers.assign(party.id, caller))
        return party

    def finished_table(self):
        party = self.wait(self.wait(started(self.store)).play_out(self.store))
        return self.wait(self.store.tables.load(party.id))

    def table(self, party):
        return self.wait(self.store.tables.load(party.id)).table

    def facts(self, party, kind):
        return [event.data for event in self.wait(events_of(self.store, party.id, kind))]


@pytest.fixture
def later(monkeypatch):
    """Stops the clock, and gives a way to move it on."""
    times = [clock.now()]
    monkeypatch.setattr(clock, "now", lambda: sum(times))
    return times.append


@pytest.fixture
def bench_with(redis_url, later, monkeypatch):
    # On a clock that stands still, a head start would never end.
    monkeypatch.setattr("drey.workers.dispatcher.HEAD_START", 0)
    with ExitStack() as stack:
        yield lambda **s: Bench(stack.enter_context(Worker(settings_for(redis_url, **s), KEY)))


@pytest.fixture
def bench(bench_with):
    return bench_with()


@pytest.fixture
def paced(bench_with):
    return bench_with(bot_delay=1)


class Searches:
    """Those that have begun, and their seeds. A master's goes on until the test lets it end."""

    def __init__(self):
        self.seeds = []
        self.running = 0
        self.may_end = 0

    def choosing(self, bot, level, seed):
        self.seeds.append(seed)
        self.running += 1
        try:
            while level == "master" and not self.may_end:
                yield
        finally:
            self.running -= 1
        self.may_end -= level == "master"
        return bot.greedy(seed)


@pytest.fixture
def searches(monkeypatch):
    searches = Searches()
    monkeypatch.setattr(Bot, "choosing", lambda *given: searches.choosing(*given))
    return searches


@pytest.fixture
def short_advice(monkeypatch):
    monkeypatch.setattr("drey.services.advice._HINT_WAIT_SECONDS", PATIENCE)
    plans = levels_of("truffles").plans
    monkeypatch.setitem(plans, "master", replace(plans["master"], simulations=100))
