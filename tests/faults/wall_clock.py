"""A wall clock of their own for some processes, which can be stepped as a machine's is."""

import struct
import subprocess
import time
from pathlib import Path

from tests.waiting import until

_STEPS = struct.Struct("qqq")


class WallClock:
    def __init__(self, folder):
        library, self._file = folder / "wall_clock.so", folder / "wall_clock"
        source = Path(__file__).with_suffix(".c")
        subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source, "-ldl"], check=True)
        self._file.write_bytes(bytes(_STEPS.size))
        self._lasting = 0
        self.prefix = ["env", f"LD_PRELOAD={library}", f"WALL_CLOCK={self._file}"]
        """What to put before a command."""

    def step_for_good(self, seconds):
        self._lasting += seconds
        self._write(0, 0)

    def step_briefly(self, seconds):
        over_at = int(time.monotonic()) + 3
        self._write(seconds, over_at)
        until(lambda: time.monotonic() > over_at)

    def _write(self, brief, over_at):
        with self._file.open("r+b") as file:
            file.write(_STEPS.pack(self._lasting, brief, over_at))
