"""The one Redis that a `drey serve` runs and restarts, and what can be done to it."""

import os
import resource
import signal
from contextlib import ExitStack, suppress

import redis

from tests.faults.wire import Wire
from tests.processes import is_alive, state_of
from tests.server import Server
from tests.store.servers import client_of, newest_log, tear
from tests.waiting import until


class OwnRedis(ExitStack):
    can_take_back = False

    def __init__(self, folder, rng, command, key_file):
        super().__init__()
        self._rng = rng
        self._keeper = Server(folder / "keeper", command=command, workers=0, key_file=key_file)
        self.servers = [self._keeper]
        """Clocks run while it serves, so clients must be able to turn to it too."""
        self._folder = self._keeper.settings["data_dir"] / "redis"

    def __enter__(self):
        self.enter_context(self._keeper)
        self.queue = self.enter_context(client_of(self._keeper.redis_url))
        self._wire = Wire(self.queue.config_get("unixsocket")["unixsocket"])
        self.callback(self._wire.close)
        self.settings = {"redis_url": self._wire.url}
        return self

    def masters(self):
        return [self.queue]

    def settle(self):
        until(self._pid, "Redis")

    def kill_all(self):
        pid = self._pid()
        os.kill(pid, signal.SIGSTOP)  # Or it would follow its keeper in good order.
        self._keeper.kill()
        _kill(pid)

    def start_all(self):
        self._keeper.start()

    def crash(self):
        _kill(self._pid())

    def tear_the_log(self):
        self._crash_after(lambda log: tear(log, self._rng))

    def cut_the_power(self):
        def grow_by_zeros(log):
            if self._rng.random() < 0.5:
                tear(log, self._rng)
            os.truncate(log, log.stat().st_size + self._rng.randrange(1, 2**14))

        self._crash_after(grow_by_zeros)
        self.settle()
        [kept] = self._folder.glob("*.torn-*")
        kept.unlink()

    def fill_the_disk(self):
        keeper, refusals = self._keeper, self._keeper.output.count("Raise the limit")
        room = newest_log(self._folder).stat().st_size + self._rng.randrange(2**12)
        for pid in (keeper.process.pid, self._pid()):
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))
        until(lambda: keeper.output.count("Raise the limit") > refusals, "a full disk")
        resource.prlimit(keeper.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)

    def lose_a_reply(self):
        cuts = self._wire.cuts
        self._wire.cut_after(self._rng.choice(_WRITES))
        until(lambda: self._wire.cuts > cuts, "a write to cut")

    def _crash_after(self, harm):
        pid = self._pid()
        os.kill(pid, signal.SIGSTOP)
        until(lambda: state_of(pid) == "T")
        harm(newest_log(self._folder))
        _kill(pid)

    def _pid(self):
        with suppress(redis.ConnectionError):
            return self.queue.ping() and self.queue.info("server")["process_id"]


_WRITES = [
    b'"by":"human"',
    b'"by":"bot"',
    b"chat_sent",
    b"seat_taken",
    b"table_ended",
    b'"type":"closed"',
    b"your_turn",
]


def _kill(pid):
    os.kill(pid, signal.SIGKILL)
    until(lambda: not is_alive(pid))
