"""Which jobs are enqueued, and who waits for whom."""

import json
import zlib

import pytest
from click.testing import CliRunner
from rq import worker_registration
from rq.cli import main as rq

from drey.store.counters.usage import Limits
from drey.store.redis import keys
from drey.store.redis.batching import Batcher
from drey.workers.batches import LONGEST_GATHERING
from drey.workers.dispatcher import FEW_TABLES
from drey.workers.job_monitor import CHECK_EVERY
from drey.workers.queues import QUEUE_NAMES, processes_for
from drey.workers.worker import make_worker
from tests.store.playing import started


def plies(bench, parties):
    return [bench.table(party).ply for party in parties]


def test_a_job_is_json_that_names_its_work_and_leaves_nothing_behind(bench, raw):
    party = bench.bot_table()
    bench.dispatch()
    [job] = raw.keys("rq:job:*")
    function, _, [entry], _ = json.loads(zlib.decompress(raw.hget(job, "data")))
    assert (function, entry["subject"]) == ("drey.workers.jobs.play_turns", party.id)
    bench.drain()
    assert bench.table(party).to_move == 0
    assert raw.keys("rq:job:*") == []


def test_work_is_queued_by_its_urgency(bench, later):
    quick, master = bench.bot_table(), bench.bot_table(bot_level="master")
    timed = bench.wait(started(bench.store, turn_seconds=1, bot_level="master"))
    unwatched = [
        bench.wait(started(bench.store, people=0, name=None, bot_level=level))
        for level in ("easy", "master")
    ]
    later(1000)
    bench.dispatch()
    assert bench.queued("turns") == [[quick.id, timed.id]]
    assert bench.queued("masters") == [[master.id]]
    assert sorted(bench.queued("bots")) == sorted([party.id] for party in unwatched)


def test_a_job_of_quick_turns_plays_on_but_leaves_a_masters_turn_to_its_own_queue(
    bench, searches, monkeypatch
):
    monkeypatch.setattr("drey.workers.turns.PLAY_ON_SECONDS", 60)
    party = bench.bot_table(seats=4, bot_levels=["easy", "easy", "easy", "master"])
    bench.dispatch()
    bench.perform(bench.take_job())
    assert bench.table(party).to_move == 3
    bench.dispatch()
    assert bench.queued("masters") == [[party.id]]


def test_turns_that_are_due_together_share_a_job_and_its_round_trips(
    paced, later, searches, monkeypatch
):
    parties = [paced.bot_table(f"{number}") for number in range(12)]
    later(1000)
    appends, exchange = [], Batcher._exchange

    def counting(batcher, batch, *rest):
        appends.append(sum(b'"by":"bot"' in str(sent).encode() for sent, _ in batch))
        return exchange(batcher, batch, *rest)

    monkeypatch.setattr(Batcher, "_exchange", counting)
    paced.dispatch()
    paced.perform(paced.take_job())
    assert plies(paced, parties) == [1] * 12
    assert max(appends) == 12


@pytest.mark.parametrize("is_taken", [True, False])
def test_turns_gather_behind_a_waiting_job_until_it_is_taken_or_for_a_second(
    bench, later, is_taken
):
    parties = []
    for _ in range(3):
        parties.append(bench.bot_table().id)
        bench.dispatch()
    assert bench.queued("turns") == [parties[:1]]
    bench.perform(bench.take_job()) if is_taken else later(LONGEST_GATHERING)
    bench.dispatch()
    assert bench.queued("turns")[-1][:2] == parties[1:]


@pytest.mark.parametrize(("level", "tables"), [("master", 5), ("easy", 40)])
def test_a_newcomer_waits_for_one_job_of_a_caller_with_many(paced, later, searches, level, tables):
    assert tables > FEW_TABLES or level == "master"
    crowd = [paced.bot_table("Ann", bot_level=level) for _ in range(tables)]
    later(1)
    newcomer = paced.bot_table("Bo", bot_level=level)
    later(1000)
    paced.dispatch()
    for _ in range(2):
        paced.perform(paced.take_job())
    assert paced.table(newcomer).ply == 1
    assert 0 < sum(plies(paced, crowd)) < tables / 2
    paced.drain()
    assert plies(paced, crowd) == [1] * tables


def test_a_caller_gets_every_worker_of_a_queue_but_one(bench):
    for _ in range(3):
        worker_registration.register(make_worker(bench.connection, ["masters"]))
    for _ in range(5):
        bench.bot_table("Ann", bot_level="master")
    bench.dispatch()
    assert len(bench.queued("masters")) == 2


def test_a_callers_tables_take_turns_oldest_first(bench, later, searches):
    parties = []
    for _ in range(4):
        parties.append(bench.wait(started(bench.store, people=0, name=None, bot_level="master")))
        later(1)
    for made in range(1, 9):
        bench.dispatch()
        bench.perform(bench.take_job())
        assert plies(bench, parties) == [(made + 3 - place) // 4 for place in range(4)]
        later(1)


def test_rq_info_and_the_metrics_show_the_whole_backlog(bench, later, searches, redis_url):
    def backlog():
        later(CHECK_EVERY)
        bench.dispatch()
        info = CliRunner().invoke(rq, ["info", "--only-queues", "--url", redis_url]).output
        metrics = bench.wait(bench.store.exposition()).decode()
        depth = metrics.partition('drey_queue_depth{queue="people"} ')[2].split()[0]
        return int(info.partition(" jobs total")[0].split()[-1]), float(depth)

    for _ in range(5):
        bench.bot_table("Ann", bot_level="master")
    bench.dispatch()
    assert backlog() == (5, 5)
    bench.drain()
    assert backlog() == (0, 0)


def test_a_dispatcher_leases_only_from_the_agendas_that_feed_its_queues(bench_with):
    bench = bench_with(["reviews", "bots"])
    bench.bot_table()
    assert not bench.dispatch()
    bench.announce()
    attended = [bench.wait(bench.store.workers.attend_to(kind)) for kind in keys.ADVICE_AGENDAS]
    assert attended[:2] == [False, True]


def test_every_core_has_a_process_whichever_queues_are_chosen():
    def started_for(queues):
        return ["+".join(pool.queues) for pool in processes_for(queues, 2)]

    assert started_for(QUEUE_NAMES) == [
        "turns",
        "hints",
        *["masters"] * 2,
        *["reviews+bots"] * 2,
        "auto-reviews",
    ]
    assert started_for(["turns"]) == ["turns"] * 2
    assert started_for(["reviews"]) == ["reviews"] * 2


def test_past_its_workers_time_a_callers_bots_wait_unless_a_person_plays(bench, later, raw):
    bench.wait(bench.store.budgets.declare(Limits(worked=1)))
    first = bench.bot_table("Ann")
    bench.drain()
    assert int(raw.hget(keys.usage("Ann"), "worked")) >= 1
    assert int(raw.hget(keys.usage("Ann"), "stored")) > 0
    alone, played = bench.table_of("Ann", people=0, name=None), bench.bot_table("Ann")
    others = bench.table_of("Bo", people=0, name=None)
    bench.dispatch()
    assert (bench.queued("turns"), bench.queued("bots")) == ([[played.id]], [[others.id]])
    bench.drain()
    assert [ply > 0 for ply in plies(bench, [first, played, alone])] == [True, True, False]
    bench.wait(bench.store.budgets.declare(Limits()))
    later(60_000)
    bench.drain()
    assert bench.table(alone).status == "finished"
