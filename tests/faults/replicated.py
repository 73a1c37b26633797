"""Redis under Sentinel or as a Cluster, with a replica of each master, and its faults."""

import resource
import signal
import subprocess
from contextlib import suppress

import redis
from redis.crc import key_slot

from drey.cli.local_redis.server import find_redis_server
from drey.store.redis import keys
from tests.store.servers import Servers, newest_log, tear
from tests.waiting import PATIENCE, until

DURABLE = ("appendonly yes", "appendfsync always", "aof-load-truncated no")
DOWN_AFTER_MILLIS = 3000
NOTICED_SECONDS = 4
"""By then every process has counted a replica that came back."""


class Replicated(Servers):
    can_take_back = True
    """A reader may see an event that no replica has yet, and that a failover then loses."""
    servers = ()

    def __init__(self, folder, rng, *_):
        super().__init__(find_redis_server(), folder)
        self._rng = rng

    def masters(self):
        return [master.client for master in self.settle()]

    def settle(self):
        """Waits until all agree, and gives each master's replica."""

        def pairs():
            with suppress(redis.ConnectionError):
                infos = {node: node.client.info("replication") for node in self.holders}
                by_port = {node.port: node for node in self.holders}
                found = {
                    by_port[info["master_port"]]: node
                    for node, info in infos.items()
                    if info.get("master_link_status") == "up"
                }
                return 2 * len(found) == len(infos) and self._are_named(found) and found

        return until(pairs, "each master to have its replica")

    def kill_all(self):
        for node in self.nodes:
            node.kill()

    def start_all(self):
        for node in self.nodes:
            self._revive(node)

    def crash(self):
        node = self._rng.choice(self.nodes)
        node.kill()
        self._revive(node)

    def tear_the_log(self):
        master, _ = self._a_pair()
        master.kill()
        tear(newest_log(master.folder), self._rng)
        self._revive(master)

    def fill_the_disk(self):
        node = self._rng.choice(self._a_pair())
        room = newest_log(node.folder).stat().st_size + self._rng.randrange(2**10)
        resource.prlimit(node.process.pid, resource.RLIMIT_CORE, (0, 0))
        resource.prlimit(node.process.pid, resource.RLIMIT_FSIZE, (room, room))
        node.process.wait(PATIENCE)
        self._revive(node)

    def lose_a_reply(self):
        """Writes wait for a replica that is paused, and meanwhile their connections are cut."""
        master, replica = self._a_pair_that_waits()
        replica.process.send_signal(signal.SIGSTOP)
        self._await_unconfirmed_writes(master)
        master("CLIENT", "KILL", "TYPE", "normal")
        replica.process.send_signal(signal.SIGCONT)

    def fail_over(self):
        """A master dies with writes that its replica never got."""
        master, replica = self._a_pair_that_waits()
        replica.process.send_signal(signal.SIGSTOP)
        master("CLIENT", "KILL", "TYPE", "replica")
        self._await_unconfirmed_writes(master)
        master.kill()
        replica.process.send_signal(signal.SIGCONT)
        until(lambda: replica.client.info("replication")["role"] == "master", "a failover")
        self._revive(master)
        self._demote(master, replica)

    def _revive(self, node):
        """As the manual says to after a crash."""
        for manifest in node.folder.glob("appendonlydir/*.manifest"):
            command = ["redis-check-aof", "--fix", manifest]
            done = subprocess.run(
                command, executable=self._program, input=b"y", capture_output=True
            )
            assert done.returncode == 0, done.stdout
        node.start()

    def _a_pair(self):
        return self._rng.choice(list(self.settle().items()))

    def _a_pair_that_waits(self):
        master, replica = self._a_pair()

        def is_noticed():
            links = master.client.client_list(_type="replica")
            return any(int(link["age"]) >= NOTICED_SECONDS for link in links)

        until(is_noticed, "the replica to be waited for")
        return master, replica

    def _await_unconfirmed_writes(self, master):
        def is_waiting():
            return any(
                "b" in c["flags"] and c["cmd"] == "wait" for c in master.client.client_list()
            )

        until(is_waiting, "a write to wait for its replica")


class UnderSentinel(Replicated):
    def __enter__(self):
        master = self.redis(*DURABLE)
        self.holders = [master, self.replica_of(master, *DURABLE)]
        self._sentinel = self.sentinel(
            f"sentinel monitor main 127.0.0.1 {master.port} 1",
            f"sentinel down-after-milliseconds main {DOWN_AFTER_MILLIS}",
            f"sentinel failover-timeout main {DOWN_AFTER_MILLIS}",
        )
        url = f"redis+sentinel://{self._sentinel.address}/main"
        self.settings = {"redis_url": url}
        return self

    @property
    def queue(self):
        return self.masters()[0]

    def _are_named(self, pairs):
        _, port = self._sentinel("SENTINEL", "GET-MASTER-ADDR-BY-NAME", "main")
        return [master.port for master in pairs] == [int(port)]

    def _demote(self, old, new):
        """Sentinel would too, after a quarter of a minute."""
        old("REPLICAOF", "127.0.0.1", new.port)
        old("CONFIG", "REWRITE")


class Cluster(Replicated):
    def __enter__(self):
        timing = f"cluster-node-timeout {DOWN_AFTER_MILLIS}", "cluster-replica-validity-factor 0"
        fixed = "cluster-allow-replica-migration no"
        self.holders = self.cluster(3, *DURABLE, *timing, fixed)
        queue = self.redis()
        self.queue = queue.client
        url = f"redis+cluster://{','.join(node.address for node in self.holders[:3])}"
        self.settings = {"redis_url": url, "queue_url": queue.url}
        return self

    def reshard(self):
        """Moves the slot of the ledger, or of a table or a player, as `redis-cli` would."""
        source, target = self._rng.sample(list(self.settle()), 2)
        names = [*source.client.keys(keys.LEDGER_HEAD), source.client.randomkey()]
        slot = key_slot(self._rng.choice(names))
        target("CLUSTER", "SETSLOT", slot, "IMPORTING", source.id)
        source("CLUSTER", "SETSLOT", slot, "MIGRATING", target.id)
        while found := source("CLUSTER", "GETKEYSINSLOT", slot, 1):
            source("MIGRATE", "127.0.0.1", target.port, "", 0, PATIENCE * 1000, "KEYS", *found)
        for node in (target, source):
            node("CLUSTER", "SETSLOT", slot, "NODE", target.id)

    def _are_named(self, pairs):
        def masters_known_to(node):
            is_up = b"state:ok" in node("CLUSTER", "INFO")
            return is_up and {master[1] for _, _, master, *_ in node("CLUSTER", "SLOTS")}

        ports = {master.port for master in pairs}
        return all(masters_known_to(node) == ports for node in self.holders)

    def _demote(self, old, new):
        """It learns that from its peers at once."""
