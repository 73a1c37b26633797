"""Whether a move gets dearer as its game grows long, or as tables pile up."""

import asyncio
from pathlib import Path

import redis

from benchmarks.server.client import Connection, Script, median_ms, request, resident_mb
from drey.domain.catalog import GAMES
from drey.domain.games.truffles.moves import GoAgain
from tests.server import Server

EARLY, LATE, WINDOW = 10, 1000, 30
FEW, MANY = 1_000, 100_000


async def measure_plies(folder: Path) -> None:
    # Pigs that never take a truffle play for a thousand turns.
    endless = Script.of("truffles", 1, lambda moves: GoAgain() if GoAgain() in moves else moves[0])
    early, late = [], []
    with Server(folder, workers=0) as server:
        connection = await Connection.to(server.settings["port"])
        for _ in range(10):
            young, old = await endless.prepared(connection), await endless.prepared(connection)
            await connection.time([*old[:LATE], *young[:EARLY]])
            for step in range(WINDOW):
                early += await connection.time([young[EARLY + step]])
                late += await connection.time([old[LATE + step]])
    base = median_ms(early)
    ratio = median_ms(late) / base
    print(f"A move at ply {LATE:,} takes {ratio:.2f} times one at ply {EARLY} ({base:.2f} ms)")


async def measure_tables(folder: Path) -> None:
    scripts = [Script.of(game, seed) for seed in range(3) for game in GAMES]
    with (
        Server(folder / "few", workers=0, archive_after=3600) as few,
        Server(folder / "many", workers=0) as many,
    ):
        await _fill(few, FEW)
        api, memory = many.children()[-1], []
        for _ in range(5):
            await _fill(many, MANY // 5)
            memory.append(f"{resident_mb(api):.0f}")
        connections = [await Connection.to(server.settings["port"]) for server in (few, many)]
        moves: list[list[float]] = [[], []]
        lobbies: list[list[float]] = [[], []]
        for script in scripts:
            games = [await script.prepared(connection) for connection in connections]
            for ply in range(len(script.moves)):
                for side, connection in enumerate(connections):
                    moves[side] += await connection.time([games[side][ply]])
        for _ in range(50):
            for side, connection in enumerate(connections):
                lobbies[side] += await connection.time([request("GET", "/v1/tables?game=nuts")])
        sizes = await _sizes(few, connections[0], scripts)
    for what, (small, large) in {"A move": moves, "A lobby page": lobbies}.items():
        ratio = median_ms(large) / median_ms(small)
        print(f"{what} among {MANY:,} tables takes {ratio:.2f} times one among {FEW:,}")
    print(f"The API's resident MB after each {MANY // 5:,} tables: {', '.join(memory)}")
    print(sizes)


async def _fill(server: Server, tables: int) -> None:
    terms = [{"game": game, "seats": 2, "name": "North", "listed": True} for game in GAMES]
    creations = [request("POST", "/v1/tables", body=body) for body in terms] * (tables // 20)

    async def create_a_share() -> None:
        connection = await Connection.to(server.settings["port"])
        await connection.time(creations[: tables // 20])
        connection.writer.close()

    await asyncio.gather(*(create_a_share() for _ in range(20)))


async def _sizes(server: Server, connection: Connection, scripts: list[Script]) -> str:
    """Everything that Redis holds for whole games, by the growth of its own `used_memory`."""
    with redis.Redis.from_url(server.redis_url) as client:

        def totals() -> tuple[int, int]:
            streams = client.scan_iter(_type="stream", count=1000)
            return sum(client.xlen(key) for key in streams), client.info("memory")["used_memory"]

        events_before, bytes_before = totals()
        for script in scripts * 3:
            await connection.time(await script.prepared(connection))
        events_after, bytes_after = totals()
    events, moves = events_after - events_before, 3 * sum(len(s.moves) for s in scripts)
    each = (bytes_after - bytes_before) / events
    return f"Redis holds an event in {each:.0f} bytes, and a move makes {events / moves:.1f} events"
