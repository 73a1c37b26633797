"""A real dispatcher and RQ worker, stepped by hand so that faults fall where they should."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
import uvloop
from msgspec.structs import replace

from drey.ai.bot import Bot
from drey.ai.catalog import levels_of
from drey.services.container import Services
from drey.store import clock
from drey.store.redis.job_queue import connect_queue
from drey.workers import context
from drey.workers.dispatcher import Dispatcher
from drey.workers.queues import QUEUE_NAMES, rq_queue
from drey.workers.worker import keep_ids_out_of_logs, make_worker
from tests.store.playing import KEY, events_of, settings_for, started
from tests.waiting import PATIENCE, until

__all__ = ["bench", "bench_with", "later", "paced", "searches", "short_advice"]


class Bench(ExitStack):
    """The test plays the people through `store`, which is the dispatcher's."""

    def __init__(self, settings, queues=QUEUE_NAMES):
        super().__init__()
        self.loop = uvloop.new_event_loop()
        self.callback(self.loop.close)
        self.wait = self.loop.run_until_complete
        self.store = Services(settings, KEY, upkeep=False)
        self.wait(self.store.open())
        self.callback(lambda: self.wait(self.store.close()))
        self.connection = self.enter_context(connect_queue(settings))
        self.dispatcher = Dispatcher(self.store, self.connection, queues)
        self.context = self.enter_context(context.JobContext(settings, KEY))
        self.worker = make_worker(self.connection, QUEUE_NAMES)
        keep_ids_out_of_logs()

    def announce(self):
        async def announcing():
            self.dispatcher.announce(1)

        self.wait(announcing())
        until(lambda: self.wait(self.store.workers.count()), "the subscription")

    def dispatch(self):
        """Sweeps the agendas, and enqueues what is due. Says whether there was anything."""
        self.wait(self.store.keep_up())
        self.wait(self.dispatcher.monitor.check())
        self.dispatcher.timetable.hear(None)
        return self.wait(self.dispatcher.dispatch())

    def take_job(self):
        """The next job and its queue, or None."""
        return self.worker.dequeue_job_and_maintain_ttl(None)

    def perform(self, taken):
        context.current.set(self.context)
        self.worker.execute_job(*taken)

    def drain(self):
        """Does all that is due, or becomes so. Says whether there was anything."""
        was_due = self.dispatch()
        while taken := self.take_job():
            self.perform(taken)
            self.dispatch()
        return was_due

    def queued(self, name):
        """The tables that each job in a queue names."""
        jobs = rq_queue(name, self.connection).jobs
        return [[entry["subject"] for entry in job.args] for job in jobs]

    def table_of(self, caller, **chosen):
        async def start():
            with self.store.budgets.charging(caller):
                return await started(self.store, **chosen)

        return self.wait(start())

    def bot_table(self, caller="", **chosen):
        """The bot in seat 1 is to move."""
        return self.table_of(caller, people=1, first_seat=1, **chosen)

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
def bench_with(redis_url, later):
    with ExitStack() as stack:
        yield lambda queues=QUEUE_NAMES, **settings: stack.enter_context(
            Bench(settings_for(redis_url, **settings), queues)
        )


@pytest.fixture
def bench(bench_with):
    return bench_with()


@pytest.fixture
def paced(bench_with):
    return bench_with(bot_delay=1)


class Searches:
    """The seeds of those that were made. Each is quick, and the next one does `meanwhile`."""

    def __init__(self):
        self.seeds = []
        self.meanwhile = None

    def choose(self, bot, level, seed):
        self.seeds.append(seed)
        meanwhile, self.meanwhile = self.meanwhile, None
        if meanwhile:
            with ThreadPoolExecutor(1) as elsewhere:  # This thread's event loop is taken.
                elsewhere.submit(meanwhile).result()
        return bot.greedy(seed)


@pytest.fixture
def searches(monkeypatch):
    searches = Searches()
    monkeypatch.setattr(Bot, "choose", lambda *given: searches.choose(*given))
    return searches


@pytest.fixture
def short_advice(monkeypatch):
    monkeypatch.setattr("drey.services.advice._HINT_WAIT_SECONDS", PATIENCE)
    plans = levels_of("truffles").plans
    monkeypatch.setitem(plans, "master", replace(plans["master"], simulations=100))
