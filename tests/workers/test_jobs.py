"""A real worker, stepped by hand so that each fault falls exactly where it is meant to."""

import json
import time
import zlib
from contextlib import ExitStack

import msgspec
import pytest
from msgspec.structs import replace

from drey.ai.bot import Bot
from drey.ai.catalog import BOT_VERSION, levels_of
from drey.domain.refusals import Cause, Refusal
from drey.domain.table import commands
from drey.domain.table.filter import seen_by
from drey.store import clock
from drey.store.errors import KeyReused, NoSuchReview, NoWorker, QueueFull
from drey.store.redis import keys
from drey.workers import jobs
from drey.workers.dispatcher import LEASE
from drey.workers.run import Worker
from tests.store.playing import KEY, events_of, settings_for, started, waiting
from tests.waiting import PATIENCE, until
from tests.workers.processes import worker_process

DAY = 86_400_000


class Bench:
    """A worker, whose store the test also uses to play the people."""

    def __init__(self, worker):
        self.worker = worker
        self.store = worker.store
        self.wait = worker.loop.run_until_complete

    def dispatch(self):
        self.worker.dispatcher.hear(None)
        return self.worker.dispatch()

    def step(self):
        self.dispatch()
        return self.worker.work()

    def bot_table(self, **chosen):
        """The bot in seat 1 is to move."""
        return self.wait(started(self.store, people=1, first_seat=1, **chosen))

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
        yield lambda **s: Bench(stack.enter_context(Worker(settings_for(redis_url, **s), KEY)))


@pytest.fixture
def bench(bench_with):
    return bench_with()


@pytest.fixture
def paced(bench_with):
    return bench_with(bot_delay=1)


@pytest.fixture
def quick_search(monkeypatch):
    monkeypatch.setattr(Bot, "choose", lambda bot, level, seed: bot.greedy(seed))


def test_a_bots_moves_are_what_a_fresh_bot_makes_of_its_seats_events(bench, bench_with):
    party = bench.wait(started(bench.store, people=0, name=None))
    workers = [bench, bench_with(), bench]
    for n in range(12):
        assert workers[n % 3].step()
    stored = bench.wait(bench.store.tables.load(party.id))
    bots = [Bot(0), Bot(1)]
    assert stored.table.ply == 12
    for event in bench.wait(events_of(bench.store, party.id)):
        if event.type == "move_made":
            made = event.data
            assert made.move == bots[made.seat].choose("easy", stored.secret.bot_seed(made.ply))
            assert (made.by, made.bot_version, made.fallback) == ("bot", BOT_VERSION, msgspec.UNSET)
        for bot in bots:
            bot.observe(seen_by(bot.seat, event))


def test_a_bot_is_told_each_event_once_and_a_finished_game_leaves_no_mark(
    bench, raw, monkeypatch, quick_search
):
    told, observe = [], Bot.observe
    monkeypatch.setattr(
        Bot, "observe", lambda b, e: (told.append((b.seat, e.version)), observe(b, e))
    )
    party = bench.wait(started(bench.store, people=0, name=None))
    while bench.step():
        pass
    assert bench.table(party).status == "finished"
    assert len(told) == len(set(told)) > bench.table(party).version
    assert raw.keys("drey:*:due:*") == raw.keys("rq:job:*") == []


def test_a_job_is_json_and_holds_only_ids(bench, raw):
    party = bench.bot_table()
    bench.dispatch()
    [job] = raw.keys("rq:job:*")
    call = json.loads(zlib.decompress(raw.hget(job, "data")))
    assert call == ["drey.workers.jobs.attend", None, ["people", party.id], {}]


def fails(bot, level, seed):
    raise RuntimeError("a hidden card")


def cheats(bot, level, seed):
    return None


