"""One Redis, two API servers and two workers, and what can be done to them."""

import os
import signal
import subprocess
import time
from contextlib import ExitStack

import redis

from drey.store.redis.keys import WORKERS
from drey.store.redis.local_server import LocalRedis, find_redis_server
from drey.workers.dispatcher import LEASE
from tests.faults.wire import Wire
from tests.processes import state_of
from tests.server import DREY, Server
from tests.waiting import until

HALF_A_WRITE = b"*1\r\n$5\r\nMULTI\r\n*5\r\n$4\r\nXADD\r\n$40\r\ndrey:{7}:tab"


class Deployment(ExitStack):
    def __init__(self, folder, rng):
        super().__init__()
        self.folder = folder
        self.rng = rng
        self.local = LocalRedis(find_redis_server(), folder / "redis")
        self.workers = []

    def __enter__(self):
        with ExitStack() as stack:
            self._start_redis()
            stack.callback(lambda: _kill(self.redis))
            self.wire = Wire(self.local.socket)
            stack.callback(self.wire.close)
            self.key_file = self.folder / "server.key"
            shared = {"redis_url": self.wire.url, "key_file": self.key_file, "workers": 0}
            self.servers = [
                stack.enter_context(Server(self.folder / name, **shared)) for name in ("a", "b")
            ]
            self.log = stack.enter_context((self.folder / "workers.log").open("w"))
            stack.callback(lambda: [_kill(worker) for worker in self.workers])
            self._replace_dead_workers()
            self.push(stack.pop_all())
        return self

    def client(self):
        return redis.Redis.from_url(self.local.url)

    def kill_an_api_process(self):
        server = self.rng.choice(self.servers)
        os.kill(until(server.children, "an API process")[0], signal.SIGKILL)

    def kill_a_server(self):
        server = self.rng.choice(self.servers)
        server.kill()
        server.start()

    def kill_a_worker_in_mid_search(self):
        _kill(self._busy_worker())
        self._replace_dead_workers()

    def pause_a_worker_past_its_lease(self):
        worker = self._busy_worker()
        worker.send_signal(signal.SIGSTOP)
        time.sleep(LEASE / 1000 + 1.5)  # The length of the fault, not a wait for anything.
        worker.send_signal(signal.SIGCONT)

    def kill_redis(self):
        _kill(self.redis)
        self._start_redis()

    def tear_the_append_only_file(self):
        _kill(self.redis)
        newest = max(self.local.folder.glob("appendonlydir/*.incr.aof"), key=os.path.getmtime)
        # Redis may itself have died in mid-write, and then the file is torn already.
        if newest.read_bytes().endswith(b"EXEC\r\n"):
            with newest.open("ab") as file:
                file.write(HALF_A_WRITE[: self.rng.randrange(1, len(HALF_A_WRITE))])
        self._start_redis()

    def kill_everything(self):
        for process in (self.redis, *self.workers, *(server.process for server in self.servers)):
            _kill(process)
        self._start_redis()
        self._replace_dead_workers()
        for server in self.servers:
            server.start()

    def lose_the_reply_to_an_append(self):
        cuts = self.wire.cuts
        self.wire.cut_after(self.rng.choice([b'"by":"human"', b'"by":"bot"', b"chat_sent"]))
        until(lambda: self.wire.cuts > cuts, "an append to cut")

    def flush_the_queue(self):
        with self.client() as client:
            until(lambda: client.keys("rq:*"), "a queue")
            client.eval(
                "for _, k in ipairs(redis.call('KEYS', 'rq:*')) do redis.call('DEL', k) end", 0
            )

    def run_redis_out_of_memory(self):
        def refusals():
            return client.info("errorstats").get("errorstat_OOM", {}).get("count", 0)

        with self.client() as client:
            before = refusals()
            client.config_set("maxmemory", 1)
            until(lambda: refusals() >= before + 10, "refused writes")
            client.config_set("maxmemory", 0)

    def _start_redis(self):
        self.redis = subprocess.Popen(self.local.command())
        until(lambda: self.redis.poll() is not None or self.local.is_ready(), "Redis")
        assert self.redis.poll() is None, self.local.last_words()

    def _replace_dead_workers(self):
        """Waits until they are at work, since one that meets a fault as it starts gives up."""
        settings = ["--redis-url", self.wire.url, "--key-file", self.key_file, "--bot-delay", "0"]
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        with self.client() as client:
            known = set(client.zrange(WORKERS, 0, -1))
            missing = 2 - len(self.workers)
            for _ in range(missing):
                self.workers.append(subprocess.Popen([*DREY, "worker", *settings], stderr=self.log))
            until(lambda: len(set(client.zrange(WORKERS, 0, -1)) - known) >= missing, "workers")

    def _busy_worker(self):
        assert [worker.poll() for worker in self.workers] == [None, None], "a worker gave up"
        return until(lambda: [w for w in self.workers if state_of(w.pid) == "R"], "a search")[0]


def _kill(process):
    process.kill()
    process.wait()


FAULTS = {
    "api": Deployment.kill_an_api_process,
    "server": Deployment.kill_a_server,
    "worker": Deployment.kill_a_worker_in_mid_search,
    "pause": Deployment.pause_a_worker_past_its_lease,
    "redis": Deployment.kill_redis,
    "torn": Deployment.tear_the_append_only_file,
    "everything": Deployment.kill_everything,
    "reply": Deployment.lose_the_reply_to_an_append,
    "queue": Deployment.flush_the_queue,
    "memory": Deployment.run_redis_out_of_memory,
}
