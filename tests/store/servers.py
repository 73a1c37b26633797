"""Real Redis servers of a test's own, and a relay that loses what it is told to."""

import asyncio
import subprocess
from contextlib import suppress
from itertools import combinations
from urllib.parse import unquote

import redis
from redis.backoff import NoBackoff
from redis.crc import REDIS_CLUSTER_HASH_SLOTS as SLOTS
from redis.retry import Retry

from tests.server import free_port
from tests.waiting import PATIENCE, until

HALF_A_WRITE = (
    b"*1\r\n$5\r\nMULTI\r\n*1\r\n$8\r\nFLUSHALL\r\n*5\r\n$4\r\nXADD\r\n$40\r\ndrey:{7}:tab"
)
"""A transaction that was torn, and that would be noticed if any of it were ever run."""


def client_of(url):
    return redis.from_url(url, protocol=2, retry=Retry(NoBackoff(), 1), socket_timeout=PATIENCE)


def newest_log(redis_folder):
    logs = redis_folder.glob("appendonlydir/*.incr.aof")
    return max(logs, key=lambda log: int(log.name.split(".")[2]))


def tear(log, rng):
    # Redis may itself have died in mid-write, and then the file is torn already.
    if log.read_bytes().endswith(b"EXEC\r\n"):
        with log.open("ab") as file:
            file.write(HALF_A_WRITE[: rng.randrange(1, len(HALF_A_WRITE))])


class Node:
    def __init__(self, program, folder, lines, flags, client):
        self.port = free_port()
        self.address = f"127.0.0.1:{self.port}"
        self.url = f"redis://{self.address}"
        self.folder = folder = folder / str(self.port)
        folder.mkdir()
        own = [f"port {self.port}", "bind 127.0.0.1", f'dir "{folder}"', "logfile log"]
        text = "\n".join([*own, *lines]).replace("$PORT", str(self.port))
        (folder / "redis.conf").write_text(text + "\n")
        self._command = [program, folder / "redis.conf", *flags]
        self.client = redis.Redis(
            "127.0.0.1",
            self.port,
            protocol=2,
            retry=Retry(NoBackoff(), 1),
            socket_timeout=PATIENCE,
            **client,
        )

    def start(self):
        self.process = subprocess.Popen(self._command)
        until(self._answers, "Redis")

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.client.close()

    def __call__(self, *command):
        return self.client.execute_command(*command)

    def _answers(self):
        assert self.process.poll() is None, "Redis did not start"
        with suppress(redis.ConnectionError):
            return self.client.ping()


class Servers:
    def __init__(self, program, folder):
        self._program = program
        self._folder = folder
        self.nodes = []

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for node in self.nodes:
            node.kill()

    def redis(self, *lines, **client):
        usual = ['save ""', "repl-diskless-sync-delay 0"]
        return self._start([*usual, *lines], [], client)

    def replica_of(self, master, *lines, **client):
        replica = self.redis(f"replicaof 127.0.0.1 {master.port}", *lines, **client)
        until(lambda: replica.client.info()["master_link_status"] == "up", "replication")
        return replica

    def sentinel(self, *lines, **client):
        return self._start(lines, ["--sentinel"], client)

    def cluster_node(self, *lines, **client):
        bus = f"cluster-port {free_port()}"
        node = self.redis("cluster-enabled yes", bus, *lines, **client)
        node.bus_port = int(bus.split()[1])
        node.id = node("CLUSTER", "MYID").decode()
        return node

    def cluster(self, masters, *lines, **client):
        """So many masters with equal shares of the slots, and then a replica of each."""
        nodes = [self.cluster_node(*lines, **client) for _ in range(2 * masters)]
        for n, node in enumerate(nodes):
            node("CLUSTER", "SET-CONFIG-EPOCH", n + 1)
        for n, node in enumerate(nodes[:masters]):
            node("CLUSTER", "ADDSLOTSRANGE", SLOTS * n // masters, SLOTS * (n + 1) // masters - 1)
        for node, peer in combinations(nodes, 2):
            node("CLUSTER", "MEET", "127.0.0.1", peer.port, peer.bus_port)
        until(lambda: all(b"state:ok" in node("CLUSTER", "INFO") for node in nodes))
        replicas = nodes[masters:]
        for master, replica in zip(nodes, replicas, strict=False):
            replica("CLUSTER", "REPLICATE", master.id)
        until(lambda: all(node.client.info()["master_link_status"] == "up" for node in replicas))
        return nodes

    def _start(self, lines, flags, client):
        node = Node(self._program, self._folder, lines, flags, client)
        self.nodes.append(node)
        node.start()
        return node


class Relay:
    """Stands before a Redis on a Unix socket, and counts the round trips that hold a script."""

    def __init__(self, redis_url):
        self._path = unquote(redis_url.removeprefix("unix://"))
        self.trips = 0
        self.replies_to_lose = 0
        self.on_loss = None
        self.is_mute = False
        self._tasks = set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._relay, "127.0.0.1", 0)
        self.url = f"redis://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *exception):
        self._server.close()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks)

    async def _relay(self, from_client, to_client):
        self._tasks.add(asyncio.current_task())
        from_redis, to_redis = await asyncio.open_unix_connection(self._path)
        doomed = False

        async def requests():
            nonlocal doomed
            while data := await from_client.read(2**20):
                if b":table:" in data and b"EVAL" in data:
                    self.trips += 1
                if b":retries:" in data and b"EVAL" in data and self.replies_to_lose:
                    self.replies_to_lose -= 1
                    doomed = True
                to_redis.write(data)
            to_redis.close()

        forwarding = asyncio.create_task(requests())
        with suppress(asyncio.CancelledError, ConnectionError):
            while (data := await from_redis.read(2**20)) and not doomed:
                if not self.is_mute:
                    to_client.write(data)
            if doomed and self.on_loss:
                await self.on_loss()
        forwarding.cancel()
        to_client.close()
        to_redis.close()