@pytest.mark.parametrize("search", [fails, cheats])
def test_a_failed_search_gives_a_legal_move_marked_as_a_fallback(
    bench, monkeypatch, caplog, search
):
    monkeypatch.setattr(Bot, "choose", search)
    party = bench.bot_table()
    bench.step()
    assert [made.fallback for made in bench.facts(party, "move_made")] == [True]
    assert "failed" in caplog.text
    assert "hidden card" not in caplog.text


def test_pacing_is_a_later_due_time(paced, later):
    party = paced.bot_table()
    later(999)
    assert not paced.step()
    later(1)
    assert paced.step()
    assert paced.table(party).ply == 1


def test_a_dropped_job_is_leased_again_when_its_lease_ends_and_no_sooner(bench, raw, later):
    party = bench.bot_table()
    bench.dispatch()
    raw.delete(*raw.keys("rq:*"))
    bench.wait(party.chat(bench.store))
    later(LEASE - 1)
    assert not bench.step()
    later(1)
    assert bench.step()
    assert bench.table(party).ply == 1


def test_the_turn_of_a_worker_killed_in_mid_search_is_played_within_ten_seconds(
    bench, raw, redis_url, later, quick_search
):
    party = bench.wait(started(bench.store, people=0, name=None, bot_level="master"))
    with worker_process(redis_url):
        until(lambda: raw.keys("rq:wip:*"), "a job to start")
    made = bench.table(party).ply
    later(int(time.time() * 1000) + 10_000 - clock.now())
    assert bench.step()
    assert bench.table(party).ply == made + 1


def test_a_turn_whose_job_failed_runs_when_it_is_enqueued_again(bench, monkeypatch, later):
    party = bench.bot_table()
    with monkeypatch.context() as broken:
        broken.setattr(jobs.Duties, "attend", lambda *_: 1 / 0)
        bench.step()
    assert bench.worker.queues["people"].failed_job_registry.count == 1
    later(LEASE)
    bench.step()
    assert bench.table(party).ply == 1


def test_a_job_that_runs_again_appends_nothing(paced, later):
    party = paced.bot_table()
    later(1000)
    for _ in range(3):
        paced.worker.enqueue("people", party.id)
    assert [paced.worker.work() for _ in range(4)] == [True, True, True, False]
    assert paced.table(party).ply == 1


def during_search(monkeypatch, action):
    choose = Bot.choose

    def interrupted(bot, level, seed):
        monkeypatch.setattr(Bot, "choose", choose)
        action()
        return choose(bot, level, seed)

    monkeypatch.setattr(Bot, "choose", interrupted)


def test_a_worker_that_wakes_late_finds_its_turn_played(bench, bench_with, monkeypatch, later):
    party, second = bench.bot_table(), bench_with()
    during_search(monkeypatch, lambda: (later(LEASE), second.step()))
    bench.step()
    assert [made.fallback for made in bench.facts(party, "move_made")] == [msgspec.UNSET]


def test_chat_during_a_search_does_not_cost_the_move(bench, bench_with, monkeypatch):
    party, second = bench.bot_table(), bench_with()
    during_search(monkeypatch, lambda: second.wait(party.chat(second.store)))
    bench.step()
    assert (bench.table(party).ply, bench.table(party).chats) == (1, 1)


def test_a_person_who_returns_during_a_search_keeps_the_move(bench, monkeypatch):
    party = bench.wait(started(bench.store))
    bench.wait(party.send(bench.store, commands.Leave))
    during_search(monkeypatch, lambda: bench.wait(party.send(bench.store, commands.Return)))
    assert bench.step()
    assert bench.table(party).ply == 0


def test_a_move_is_not_made_in_another_past_than_it_was_searched_in(bench, raw, monkeypatch):
    party = bench.wait(waiting(bench.store))
    stream, store = keys.stream(party.id), bench.store
    unstarted = raw.dump(stream)

    def start(entropy):
        raw.restore(stream, 0, unstarted, replace=True)
        bench.wait(party.send(store, lambda by: commands.Start(by, entropy, first_seat=1)))

    start("one deal")
    during_search(monkeypatch, lambda: start("another deal"))
    assert bench.step()
    assert bench.table(party).ply == 0
    assert bench.step()
    assert bench.table(party).ply == 1


