"""Worker processes, and what becomes of a turn when they or their Redis die."""

import os
import signal
import subprocess

import pytest
from rq import Worker

from drey.audit import first_fault
from drey.store import clock
from drey.store.projections.agendas import LEASE
from drey.store.redis import keys
from drey.workers.queues import POOLS, rq_queue
from tests.processes import is_alive
from tests.server import DREY
from tests.store.playing import events_of, eventually, once, persisting, started
from tests.waiting import PATIENCE
from tests.workers.processes import worker_process

pytestmark = pytest.mark.anyio


async def test_two_workers_share_a_game_and_stop_on_either_signal(store, redis_url, raw):
    with worker_process(redis_url) as one, worker_process(redis_url) as two:
        await eventually(lambda: Worker.count(raw) == 2 * len(POOLS))
        party = await started(store, people=0, name=None)
        await once(store, party.id, lambda table: table.is_over)
        one.send_signal(signal.SIGTERM)
        two.send_signal(signal.SIGINT)
        assert (one.wait(PATIENCE), two.wait(PATIENCE)) == (0, 0)
    assert Worker.count(raw) == 0
    assert first_fault(await events_of(store, party.id)) is None


async def test_a_worker_outlasts_its_redis_and_its_queue(servers, open_store):
    tables, queue = servers.redis("appendonly yes", "appendfsync always"), servers.redis()
    store = await open_store(tables.url)
    with worker_process(tables.url, queue_url=queue.url) as worker:
        await worker.is_alive_to(store)
        await eventually(lambda: queue.client.keys("rq:worker:*"))
        for node in (tables, queue):
            node.kill()
            node.start()
            party = await persisting(lambda: started(store, people=1, first_seat=1))
            await once(store, party.id, lambda table: table.to_move == 0)
    assert tables.client.keys("rq:*") == []


async def test_queues_can_be_chosen_and_long_work_has_a_lower_priority(store, redis_url, raw):
    with worker_process(redis_url, queues="Turns, drey-reviews") as worker:
        await eventually(lambda: Worker.count(raw) == 2)
        own = os.getpriority(os.PRIO_PROCESS, worker.pid)
        niceness = {
            each.queue_names()[0]: os.getpriority(os.PRIO_PROCESS, each.pid)
            for each in Worker.all(raw)
        }
        assert niceness == {"drey-turns": own, "drey-reviews": min(19, own + 9)}
        await worker.is_alive_to(store)
        assert not await store.workers.attend_to("hints")
        children = worker.children()
    await eventually(lambda: not any(map(is_alive, children)))


def test_an_unknown_queue_is_named():
    refused = subprocess.run([*DREY, "worker", "--queues", "turns,hnits"], capture_output=True)
    assert refused.returncode == 2
    assert b"'turns,hnits' is not a list of some of turns, hints," in refused.stderr


async def test_a_user_with_only_dreys_own_channels_can_work(servers, open_store, capfd):
    node = servers.redis()
    node("ACL", "SETUSER", "drey", "on", ">word", "~drey:*", "~rq:*", "&drey:*", "+@all")
    url = f"redis://drey:word@{node.address}"
    store = await open_store(url)
    with worker_process(url, queues="turns") as worker:
        party = await started(store, people=1, first_seat=1)
        await once(store, party.id, lambda table: table.to_move == 0)
        worker.terminate()
        assert worker.wait(PATIENCE) == 0
    assert "Traceback" not in capfd.readouterr().err


async def test_the_turn_of_a_worker_killed_in_mid_search_is_due_within_a_lease(
    store, redis_url, raw
):
    party = await started(store, people=0, name=None, game="nuts", seats=10, bot_level="master")
    with worker_process(redis_url, queues="bots"):
        await eventually(lambda: rq_queue("bots", raw).started_job_registry.count)
    [due] = (await store.agendas.next_due(("bots", keys.shard_of(party.id)))).values()
    assert due - clock.now() <= LEASE


async def test_an_idle_worker_writes_nothing_beside_the_tables(servers, open_store):
    tables, queue = servers.redis("save ''"), servers.redis()
    store = await open_store(tables.url)
    with worker_process(tables.url, queue_url=queue.url) as worker:
        await worker.is_alive_to(store)
        await eventually(lambda: Worker.count(queue.client) == len(POOLS))
        before = tables.client.info("all")

        def grown(count):
            return count(tables.client.info("all")) - count(before)

        # Each process's upkeep pings once a second, so this spans several rounds of it.
        await eventually(lambda: grown(lambda info: info["cmdstat_ping"]["calls"]) >= 6)
        assert grown(lambda info: info["rdb_changes_since_last_save"]) == 0
