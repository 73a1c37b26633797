"""A real `drey serve`, run as its user would run it."""

import os
import re
import signal
import socket
from pathlib import Path

from tests.launching import DREY, launch
from tests.processes import children_of
from tests.waiting import PATIENCE, until


def free_port():
    """One below the range that the kernel hands out, so that it stays free across a restart."""
    while True:
        port = 10000 + int.from_bytes(os.urandom(2)) % 22000
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
        return port


class Server:
    """`with Server(folder) as server:` serves at `server.url`, unpaced and with no rate limits.

    Keywords are settings: `Server(folder, workers=0, redis_url=url, key_file=other.key_file)`.
    After `stop()` or `kill()`, `start()` serves the same data at the same address.
    """

    def __init__(self, folder, *, command=DREY, **settings):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.command = command
        defaults = {"data_dir": self.folder / "data", "workers": 1, "rate_limit": 0, "bot_delay": 0}
        defaults["auto_reviews"] = False  # Each would take a second that only a few tests need.
        self.settings = {"port": free_port(), **defaults, **settings}
        self.key_file = Path(settings.get("key_file") or self.settings["data_dir"] / "server.key")
        self.url = f"http://127.0.0.1:{self.settings['port']}"
        self.process = None
        self._log = self.folder / "server.log"

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.stop()

    @property
    def output(self):
        """All that it has printed and logged since it was last started."""
        return self._log.read_text(errors="replace")

    @property
    def redis_url(self):
        return self.settings.get("redis_url") or re.search(r"unix://\S+", self.output)[0]

    def launch(self):
        variables = {f"DREY_{name.upper()}": str(value) for name, value in self.settings.items()}
        self.process = launch([*self.command, "serve"], variables, self.folder, self._log)
        return self.process

    def start(self):
        process = self.launch()
        until(lambda: process.poll() is not None or "Ctrl-C" in self.output, "the server")
        assert process.poll() is None, self.output
        return self

    def refusal(self):
        """What a server that cannot start says, having checked that it says it plainly."""
        process = self.launch()
        until(lambda: process.poll() is not None or "Ctrl-C" in self.output, "the server")
        assert self.stop() != 0, self.output
        assert "Traceback" not in self.output
        [line] = [line for line in self.output.splitlines() if line.startswith("Error")]
        assert self.output.endswith(f"{line}\n")
        return line

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(PATIENCE)

    def kill(self):
        self.stop(signal.SIGKILL)

    def children(self):
        """The ids of the processes that it started."""
        return children_of(self.process.pid)