def test_a_waiting_person_goes_before_any_number_of_bot_tables(bench, later, quick_search):
    for _ in range(20):
        bench.wait(started(bench.store, people=0, name=None))
    later(5000)
    party = bench.bot_table()
    bench.step()
    assert bench.table(party).ply == 1
    for _ in range(10):
        bench.step()
        assert sum(queue.count for queue in bench.worker.queues.values()) == 0


def test_bot_tables_take_turns(bench, later, quick_search):
    parties = [bench.wait(started(bench.store, people=0, name=None)) for _ in range(5)]
    for _ in range(10):
        later(1)
        bench.step()
    assert [bench.table(party).ply for party in parties] == [2] * 5


def test_a_deadline_fires_once_in_a_worker_that_started_later(bench, bench_with, later):
    party = bench.wait(started(bench.store, turn_seconds=30))
    later(29_999)
    assert not bench.step()
    later(1)
    restarted = bench_with()
    restarted.worker.enqueue("people", party.id)
    while restarted.step():
        pass
    assert len(bench.facts(party, "turn_timed_out")) == 1
    assert {made.by for made in bench.facts(party, "move_made")} == {"timeout"}
    assert bench.table(party).to_move == 1


def test_a_move_that_races_its_deadline_has_one_outcome(bench, later):
    early, late = (bench.wait(started(bench.store, turn_seconds=30)) for _ in range(2))
    later(30_000)
    while bench.dispatch():
        pass
    while early.table.to_move == 0:
        bench.wait(early.move(bench.store))
    while bench.worker.work():
        pass
    with pytest.raises(Refusal) as refused:
        bench.wait(late.move(bench.store))
    assert refused.value.cause == Cause.SEAT_WITH_BOT
    assert [len(bench.facts(party, "turn_timed_out")) for party in (early, late)] == [0, 1]


def test_an_idle_table_is_abandoned_by_the_setting_in_force(bench, bench_with, later):
    idle, lively = bench.wait(waiting(bench.store)), bench.wait(started(bench.store))
    later(2 * DAY)
    bench.wait(lively.chat(bench.store))
    assert not bench.step()
    impatient = bench_with(idle_days=2)
    while impatient.step():
        pass
    assert bench.table(idle).ending.reason == "idle"
    assert bench.table(lively).status == "playing"


def test_a_damaged_or_deleted_table_does_not_hold_up_the_others(bench, raw, later, caplog):
    damaged, deleted = bench.bot_table(), bench.bot_table()
    raw.xdel(keys.stream(damaged.id), 2)
    raw.delete(keys.stream(deleted.id))
    assert bench.step()
    assert bench.step()
    later(10 * LEASE)
    assert not bench.step()
    assert "event 2 is missing" in caplog.text


def test_a_job_that_fails_logs_neither_its_table_nor_the_message(bench, monkeypatch, caplog):
    def fail(*_):
        raise LookupError("the Golden Nut")

    monkeypatch.setattr(jobs, "next_turn", fail)
    party = bench.bot_table()
    assert bench.step()
    assert "LookupError" in caplog.text
    assert party.id not in caplog.text
    assert "Golden" not in caplog.text


