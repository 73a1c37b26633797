"""Passwords, TLS, replicas, Sentinel and Cluster, each against real servers."""

import asyncio
import datetime
import ipaddress
import signal
from urllib.parse import quote

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from redis.crc import key_slot

from drey.audit import first_fault
from drey.domain.table import commands
from drey.services.preflight import preflight
from drey.store.errors import BadSetting, Unavailable
from drey.store.redis import keys
from drey.store.redis.job_queue import connect_queue
from tests.store.playing import (
    KEY,
    eventually,
    once,
    persisting,
    settings_for,
    started,
    until_true,
    waiting,
)
from tests.waiting import PATIENCE
from tests.workers.processes import worker_process

pytestmark = pytest.mark.anyio

PASSWORD = "p@ss/w:rd"
LOGIN = f":{quote(PASSWORD, safe='')}@"
LOCKED = (f"requirepass {PASSWORD}", f"masterauth {PASSWORD}")


class Players:
    """Plays at several tables in the background, and remembers every head that was answered."""

    def __init__(self, store, parties):
        self.store, self.parties = store, parties
        self.heads = {party.id: set() for party in parties}
        self._go_on = True
        self._tasks = [asyncio.create_task(self._play(party)) for party in parties]

    async def _play(self, party):
        said = 0
        while self._go_on:
            if party.table.ply < 60 and party.table.version % 2:
                await persisting(lambda: party.move(self.store))
            else:
                said += 1
                await persisting(lambda key=str(said): party.chat(self.store, retry_key=key))
                assert party.table.chats == said
            self.heads[party.id].add(party.table.head)
            await asyncio.sleep(0.03)

    async def make_headway(self):
        goals = {table_id: len(heads) + 3 for table_id, heads in self.heads.items()}
        await eventually(
            lambda: (
                any(task.done() and task.result() for task in self._tasks)
                or all(len(self.heads[table_id]) >= goal for table_id, goal in goals.items())
            )
        )

    async def lost_nothing(self, reader):
        self._go_on = False
        await asyncio.gather(*self._tasks)
        for party in self.parties:
            stored = await persisting(lambda party=party: reader.tables.load(party.id))
            events = await reader.tables.events(stored, 0, stored.table.version)
            assert self.heads[party.id] <= {event.hash for event in events}
            assert stored.table.head == party.table.head
            assert first_fault(events, stored.secret) is None


def certificate_in(folder):
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "test")])
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    here = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    signed = builder.add_extension(here, critical=False).sign(key, hashes.SHA256())
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    (folder / "test.pem").write_bytes(signed.public_bytes(pem) + private)
    return folder / "test.pem"


async def test_a_bot_plays_over_tls_with_a_password(servers, open_store, tmp_path):
    pem = certificate_in(tmp_path)
    tls = ["port 0", "tls-port $PORT", f"tls-cert-file {pem}", f"tls-key-file {pem}"]
    node = servers.redis(
        *tls, "tls-auth-clients no", *LOCKED, password=PASSWORD, ssl=True, ssl_ca_certs=pem
    )
    url = f"rediss://{LOGIN}{node.address}/2?ssl_ca_certs={pem}"
    store = await open_store(url)
    with worker_process(url):
        party = await started(store, people=1, first_seat=1)
        await once(store, party.id, lambda table: table.ply > 0)
    with pytest.raises(Unavailable, match="certificate"):
        await open_store(url.partition("?")[0])
    with pytest.raises(Unavailable, match="password"):
        await open_store(url.replace(LOGIN, ":wrong@"))
    with pytest.raises(Unavailable, match=r"(?i)authentication"):
        await open_store(url.replace(LOGIN, ""))


async def test_neither_a_move_nor_its_retry_is_answered_before_a_replica_has_it(
    servers, open_store
):
    master = servers.redis()
    replica = servers.replica_of(master)
    patient = await open_store(master.url)
    party = await started(patient)
    assert replica.client.xlen(keys.stream(party.id)) == party.table.version
    hasty = await persisting(lambda: open_store(master.url, wait_replicas=1, redis_timeout=0.5))
    replica.process.send_signal(signal.SIGSTOP)
    while master.client.xlen(keys.stream(party.id)) == party.table.version:
        with pytest.raises(Unavailable):
            await party.move(hasty)
    with pytest.raises(Unavailable):
        await party.move(hasty)
    assert (await patient.tables.load(party.id)).table.ply == 1
    replica.process.send_signal(signal.SIGCONT)
    await party.move(patient)
    assert replica.client.xlen(keys.stream(party.id)) == party.table.version


