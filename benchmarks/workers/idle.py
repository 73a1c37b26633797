"""What `drey serve` costs when nobody plays, and how much of that is due to its workers."""

import asyncio
import re
import time
from pathlib import Path

import redis

from benchmarks.workers.people import Builds
from tests.server import Server

SECONDS = 60
_SETTLING_SECONDS = 3


async def measure(folder: Path, builds: Builds) -> None:
    for name, command in builds.items():
        for workers in (0, 2):
            began = time.perf_counter()
            with Server(folder / f"{name} {workers}", command=command, workers=workers) as server:
                start = time.perf_counter() - began
                await asyncio.sleep(_SETTLING_SECONDS)
                commands, writes = await _rates(server.redis_url)
                memory = sum(map(_megabytes, [server.process.pid, *server.children()]))
            print(
                f"{name}, {workers} workers: up in {start:.2f} s, {memory:.0f} MB; a second, "
                f"{commands:.1f} commands and {writes:.2f} changes in the tables' Redis"
            )


async def _rates(url: str) -> tuple[float, float]:
    with redis.Redis.from_url(url) as client:
        before = client.info()
        await asyncio.sleep(SECONDS)
        after = client.info()
    counts = "total_commands_processed", "rdb_changes_since_last_save"
    commands, writes = ((after[count] - before[count]) / SECONDS for count in counts)
    return commands, writes


def _megabytes(pid: int) -> float:
    """A page that processes share counts once."""
    return int(re.findall(r"Pss:\s+(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())[0]) / 1024
