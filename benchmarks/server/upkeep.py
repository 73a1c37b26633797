"""What a server that is left to itself holds for each finished game, and writes while idle."""

import asyncio
from pathlib import Path

import redis

from benchmarks.server.client import Connection, Script, request
from benchmarks.server.players import Player, _feed
from drey.domain.catalog import GAMES
from tests.server import Server

IDLE_SECONDS = 120
_CLIENTS = 10


async def measure_archive(folder: Path, games: int) -> None:
    """Whole games for two, each listed. Only the minute before archiving is not waited out."""
    scripts = [Script.of(game, seed) for seed in range(3) for game in GAMES]
    for who in ("guests", "players"):
        with Server(folder / who, workers=0, archive_after=0) as server:
            port = server.settings["port"]
            setting_up = await Connection.to(port)
            pairs = [
                [(await Player.new(setting_up)).token if who == "players" else "" for _ in range(2)]
                for _ in range(_CLIENTS)
            ]
            with redis.Redis.from_url(server.redis_url) as client:
                played, empty = 0, _memory(client)
                for total in (games // 10, games):
                    shares = (range(played + n, total, _CLIENTS) for n in range(_CLIENTS))
                    chosen = ([scripts[n % len(scripts)] for n in share] for share in shares)
                    await asyncio.gather(*map(_play, [port] * _CLIENTS, pairs, chosen))
                    while any(client.scan_iter("drey:*:table:*", count=1000)):
                        await asyncio.sleep(0.5)
                    played, (held, feeds) = total, _memory(client)
                    each = (held - empty[0]) / total
                    print(
                        f"After {total:,} games of {who}, Redis holds {each:,.0f} bytes a game,"
                        f" of which {feeds / total:,.0f} are feeds, which keep a day"
                    )
        files = [path.stat().st_size for path in (folder / who).glob("data/archive/*/*")]
        print(f"The archive takes {sum(files) / games:,.0f} bytes a game")


async def _play(port: int, players: list[str], scripts: list[Script]) -> None:
    connection = await Connection.to(port)
    for script in scripts:
        names = [{} if token else {"name": "Guest"} for token in players]
        terms = script.terms | names[0] | {"listed": True}
        made = await connection.post("/v1/tables", players[0], terms)
        path = f"/v1/tables/{made['table']['id']}"
        joined = await connection.post(f"{path}/seats", players[1], names[1])
        tokens = [players[0] or made["token"], players[1] or joined["token"]]
        await connection.post(f"{path}/start", tokens[0], {"first_seat": 0})
        await connection.time(script.requests(path, tokens))
    connection.writer.close()


def _memory(client: redis.Redis) -> tuple[int, int]:
    """Of all keys, and of the feeds among them."""
    sizes = {key: client.memory_usage(key, samples=0) or 0 for key in client.scan_iter(count=1000)}
    return sum(sizes.values()), sum(size for key, size in sizes.items() if b":feed:" in key)


async def measure_idleness(folder: Path) -> None:
    """After a game, with a player's feed open and a health check each second."""
    with (
        Server(folder) as server,
        redis.Redis.from_url(server.redis_url) as client,
    ):
        connection, listening = [await Connection.to(server.settings["port"]) for _ in range(2)]
        player = await Player.new(connection)
        terms = {"game": "truffles", "seats": 2, "rated": True, "start": "now"}
        made = await connection.post("/v1/tables", player.token, terms)
        await connection.post(f"/v1/tables/{made['table']['id']}/resign", player.token, {})
        await listening.head_of(_feed(player.token))
        while client.keys("drey:*:table:*"):
            await asyncio.sleep(1)
        first = client.info()
        size, syncs = first["aof_current_size"], 0
        for _ in range(IDLE_SECONDS):
            await connection.send(request("GET", "/readyz"))
            await asyncio.sleep(1)
            last = client.info()
            syncs += size != (size := last["aof_current_size"])
    # Two a second are this measurement's own.
    commands = (last["total_commands_processed"] - first["total_commands_processed"]) / IDLE_SECONDS
    print(
        f"Idle for {IDLE_SECONDS} s, Redis wrote to disk in {syncs} of them, and ran "
        f"{commands - 2:.0f} commands a second"
    )