async def test_clocks_stand_still_while_no_replica_confirms_a_move(servers, open_store):
    master = servers.redis()
    replica = servers.replica_of(master)
    store = await persisting(lambda: open_store(master.url, wait_replicas=1, redis_timeout=0.5))
    await until_true(lambda: has_vouched(store, master))
    replica.kill()
    await eventually(lambda: master.client.info()["connected_slaves"] == 0)
    assert not await has_vouched(store, master)


async def has_vouched(store, master):
    master.client.delete(keys.UPTIME)
    await store.uptime.beat()
    return master.client.exists(keys.UPTIME)


async def test_games_go_on_through_a_sentinel_failover(servers, open_store):
    master = servers.redis(*LOCKED, password=PASSWORD)
    replica = servers.replica_of(master, *LOCKED, password=PASSWORD)
    sentinel = servers.sentinel(
        "requirepass watch",
        f"sentinel monitor main 127.0.0.1 {master.port} 1",
        f"sentinel auth-pass main {PASSWORD}",
        "sentinel failover-timeout main 3000",
        password="watch",
    )
    gone = servers.redis()
    gone.kill()
    url = f"redis+sentinel://{LOGIN}{gone.address},{sentinel.address}/main?sentinel_password=watch"
    await eventually(
        lambda: any(b"ok" in seen for seen in sentinel("SENTINEL", "REPLICAS", "main"))
    )
    store = await open_store(url, wait_replicas=1)
    players = Players(store, [await started(store) for _ in range(3)])
    quiet, with_bot = await waiting(store), await started(store, people=1)
    with worker_process(url) as worker:
        await worker.is_alive_to(store)
        woken = asyncio.create_task(
            persisting(lambda: store.tables.wait(quiet.id, 2, 2 * PATIENCE))
        )
        await players.make_headway()
        master.kill()
        sentinel("SENTINEL", "SET", "main", "down-after-milliseconds", 1000)
        await eventually(lambda: replica.client.info()["role"] == "master")
        servers.replica_of(replica, *LOCKED, password=PASSWORD)
        await players.make_headway()
        await persisting(lambda: quiet.chat(store, retry_key="key"))
        async with asyncio.timeout(PATIENCE):
            assert (await woken).table.version == 3
        while with_bot.table.to_move == 0:
            await persisting(lambda: with_bot.move(store))
        await once(store, with_bot.id, lambda table: table.ply > with_bot.table.ply)
    await players.lost_nothing(await open_store(url))


def owners(node):
    """The port of each range of slots' master, as this node believes."""
    return {(first, last): master[1] for first, last, master, *_ in node("CLUSTER", "SLOTS")}


async def move_slot(slot, source, target):
    """As `redis-cli --cluster reshard` does, but slowly enough for commands to come between."""
    target("CLUSTER", "SETSLOT", slot, "IMPORTING", source.id)
    source("CLUSTER", "SETSLOT", slot, "MIGRATING", target.id)
    while found := source("CLUSTER", "GETKEYSINSLOT", slot, 1):
        where = ("127.0.0.1", target.port, "", 0, PATIENCE * 1000)
        source("MIGRATE", *where, "AUTH", PASSWORD, "KEYS", *found)
        await asyncio.sleep(0.05)
    for node in (target, source):
        node("CLUSTER", "SETSLOT", slot, "NODE", target.id)