class TestAdvice:
    @pytest.fixture(autouse=True)
    def short_thought(self, monkeypatch):
        monkeypatch.setattr("drey.store.advice._HINT_WAIT_SECONDS", PATIENCE)
        plans = levels_of("truffles").plans
        monkeypatch.setitem(plans, "master", replace(plans["master"], simulations=100))

    def ask_hints(self, bench, party):
        asking = bench.worker.loop.create_task(bench.store.advice.hints(party.id, party.tokens[0]))
        while not asking.done() and not bench.wait(bench.store.agendas.depths())["hints"]:
            pass
        return asking

    def test_hints_rank_every_legal_move_after_the_bots_that_people_wait_for(self, bench):
        bench.dispatch()
        party = bench.wait(started(bench.store, people=1))
        asking, waited_for = self.ask_hints(bench, party), bench.bot_table()
        while bench.table(waited_for).to_move == 1:
            assert not asking.done()
            bench.step()
        bench.step()
        hints = json.loads(bench.wait(asking))
        legal = msgspec.to_builtins(party.table.game.legal_moves(party.table.position))
        assert sorted(map(str, legal)) == sorted(str(each["move"]) for each in hints["moves"])
        assert len(bench.facts(party, "hint_asked")) == 1
        assert json.loads(bench.wait(self.ask_hints(bench, party))) == hints

    def test_hints_are_never_those_of_the_same_version_in_a_lost_history(self, bench, raw):
        bench.dispatch()
        party = bench.wait(started(bench.store, people=1))
        earlier, answers = raw.dump(keys.stream(party.id)), []
        for said in ("lost", "kept"):
            raw.restore(keys.stream(party.id), 0, earlier, replace=True)
            bench.wait(party.chat(bench.store, said))
            asking = self.ask_hints(bench, party)
            answers.append(bench.step())
            bench.wait(asking)
        assert answers == [True, True]

    def test_hints_that_fail_say_so(self, bench, monkeypatch):
        monkeypatch.setattr(jobs, "ranked_moves", lambda *_: 1 / 0)
        bench.dispatch()
        asking = self.ask_hints(bench, bench.wait(started(bench.store, people=1)))
        bench.step()
        with pytest.raises(NoWorker, match="ask again"):
            bench.wait(asking)

    def test_with_no_worker_nothing_is_recorded_and_a_refusal_comes_first(self, bench, later):
        bench.dispatch()
        later(10_001)
        alone, together = (bench.wait(started(bench.store, people=n)) for n in (1, 2))
        with pytest.raises(NoWorker):
            bench.wait(bench.store.advice.hints(alone.id, alone.tokens[0]))
        with pytest.raises(Refusal):
            bench.wait(bench.store.advice.hints(together.id, together.tokens[0]))
        assert bench.facts(alone, "hint_asked") == []

    def test_a_review_is_asked_for_waits_in_a_bounded_queue_and_is_read_later(self, bench_with):
        bench = bench_with(advice_queue=1)
        advice = bench.store.advice
        party = bench.wait(bench.wait(started(bench.store)).play_out(bench.store))
        stored = bench.wait(bench.store.tables.load(party.id))
        with pytest.raises(NoWorker):
            bench.wait(advice.request_review(stored, 0))
        with pytest.raises(NoSuchReview):
            bench.wait(advice.review(stored, 0))
        bench.dispatch()
        for _ in range(2):
            bench.wait(advice.request_review(stored, 0, retry_key="key"))
        with pytest.raises(KeyReused):
            bench.wait(advice.request_review(stored, 1, retry_key="key"))
        with pytest.raises(QueueFull):
            bench.wait(advice.request_review(stored, 1))
        assert bench.wait(advice.review(stored, 0)) is None
        bench.step()
        review = json.loads(bench.wait(advice.review(stored, 0)))
        assert review["seat"] == 0
        assert {party.table.movers[move["ply"]] for move in review["moves"]} == {0}
        assert bench.table(party).head == party.table.head


def test_a_worker_counts_as_alive_for_as_long_as_its_review_may_take(bench_with):
    bench = bench_with()
    party = bench.wait(bench.wait(started(bench.store)).play_out(bench.store))
    bench.dispatch()
    bench.wait(bench.store.advice.request_review(bench.wait(bench.store.tables.load(party.id)), 0))
    began = clock.now()
    until(bench.dispatch, "the review to be leased")
    _, alive_until = bench.wait(bench.store.link.call("ZRANGE", keys.WORKERS, 0, 0, "WITHSCORES"))
    assert float(alive_until) >= began + 30_000
