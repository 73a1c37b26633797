"""Times somebody else's reads and moves on an idle server and under a load, in turns.

The machine's speed drifts, so each side is gathered over several short rounds.
"""

import asyncio
import itertools
import random
from collections import defaultdict
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import redis

from benchmarks.limits.loads import Begin, Load, no_load, to_its_end
from benchmarks.server.client import Script, cpu_seconds, request
from benchmarks.workers.fairness import compare, p99, play_solo
from benchmarks.workers.people import Person
from drey.api.settings import ApiSettings
from drey.domain.catalog import GAMES
from drey.store.redis import keys
from drey.store.settings import StoreSettings
from tests.server import Server

Timings = dict[str, list[float]]
Callers = Callable[[Timings], list[Coroutine[Any, Any, None]]]
"""Each adds its waits to the timings, until it is cancelled."""
Bystander = Callable[[Server, float], Awaitable[Callers]]
"""Prepares to call for so many seconds."""

ROUNDS, SECONDS = 3, 4.0
DEFAULTS = {
    "workers": 2,
    "rate_limit": ApiSettings().rate_limit,
    "bot_delay": StoreSettings().bot_delay,
    "archive_after": 3600,  # Or what Redis holds would understate what was stored.
}

_CALLS_A_SECOND = 95
_SOLO_PLAYERS = 4
_REPORTING_SECONDS = 1.2
_GLANCE_SECONDS = 0.25
_AT_REST = 0.1
"""Of a core."""
_addresses = itertools.cycle(range(_SOLO_PLAYERS, 90))


async def reads_and_moves(server: Server, seconds: float) -> Callers:
    line = (await Person.at(server, next(_addresses))).connection
    scripts = itertools.cycle([Script.of(game, 0) for game in GAMES])
    moves: list[bytes] = []
    while len(moves) < 1.2 * seconds * _CALLS_A_SECOND:
        moves += await next(scripts).prepared(line)
    path, tokens = await Script.of("nuts", 0).seated(line)
    calls = {"a read": itertools.repeat(request("GET", path, tokens[0])), "a move": iter(moves)}
    return lambda taken: [_call(server, calls[name], taken[name]) for name in calls]


async def games_with_masters(server: Server, _: float) -> Callers:
    players = range(_SOLO_PLAYERS)
    return lambda taken: [play_solo(server, n, "master", taken["a master's move"]) for n in players]


async def measure(
    folder: Path, load: Load, bystander: Bystander = reads_and_moves, length: float = 1
) -> None:
    """A load that cannot be stopped gets a new server for each round."""
    idle: Timings = defaultdict(list)
    busy: Timings = defaultdict(list)
    servers, turns = (ROUNDS, 1) if load.is_lasting else (1, ROUNDS)
    calm, loaded = length * SECONDS, length * load.length * SECONDS
    held = charged = 0
    for number in range(servers):
        with Server(folder / str(number), **DEFAULTS) as server:
            begin = await load.prepare(server)
            callers = await bystander(server, turns * (calm + loaded))
            before = await held_and_charged(server)
            for _ in range(turns):
                await _until_at_rest(server)
                await _during(no_load, calm, callers(idle))
                await _during(begin, loaded, callers(busy))
            after = await held_and_charged(server)
        held, charged = held + after[0] - before[0], charged + after[1] - before[1]
    for name in idle:
        compare(f"{name}, p99 (target 3)", idle[name], busy[name], p99)
        compare(f"{name}, the slowest", idle[name], busy[name], max)
    print(f"  Redis's keys grew by {held / 1e6:.1f} MB, charged as {charged / 1e6:.1f} MB")


async def held_and_charged(server: Server) -> tuple[int, int]:
    """In bytes, for all callers."""
    await asyncio.sleep(_REPORTING_SECONDS)
    with redis.Redis.from_url(server.redis_url) as client, client.pipeline() as sizes:
        for key in client.keys("*"):
            sizes.memory_usage(key, samples=0)
        counts = (client.hget(key, "stored") for key in client.keys(keys.usage("*")))
        return sum(filter(None, sizes.execute())), sum(map(int, counts))


async def _call(server: Server, requests: Iterator[bytes], taken: list[float]) -> None:
    address = next(_addresses)
    person, dice = await Person.at(server, address), random.Random(address)

    async def timed(prepared: bytes) -> None:
        taken.extend(await person.connection.time([prepared]))

    for prepared in requests:
        await to_its_end(timed(prepared))
        await asyncio.sleep(dice.uniform(0, 2 / _CALLS_A_SECOND))
    raise RuntimeError("too few requests were prepared")


async def _during(load: Begin, seconds: float, callers: list[Coroutine[Any, Any, None]]) -> None:
    """A load that ends sooner is timed only while it lasts."""
    async with asyncio.TaskGroup() as group:
        running = await load()
        tasks = [*map(group.create_task, callers)]
        with suppress(TimeoutError):
            await asyncio.wait_for(running, seconds)
        for task in tasks:
            task.cancel()


async def _until_at_rest(server: Server) -> None:
    """A busy start, or what is left of a load, would flatter the ratio."""
    while True:
        before = sum(map(cpu_seconds, server.children()))
        await asyncio.sleep(_GLANCE_SECONDS)
        if sum(map(cpu_seconds, server.children())) - before < _AT_REST * _GLANCE_SECONDS:
            return