async def test_games_go_on_through_a_reshard_and_a_cluster_failover(servers, open_store, redis_url):
    first, second, first_replica, _ = servers.cluster(2, *LOCKED, password=PASSWORD)
    url = f"redis+cluster://{LOGIN}{first.address}"
    with pytest.raises(BadSetting, match=r"redis\+cluster://"):
        await open_store(url.replace("+cluster", ""))
    with pytest.raises(BadSetting, match="--queue-url"):
        await asyncio.to_thread(preflight, settings_for(url), KEY, workers=True)
    connect_queue(settings_for(url, queue_url=redis_url)).close()

    store = await open_store(url, wait_replicas=1)
    halves = {False: [], True: []}
    while min(map(len, halves.values())) < 3:
        party = await started(store, listed=True)
        halves[key_slot(keys.stream(party.id).encode()) >= 8192].append(party)
    with_bot, *parties = halves[False][:3] + halves[True][:2]
    players = Players(store, parties)
    with worker_process(url, queue_url=redis_url) as worker:
        await worker.is_alive_to(store)
        await players.make_headway()
        for party, source, target in ((parties[0], first, second), (parties[-1], second, first)):
            await move_slot(key_slot(keys.stream(party.id).encode()), source, target)
            await players.make_headway()

        await eventually(lambda: owners(first_replica) == owners(first) == owners(second))
        first.kill()
        first_replica("CLUSTER", "FAILOVER", "TAKEOVER")
        spare = servers.cluster_node(*LOCKED, password=PASSWORD)
        spare("CLUSTER", "MEET", "127.0.0.1", first_replica.port, first_replica.bus_port)
        await eventually(lambda: first_replica.port in owners(spare).values())
        spare("CLUSTER", "REPLICATE", first_replica.id)
        await players.make_headway()

        await persisting(lambda: with_bot.send(store, commands.Leave))
        await once(store, with_bot.id, lambda table: table.ply > 0)
    reader = await open_store(f"{url},{first_replica.address}")
    await players.lost_nothing(reader)
    everything = {party.id for half in halves.values() for party in half}
    assert {table.id for table in (await reader.lobby.page(limit=100)).tables} == everything
    assert {table_id async for table_id in reader.tables.streams.ids()} == everything


async def test_no_script_stops_halfway_in_a_slot_that_is_moving(servers, open_store):
    source, target, *_ = servers.cluster(2)
    store = await open_store(f"redis+cluster://{source.address}")
    slot = key_slot(keys.UPTIME.encode())
    if store.link.topology.node_for(keys.UPTIME)[1] == target.port:
        source, target = target, source
    await until_true(lambda: has_vouched(store, source))
    target("CLUSTER", "SETSLOT", slot, "IMPORTING", source.id)
    source("CLUSTER", "SETSLOT", slot, "MIGRATING", target.id)
    store.link.timeout = 0.2
    await store.uptime.beat()  # Its script removes the only span, and then adds a longer one.
    assert source("CLUSTER", "GETKEYSINSLOT", slot, 100).count(keys.UPTIME.encode()) == 1


async def test_a_user_without_channels_is_refused_and_half_writes_nothing(servers, open_store):
    node = servers.redis()
    node("ACL", "SETUSER", "drey", "on", ">word", "~drey:*", "+@all", "resetchannels")
    url = f"redis://drey:word@{node.address}"
    with pytest.raises(BadSetting, match="&drey:"):
        await open_store(url)
    node("ACL", "SETUSER", "drey", "&drey:*")
    store = await open_store(url)
    node("ACL", "SETUSER", "drey", "resetchannels")
    party = await started(store, people=1, first_seat=1, listed=True)
    listings = node("ZRANGE", keys.lobby(keys.shard_of(party.id)), 0, -1)
    assert any(b"playing" in each for each in listings)
    assert not any(b"waiting" in each for each in listings)


async def test_one_address_that_comes_to_lead_to_a_new_master_is_followed(
    servers, open_store, tmp_path_factory
):
    folder = tmp_path_factory.mktemp("s")
    old = servers.redis(f"unixsocket {folder}/old")
    new = servers.replica_of(old, f"unixsocket {folder}/new")
    address = folder / "redis"
    address.symlink_to("old")
    store = await open_store(f"unix://{address}")
    with worker_process(f"unix://{address}") as worker:
        await worker.is_alive_to(store)
        party = await started(store, people=1)
        await eventually(lambda: new("XLEN", keys.stream(party.id)) == party.table.version)
        new("REPLICAOF", "NO", "ONE")
        address.unlink()
        address.symlink_to("new")
        old("REPLICAOF", "127.0.0.1", new.port)
        await party.move(store)
        assert new("XLEN", keys.stream(party.id)) == party.table.version
        await once(store, party.id, lambda table: table.ply > party.table.ply)
