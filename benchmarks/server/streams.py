"""What 5,000 open streams cost one API process, beside one that holds none."""

import asyncio
from pathlib import Path

from benchmarks.server.client import Connection, Script, median_ms, request, resident_mb
from drey.domain.catalog import GAMES
from tests.server import Server

STREAMS = 5_000
PER_TABLE = 2


async def measure(folder: Path) -> None:
    scripts = [Script.of(game, seed) for seed in range(3) for game in GAMES]
    limits = {"workers": 0, "stream_limit": 2 * STREAMS}
    with Server(folder / "quiet", **limits) as quiet, Server(folder / "busy", **limits) as busy:
        port, api = busy.settings["port"], busy.children()[-1]
        host = await Connection.to(port)
        tables = [await scripts[0].seated(host) for _ in range(STREAMS // PER_TABLE)]
        before = resident_mb(api)
        listeners = [
            await _listen(port, path, token) for path, tokens in tables for token in tokens
        ]
        each = (resident_mb(api) - before) * 1024 / len(listeners)
        # Only now, since a connection that sends nothing is soon closed.
        connections = [await Connection.to(server.settings["port"]) for server in (quiet, busy)]
        taken: list[list[float]] = [[], []]
        for script in scripts:
            games = [await script.prepared(connection) for connection in connections]
            # The table that is played has listeners too, who must be sent every event.
            path = games[1][0].split()[1].decode().removesuffix("/moves")
            own = [await _listen(port, path, "") for _ in range(PER_TABLE)]
            readers = asyncio.gather(*(it.reader.readuntil(b"table_ended") for it in own))
            for ply in range(len(script.moves)):
                for side, connection in enumerate(connections):
                    taken[side] += await connection.time([games[side][ply]])
            await readers
        still_open = sum(not listener.reader.at_eof() for listener in listeners)
    ratio = median_ms(taken[1]) / median_ms(taken[0])
    print(
        f"{still_open:,} open streams take {each:.0f} KB each, and a move {ratio:.2f} times as long"
    )


async def _listen(port: int, path: str, token: str) -> Connection:
    connection = await Connection.to(port)
    await connection.head_of(request("GET", f"{path}/stream", token))
    await connection.reader.readuntil(b"play_began")
    return connection
