"""With no `--wait-replicas`, a command waits for whichever replicas Redis has."""

import signal

import pytest

from drey.store.errors import Unavailable
from drey.store.redis import keys, replicas
from tests.store.playing import eventually, persisting, started
from tests.store.redis.test_topology import Players

pytestmark = pytest.mark.anyio


@pytest.fixture
def counting_always(monkeypatch):
    monkeypatch.setattr(replicas, "RECOUNT_SECONDS", 0)


async def test_a_replica_is_waited_for_from_its_coming_until_a_while_after_its_going(
    servers, open_store, monkeypatch, counting_always, caplog
):
    master = servers.redis()
    store = await persisting(lambda: open_store(master.url, redis_timeout=0.5))
    party = await persisting(lambda: started(store))
    replica = servers.replica_of(master)
    await eventually(lambda: master.client.info()["slave0"]["state"] == "online")
    await persisting(lambda: party.move(store))
    assert store.link.replicas == 1
    assert replica.client.xlen(keys.stream(party.id)) == party.table.version

    monkeypatch.setattr(replicas, "PROMOTION_SECONDS", 3600)
    replica("REPLICAOF", "NO", "ONE")
    await eventually(lambda: master.client.info()["connected_slaves"] == 0)
    with pytest.raises(Unavailable):
        await party.move(store)

    monkeypatch.setattr(replicas, "PROMOTION_SECONDS", 0)
    await persisting(lambda: party.move(store))
    assert store.link.replicas == 0
    assert "lost a replica" in caplog.text


async def test_a_replica_that_falls_silent_is_given_up_long_before_redis_drops_it(
    servers, open_store, monkeypatch, counting_always
):
    master = servers.redis()
    replica = servers.replica_of(master)
    store = await persisting(lambda: open_store(master.url, redis_timeout=0.5))
    party = await persisting(lambda: started(store))
    assert store.link.replicas == 1
    monkeypatch.setattr(replicas, "PROMOTION_SECONDS", 0)
    monkeypatch.setattr(replicas, "MOST_LAG_SECONDS", 1)
    replica.process.send_signal(signal.SIGSTOP)
    await persisting(lambda: party.move(store))
    assert (store.link.replicas, master.client.info()["connected_slaves"]) == (0, 1)


async def test_an_operator_can_choose_to_wait_for_none(servers, open_store):
    master = servers.redis()
    servers.replica_of(master).process.send_signal(signal.SIGSTOP)
    store = await open_store(master.url, wait_replicas=0)
    await (await started(store)).move(store)
    assert "cmdstat_wait" not in master.client.info("commandstats")


async def test_an_idle_process_under_sentinel_learns_of_a_new_replica(
    servers, open_store, counting_always
):
    master = servers.redis()
    sentinel = servers.sentinel(f"sentinel monitor main 127.0.0.1 {master.port} 1")
    store = await open_store(f"redis+sentinel://{sentinel.address}/main")
    assert store.link.replicas == 0
    servers.replica_of(master)
    await eventually(lambda: master.client.info()["slave0"]["state"] == "online")
    await store.keep_up()
    assert store.link.replicas == 1
    master.kill()
    await store.keep_up()
    assert store.link.replicas == 1


async def test_a_planned_failover_loses_nothing_and_games_go_on_with_no_replica(
    servers, open_store
):
    master = servers.redis()
    replica = servers.replica_of(master)
    sentinel = servers.sentinel(f"sentinel monitor main 127.0.0.1 {master.port} 1")
    await eventually(
        lambda: any(b"ok" in seen for seen in sentinel("SENTINEL", "REPLICAS", "main"))
    )
    url = f"redis+sentinel://{sentinel.address}/main"
    store = await open_store(url, redis_timeout=2)
    players = Players(store, [await persisting(lambda: started(store)) for _ in range(3)])
    await players.make_headway()
    sentinel("SENTINEL", "FAILOVER", "main")
    await eventually(lambda: store.link.topology.masters == [("127.0.0.1", replica.port)])
    master.kill()
    await players.make_headway()
    await players.lost_nothing(await open_store(url))
