"""Starting up, the server key, and a Redis that is away or full."""

import asyncio

import pytest

from drey.domain.record.signing import ServerKey
from drey.services.preflight import preflight
from drey.store.errors import BadSetting, Full, StoreError, Unavailable, WrongKey
from drey.store.redis import keys
from drey.store.redis.location import locate
from tests.server import free_port
from tests.store.playing import KEY, events_of, persisting, settings_for, started, waiting
from tests.waiting import PATIENCE

pytestmark = pytest.mark.anyio

NEW_KEY = ServerKey(bytes(range(1, 33)))


def test_the_key_layout_is_as_stored_data_expects():
    assert keys.stream("oarlftxdjspyavi75pdcjpzrao") == "drey:{39}:table:oarlftxdjspyavi75pdcjpzrao"
    assert keys.agenda("people", 39) == "drey:{39}:due:people"
    assert keys.lobby(39) == "drey:{39}:lobby"


async def test_a_process_with_another_key_refuses_to_start(store, open_store):
    for settings in ({}, {"retire_key": "ab" * 32}):
        with pytest.raises(WrongKey, match=KEY.public_key):
            await open_store(key=NEW_KEY, **settings)
    assert await store.public_keys() == [KEY.public_key]


async def test_a_rotated_key_stays_listed_and_its_tables_go_on(store, open_store):
    party = await started(store)
    await open_store(key=NEW_KEY, retire_key=KEY.public_key)
    rotated = await open_store(key=NEW_KEY)
    assert await rotated.public_keys() == [NEW_KEY.public_key, KEY.public_key]
    assert (await party.abandon(rotated)).table.ending.public_key == NEW_KEY.public_key
    with pytest.raises(WrongKey, match="retired"):
        await open_store(key=KEY)


async def test_a_redis_that_can_lose_tables_is_reported(store, servers, open_store):
    assert await store.warnings() == []
    careless = servers.redis("maxmemory-policy allkeys-lru")
    evicts, forgets = await (await open_store(careless.url)).warnings()
    assert "allkeys-lru" in evicts
    assert "appendonly yes" in forgets
    lazy = servers.redis("appendonly yes")
    syncs, replicas = await (await open_store(lazy.url, wait_replicas=1)).warnings()
    assert "appendfsync everysec" in syncs
    assert "Redis has 0" in replicas


async def test_a_full_redis_writes_nothing_can_be_read_and_recovers(servers, open_store):
    node = servers.redis()
    store = await open_store(node.url)
    party = await started(store)
    node.client.config_set("maxmemory", 1)
    with pytest.raises(Full):
        await party.move(store)
    with pytest.raises(Full):
        await waiting(store)
    assert (await store.tables.load(party.id)).table.head == party.table.head
    assert (await store.rates.take("calls", "me", 5, 60)).allowed
    assert await store.exposition()
    node.client.config_set("maxmemory", 0)
    await party.move(store)


async def test_a_redis_that_fills_up_in_use_never_holds_half_a_command(servers, open_store):
    node = servers.redis()
    store = await open_store(node.url)
    await started(store)
    node.client.config_set("maxmemory", node.client.info()["used_memory"] + 300_000)
    with pytest.raises(Full):  # noqa: PT012
        while True:
            await started(store)
    lengths = {node.client.xlen(key) for key in node.client.scan_iter(keys.STREAM_PATTERN)}
    assert lengths <= {2, 3, (await started(await open_store())).table.version}


async def test_all_recovers_after_redis_is_killed_and_comes_back(servers, open_store):
    node = servers.redis("appendonly yes", "appendfsync always")
    store = await open_store(node.url)
    party = await started(store)
    await party.move(store)
    node.kill()
    for call in (store.link.ping(), party.move(store), store.lobby.page()):
        with pytest.raises(Unavailable) as raised:
            await call
        assert str(node.port) not in str(raised.value)
    node.start()
    wait = asyncio.create_task(store.tables.wait(party.id, party.table.version, PATIENCE))
    await persisting(lambda: party.move(store))
    assert (await wait).table.ply == len(await events_of(store, party.id, "move_made")) == 2


@pytest.mark.parametrize("scheme", ["redis", "redis+cluster", "redis+sentinel"])
def test_an_unreachable_redis_is_one_line_with_its_address_and_no_password(scheme):
    address = f"127.0.0.1:{free_port()}"
    url = f"{scheme}://:hunter2@{address}" + "/main" * scheme.endswith("sentinel")
    with pytest.raises(StoreError, match=f"^cannot use Redis at {address}: .+$") as raised:
        preflight(settings_for(url), KEY, workers=True)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        (None, "is needed"),
        ("localhost:6379", "must start with"),
        ("redis://localhost:port", "not a port"),
        ("redis://localhost/first", "must be a number"),
        ("redis://:hunter2/x@localhost", "must be a number"),
        ("redis://:a[hunter2]b@localhost", "percent-encoding"),
        ("redis://:12?hunter2=x@localhost", "percent-encoding"),
        ("redis://:hunter2\u2100@localhost", "percent-encoding"),
        ("unix:///redis.sock?password=a&hunter2=b", "percent-encoding"),
        ("redis://localhost?colour=red", "colour"),
        ("redis://:hunter2@localhost?db=first", "`db` cannot have that value"),
        ("redis://:hunter2@localhost?ssl_cert_reqs=none", "`ssl_cert_reqs` is for TLS"),
        ("rediss://:hunter2@localhost?ssl_ca_certs=/no/such.pem", "ssl_ca_certs: .*No such file"),
        ("redis+sentinel://localhost", "name the master"),
        ("unix://", "no socket"),
    ],
)
def test_a_bad_url_is_refused_with_its_cause(url, cause):
    with pytest.raises(BadSetting, match=cause) as raised:
        locate(url)
    assert "hunter2" not in str(raised.value)
