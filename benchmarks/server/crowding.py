"""What 200 stalled readers of the longest history cost the API process, and a bystander."""

import asyncio
import itertools
import socket
import statistics
from pathlib import Path

from benchmarks.server.client import Connection, Script, cpu_seconds, request, resident_mb
from drey.domain import limits
from drey.domain.catalog import GAMES
from tests.server import Server

READERS = 200
BYSTANDERS_MOVES = 2_000
LINE = "🐿" * limits.CHAT_LENGTH


async def measure(folder: Path) -> None:
    scripts = itertools.cycle([Script.of(game, seed) for seed in range(3) for game in GAMES])
    with Server(folder, workers=0) as server:
        port, api = server.settings["port"], server.children()[-1]
        line = await Connection.to(port)
        path = await _at_every_limit(line, next(scripts))
        moves: list[bytes] = []
        while len(moves) < 2 * BYSTANDERS_MOVES:
            moves += await next(scripts).prepared(line)
        idle = await line.time(moves[:BYSTANDERS_MOVES])
        before = resident_mb(api)
        readers = [socket.create_connection(("127.0.0.1", port)) for _ in range(READERS)]
        for reader in readers:
            reader.sendall(request("GET", f"{path}/history"))
        # The worst time is this one, while the server fills the readers' buffers.
        crowded = await line.time(moves[BYSTANDERS_MOVES:])
        await _until_quiet(api)
        grown = resident_mb(api) - before
        [past] = await line.time([request("GET", f"{path}?at={limits.CHATS}")])
        for reader in readers:
            reader.close()
    calm, busy = (statistics.quantiles(taken, n=100)[98] * 1000 for taken in (idle, crowded))
    print(f"{READERS} stalled readers take {grown:.0f} MB. A past view takes {past * 1000:.1f} ms.")
    print(f"A bystander's p99 is {busy:.1f} ms against {calm:.1f} ms: {busy / calm:.2f} times.")


async def _at_every_limit(line: Connection, script: Script) -> str:
    path, tokens = await script.seated(line)
    for _ in range(limits.CHATS):
        await line.post(f"{path}/chat", tokens[0], {"text": LINE})
    for _ in range(limits.SEAT_CHANGES // 2 - 1):
        await line.post(f"{path}/leave", tokens[1], {})
        await line.post(f"{path}/return", tokens[1], {})
    for ply, (seat, move) in enumerate(script.moves):
        await line.post(f"{path}/moves", tokens[seat], {"ply": ply, "move": move})
    return path


async def _until_quiet(pid: int) -> None:
    spent = 0.0
    while (now := cpu_seconds(pid)) - spent > 0.05:
        spent = now
        await asyncio.sleep(0.5)
