"""Two API servers and two workers on one kind of Redis, and the faults that can strike them."""

import os
import re
import signal
import subprocess
import time
from contextlib import ExitStack, suppress

import httpx

from drey.store.projections.agendas import LEASE
from drey.store.redis.keys import STREAM_PATTERN, id_in, worker_channel
from drey.store.tables.archive import Archive
from tests.faults.own_redis import OwnRedis
from tests.faults.replicated import Cluster, UnderSentinel
from tests.faults.wall_clock import WallClock
from tests.processes import children_of, state_of
from tests.server import DREY, Server
from tests.waiting import until

HOUR = 3600
REDISES = {"single": OwnRedis, "sentinel": UnderSentinel, "cluster": Cluster}


class Deployment(ExitStack):
    def __init__(self, folder, rng, kind):
        super().__init__()
        self.folder = folder
        self.rng = rng
        self.key_file = folder / "server.key"
        self.clock = WallClock(folder)
        self.drey = [*self.clock.prefix, *DREY]
        self.redis = REDISES[kind](folder, rng, self.drey, self.key_file)
        self.workers = []
        self._earlier_output = ""

    def __enter__(self):
        with ExitStack() as stack:
            stack.enter_context(self.redis)
            self.redis.settle()
            self._shared = {**self.redis.settings, "key_file": self.key_file}
            self.servers = [
                stack.enter_context(
                    Server(self.folder / name, command=self.drey, workers=0, **self._shared)
                )
                for name in ("a", "b")
            ]
            self._log = stack.enter_context((self.folder / "workers.log").open("w"))
            stack.callback(lambda: [_kill(worker) for worker in self.workers])
            self._replace_dead_workers()
            self.push(stack.pop_all())
        return self

    def table_ids(self):
        streams = (key for master in self.redis.masters() for key in master.keys(STREAM_PATTERN))
        in_redis = {id_in(key.decode()) for key in streams}
        return in_redis.union(Archive(*self.folder.glob("*/data/archive")).ids())

    def errors_logged(self):
        outputs = [self._earlier_output, *(server.output for server in self.servers)]
        outputs.append((self.folder / "workers.log").read_text())
        return re.findall(r'.*(?:Traceback|"level": "error").*', "".join(outputs))

    def kill_an_api_process(self):
        server = self.rng.choice(self.servers)
        os.kill(until(server.children, "an API process")[0], signal.SIGKILL)

    def kill_a_server(self):
        server = self.rng.choice(self.servers)
        server.kill()
        self._start(server)

    def kill_a_worker_in_mid_search(self):
        """One of its processes, which it restarts, or all of it."""
        worker, busy = self._busy_worker()
        if self.rng.random() < 0.5:
            os.kill(busy, signal.SIGKILL)
        else:
            _kill(worker)
            self._replace_dead_workers()

    def pause_a_worker_past_its_lease(self):
        worker, busy = self._busy_worker()
        paused = self.rng.choice([[busy], children_of(worker.pid)])
        for pid in paused:
            os.kill(pid, signal.SIGSTOP)
        time.sleep(LEASE / 1000 + 1.5)  # The length of the fault, not a wait for anything.
        for pid in paused:
            os.kill(pid, signal.SIGCONT)

    def kill_everything(self):
        self.redis.kill_all()
        for process in (*self.workers, *(server.process for server in self.servers)):
            _kill(process)
        self.redis.start_all()
        self.redis.settle()
        self._replace_dead_workers()
        for server in self.servers:
            self._start(server)

    def flush_the_queue(self):
        flush = "for _, k in ipairs(redis.call('KEYS', 'rq:*')) do redis.call('DEL', k) end"
        until(lambda: self.redis.queue.keys("rq:*"), "a queue")
        self.redis.queue.eval(flush, 0)

    def run_redis_out_of_memory(self):
        def refusals():
            counts = (master.info("errorstats").get("errorstat_OOM", {}) for master in masters)
            return sum(count.get("count", 0) for count in counts)

        masters = self.redis.masters()
        before = refusals()
        for master in masters:
            master.config_set("maxmemory", 1)
        until(lambda: refusals() >= before + 10, "refused writes")
        for master in masters:
            master.config_set("maxmemory", 0)

    def step_the_clock_briefly(self):
        # A process that starts meanwhile has no way of knowing that the clock is wrong.
        for server in self.servers:
            until(lambda url=server.url: _is_up(url), "an API process")
        self.clock.step_briefly(self.rng.choice([31 * 24 * HOUR, -HOUR]))

    def step_the_clock_back_for_good(self):
        self.clock.step_for_good(-HOUR)

    def _start(self, server):
        self._earlier_output += server.output
        server.start()

    def _replace_dead_workers(self):
        """Waits until they are at work, since one that meets a fault as it starts gives up."""
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in self._shared.items()]
        command = [*self.drey, "worker", "--bot-delay=0", *flags]
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        known, missing = self._working(), 2 - len(self.workers)
        self.workers += [subprocess.Popen(command, stderr=self._log) for _ in range(missing)]
        until(lambda: len(self._working() - known) >= missing, "workers")

    def _working(self):
        pattern = worker_channel("*")
        return {name for master in self.redis.masters() for name in master.pubsub_channels(pattern)}

    def _busy_worker(self):
        """A worker, and one of its processes that is running."""

        def running():
            processes = ((each, pid) for each in self.workers for pid in children_of(each.pid))
            return [(worker, pid) for worker, pid in processes if state_of(pid) == "R"]

        assert [worker.poll() for worker in self.workers] == [None, None], "a worker gave up"
        return self.rng.choice(until(running, "a search"))


def _kill(process):
    process.kill()
    process.wait()


def _is_up(url):
    with suppress(httpx.TransportError):
        return httpx.get(f"{url}/healthz", trust_env=False, verify=False).is_success


_EVERYWHERE = tuple(REDISES)
_REPLICATED = ("sentinel", "cluster")

FAULTS = {
    # Name: what it does, where, and its share of a long run, which is small if it takes long.
    "api": (Deployment.kill_an_api_process, _EVERYWHERE, 6),
    "server": (Deployment.kill_a_server, _EVERYWHERE, 1),
    "worker": (Deployment.kill_a_worker_in_mid_search, _EVERYWHERE, 2),
    "pause": (Deployment.pause_a_worker_past_its_lease, _EVERYWHERE, 1),
    "everything": (Deployment.kill_everything, _EVERYWHERE, 1),
    "queue": (Deployment.flush_the_queue, _EVERYWHERE, 4),
    "memory": (Deployment.run_redis_out_of_memory, _EVERYWHERE, 6),
    "clock": (Deployment.step_the_clock_briefly, _EVERYWHERE, 2),
    "rewind": (Deployment.step_the_clock_back_for_good, _EVERYWHERE, 1),
    "reply": (lambda it: it.redis.lose_a_reply(), _EVERYWHERE, 12),
    "redis": (lambda it: it.redis.crash(), _EVERYWHERE, 4),
    "torn": (lambda it: it.redis.tear_the_log(), _EVERYWHERE, 2),
    "disk": (lambda it: it.redis.fill_the_disk(), _EVERYWHERE, 2),
    "zeros": (lambda it: it.redis.cut_the_power(), ("single",), 3),
    "failover": (lambda it: it.redis.fail_over(), _REPLICATED, 3),
    "reshard": (lambda it: it.redis.reshard(), ("cluster",), 3),
}
