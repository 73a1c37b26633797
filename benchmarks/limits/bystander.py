"""Times somebody else's reads and moves, first on an idle server and then under a load."""

import asyncio
import itertools
import random
import time
from collections.abc import Coroutine, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import redis

from benchmarks.limits.loads import Load
from benchmarks.server.client import Connection, Script, request
from benchmarks.workers.fairness import compare, p99, play_solo
from benchmarks.workers.people import Person
from drey.api.settings import ApiSettings
from drey.domain.catalog import GAMES
from drey.store.redis import keys
from drey.store.settings import StoreSettings
from tests.server import Server

SECONDS = 20
DEFAULTS = {
    "workers": 2,
    "rate_limit": ApiSettings().rate_limit,
    "bot_delay": StoreSettings().bot_delay,
    "archive_after": 3600,  # Or what Redis holds would understate what was stored.
}

_CALLS_A_SECOND = 50
_REPORTING_SECONDS = 2


async def measure(folder: Path, load: Load) -> None:
    """A load that ends by itself is timed only while it lasts."""
    with Server(folder, **DEFAULTS) as server:
        line = (await Person.at(server, 1)).connection
        moves = await _moves(line, 2 * SECONDS * _CALLS_A_SECOND)
        path, tokens = await Script.of("nuts", 0).seated(line)
        calls = {"a read": itertools.repeat(request("GET", path, tokens[0])), "a move": moves}
        idle = await _timed(server, calls, asyncio.sleep(SECONDS))
        before = await held_and_charged(server)
        busy = await _timed(server, calls, await load(server))
        after = await held_and_charged(server)
    for name in calls:
        compare(f"{name}, p99 (target 3)", idle[name], busy[name], p99)
    held, charged = ((late - early) / 1e6 for early, late in zip(before, after, strict=True))
    print(f"  Redis's keys grew by {held:.1f} MB, and budgets were charged {charged:.1f} MB")


async def measure_master(folder: Path, load: Load) -> None:
    """The waits of one person for the moves of their masters."""
    idle: list[float] = []
    busy: list[float] = []
    with Server(folder, **DEFAULTS) as server:
        await _for_a_while(play_solo(server, 0, "master", idle), 2 * SECONDS)
        running = asyncio.create_task(await load(server))
        await _for_a_while(play_solo(server, 0, "master", busy), 2 * SECONDS)
        running.cancel()
    compare("a master's move, p99 (target 3)", idle, busy, p99)


async def held_and_charged(server: Server) -> tuple[int, int]:
    """In bytes, for all callers."""
    await asyncio.sleep(_REPORTING_SECONDS)
    with redis.Redis.from_url(server.redis_url) as client:
        held = sum(client.memory_usage(key, samples=0) or 0 for key in client.keys("*"))
        counts = (client.hget(key, "stored") for key in client.keys(keys.usage("*")))
        return held, sum(map(int, counts))


async def _moves(line: Connection, count: int) -> Iterator[bytes]:
    scripts = itertools.cycle([Script.of(game, 0) for game in GAMES])
    moves: list[bytes] = []
    while len(moves) < 1.2 * count:
        moves += await next(scripts).prepared(line)
    return iter(moves)


async def _timed(
    server: Server, calls: dict[str, Iterator[bytes]], load: Coroutine[Any, Any, Any]
) -> dict[str, list[float]]:
    taken: dict[str, list[float]] = {name: [] for name in calls}
    is_over = False

    async def call(number: int, name: str) -> None:
        person, dice = await Person.at(server, 2 + number), random.Random(number)
        while not is_over:
            began = time.perf_counter()
            await person.connection.send(next(calls[name]))
            taken[name].append(time.perf_counter() - began)
            await asyncio.sleep(dice.uniform(0, 2 / _CALLS_A_SECOND))
        person.leave()

    async with asyncio.TaskGroup() as group:
        for number, name in enumerate(calls):
            group.create_task(call(number, name))
        await _for_a_while(load, SECONDS)
        is_over = True
    return taken


async def _for_a_while(work: Coroutine[Any, Any, Any], seconds: float) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(work, seconds)
