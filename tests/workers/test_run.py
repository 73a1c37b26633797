"""Worker processes, and what becomes of a turn when they or their Redis die."""

import signal

import pytest

from drey.audit import first_fault
from drey.store.redis import keys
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
