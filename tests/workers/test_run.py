"""Worker processes, and what becomes of a turn when they or their Redis die."""

import asyncio
import signal

import pytest

from drey.audit import first_fault
from drey.store import clock
from drey.store.redis import keys
from drey.workers.dispatcher import LEASE
from tests.store.playing import events_of, eventually, once, persisting, started
from tests.waiting import PATIENCE
from tests.workers.processes import worker_process

pytestmark = pytest.mark.anyio


async def test_two_workers_share_a_game_and_stop_on_either_signal(store, redis_url, raw):
    with worker_process(redis_url) as one, worker_process(redis_url) as two:
        await eventually(lambda: raw.zcard(keys.WORKERS) == 2)
        party = await started(store, people=0, name=None)
        await once(store, party.id, lambda table: table.is_over)
        one.send_signal(signal.SIGTERM)
        two.send_signal(signal.SIGINT)
        assert (one.wait(PATIENCE), two.wait(PATIENCE)) == (0, 0)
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


async def test_a_worker_that_is_stopped_in_mid_search_gives_its_turn_back(store, redis_url):
    with worker_process(redis_url) as worker:
        await worker.is_alive_to(store)
        party = await long_search(store)
        worker.send_signal(signal.SIGTERM)
        assert worker.wait(PATIENCE) == 0
    assert await due_in(store, party) <= 0


async def test_the_turn_of_a_worker_killed_in_mid_search_is_due_within_a_lease(store, redis_url):
    with worker_process(redis_url):
        party = await long_search(store)
    assert await due_in(store, party) <= LEASE


async def long_search(store):
    party = await started(store, people=0, name=None, game="nuts", seats=10, bot_level="master")
    async with asyncio.timeout(PATIENCE):
        while await due_in(store, party) <= 0:
            await asyncio.sleep(0.01)
    return party


async def due_in(store, party):
    [due] = (await store.agendas.next_due(("bots", keys.shard_of(party.id)))).values()
    return due - clock.now()
