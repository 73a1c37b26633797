"""Whole games through `drey.AsyncClient`: each move synced, and each next view from the feed.

Both seats of every table are one process's, as boardgame.io's clients are. Its CPU time is not the
server's, but on a small machine it takes a core. The tables are seeded, so nobody cuts, and nobody
signs. The clients check each game as it ends, and the time runs until the last check is done. The
garbage collector is tuned as in `drey bot`.
"""

import asyncio
import itertools
import tempfile
import time
from collections.abc import Sequence
from contextlib import AsyncExitStack, aclosing

import drey
from benchmarks.server.client import Script, cpu_seconds
from drey.cli.collector import tune_garbage_collector
from drey.kit.plain import plain

TABLES = 200

_serial = itertools.count()


async def play_whole_games(
    url: str, pid: int, scripts: Sequence[Script]
) -> tuple[float, list[float], float]:
    """The seconds, each move's time until it was answered, and the server's CPU seconds."""
    async with AsyncExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        north, south = pair = [
            await stack.enter_async_context(
                drey.AsyncClient(url, sign=False, cut=False, folder=folder)
            )
            for _ in range(2)
        ]
        for client in pair:
            await client.register(f"program-{next(_serial)}", kind="program")
        moves = {}
        for script in itertools.islice(itertools.cycle(scripts), TABLES):
            table = await north.create_table(**script.terms)
            await south.join(table)
            await north.start(table, first_seat=0)
            moves[table["id"]] = [plain(move) for _, move in script.moves]
        latencies: list[float] = []

        async def move(client: drey.AsyncClient, view: dict) -> None:
            began = time.perf_counter()
            await client.move(view, moves[view["id"]][view["ply"]])
            latencies.append(time.perf_counter() - began)

        async def check(client: drey.AsyncClient, table_id: str) -> None:
            if (await client.check(table_id)).verdict != "sound":
                raise RuntimeError("a game failed its check")

        async def play(client: drey.AsyncClient) -> None:
            playing = set(moves)
            async with asyncio.TaskGroup() as tasks, aclosing(client.feed()) as feed:
                while playing:
                    item = await anext(feed)
                    if item["type"] == "your_turn":
                        tasks.create_task(move(client, item["view"]))
                    elif item["type"] == "ended":
                        playing.remove(item["table_id"])
                        tasks.create_task(check(client, item["table_id"]))

        tune_garbage_collector()
        cpu, began = cpu_seconds(pid), time.perf_counter()
        await asyncio.gather(*map(play, pair))
        return time.perf_counter() - began, latencies, cpu_seconds(pid) - cpu
