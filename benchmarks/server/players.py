"""What a player's feed costs beside a guest's streams, and whether it grows with the server."""

import asyncio
import itertools
import json
import random
import statistics
import time
from collections.abc import AsyncIterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

from benchmarks.server.client import Connection, Script, cpu_seconds, median_ms, request
from drey.domain.catalog import GAMES
from tests.api.client import Api, metric
from tests.server import Server
from tests.waiting import until

TABLES_AT_ONCE = 200
CLIENTS, MOVES_EACH, ROUNDS = 32, 60, 11
TIMED_TURNS = 1000
FEW, MANY = 50, 5_000

_serial = itertools.count()


class Player(NamedTuple):
    handle: str
    token: str

    @classmethod
    async def new(cls, connection: Connection) -> Self:
        handle = f"player-{next(_serial)}"
        return cls(handle, (await connection.post("/v1/players", "", {"handle": handle}))["token"])


class Game(NamedTuple):
    """A table in play: its moves, and the request by which each seat follows it."""

    moves: list[bytes]
    seats: list[int]
    following: list[bytes]

    @classmethod
    async def of(cls, script: Script, connection: Connection, *, of_players: bool) -> Self:
        if of_players:
            pair = [await Player.new(connection) for _ in range(2)]
            path, tokens = await _seated(script, connection, pair), [each.token for each in pair]
            following = [_feed(token, "now") for token in tokens]
        else:
            path, tokens = await script.seated(connection)
            following = [request("GET", f"{path}/stream", token) for token in tokens]
        return cls(script.requests(path, tokens), [seat for seat, _ in script.moves], following)


async def measure_feed(folder: Path) -> None:
    script = min((Script.of("truffles", seed) for seed in range(20)), key=lambda s: len(s.moves))
    with Server(folder, workers=0) as server, Api(server.url) as api:
        port = server.settings["port"]
        connection = await Connection.to(port)
        pair = [await Player.new(connection) for _ in range(2)]
        for _ in range(TABLES_AT_ONCE):
            await _seated(script, connection, pair)
        began = time.perf_counter()
        moves = await asyncio.gather(*(_play_all(port, player, script) for player in pair))
        seconds = time.perf_counter() - began
        counted = "drey_http_requests_total"
        until(lambda: metric(api, counted, route="make_move") == sum(moves))
        reads = sum(metric(api, counted, route=r) for r in ("get_feed", "get_table", "list_events"))
    print(
        f"Two clients played {TABLES_AT_ONCE} tables at once in {seconds:.1f} s, with "
        f"{sum(moves):,} moves and {reads:.0f} reads in all"
    )


async def measure_turns(folder: Path) -> None:
    scripts = itertools.cycle([Script.of(game, seed) for seed in range(3) for game in GAMES])
    with Server(folder, workers=0) as server:
        for clients in (1, 8):
            taken: dict[bool, list[float]] = {False: [], True: []}
            while len(taken[True]) < TIMED_TURNS * clients**0.5:
                some = [next(scripts) for _ in range(clients)]
                for of_players, seconds in taken.items():
                    for each in await _with_games(server, some, of_players, _time_turns):
                        seconds += each
            stream, feed = (statistics.quantiles(each, n=100) for each in taken.values())
            shown = (
                f"p{n} {feed[n - 1] / stream[n - 1]:.2f} times ({stream[n - 1] * 1000:.1f} ms)"
                for n in (50, 99)
            )
            print(f"`your_turn` beside a table's stream, {clients} at once: {', '.join(shown)}")


async def measure_moves(folder: Path) -> None:
    scripts = [Script.of(game, seed) for seed in range(CLIENTS) for game in GAMES]
    scripts = [script for script in scripts if len(script.moves) > MOVES_EACH][:CLIENTS]
    with Server(folder, workers=0) as server, Api(server.url) as api:
        for is_followed in (True, False):
            costs: dict[bool, list[float]] = {False: [], True: []}
            for _ in range(ROUNDS):
                for of_players, measured in costs.items():
                    measured.append(await _cost(server, api, scripts, of_players, is_followed))
            ratio = statistics.median(p / g for g, p in zip(*costs.values(), strict=True))
            how = "each seat listening" if is_followed else "nobody listening"
            print(
                f"With {how}, a player's move takes {ratio:.2f} times the CPU of a guest's "
                f"({median_ms(costs[False]):.2f} ms of the API's and Redis's)"
            )


async def measure_growth(folder: Path) -> None:
    with Server(folder / "few", workers=0) as few, Server(folder / "many", workers=0) as many:
        asked = [await _club(few, FEW), await _club(many, MANY)]
        connections = [await Connection.to(server.settings["port"]) for server in (few, many)]
        for what in asked[0]:
            taken: list[list[float]] = [[], []]
            for _ in range(200):
                for side, connection in enumerate(connections):
                    taken[side] += await connection.time([asked[side][what]])
            ratio = median_ms(taken[1]) / median_ms(taken[0])
            print(f"{what} among {MANY:,} players and tables takes {ratio:.2f} times one of {FEW}")


async def _seated(script: Script, connection: Connection, pair: Sequence[Player]) -> str:
    made = await connection.post("/v1/tables", pair[0].token, script.terms)
    path = f"/v1/tables/{made['table']['id']}"
    await connection.post(f"{path}/seats", pair[1].token, {})
    await connection.post(f"{path}/start", pair[0].token, {"first_seat": 0})
    return path


def _feed(token: str, after: str = "") -> bytes:
    asked = request("GET", "/v1/me/feed" + f"?after={after}" * bool(after), token)
    return asked.replace(b"\r\n", b"\r\nAccept: text/event-stream\r\n", 1)


async def _listening(port: int, asked: bytes) -> Connection:
    connection = await Connection.to(port)
    await connection.head_of(asked)
    return connection


async def _data(stream: Connection) -> AsyncIterator[Any]:
    async for line in stream.reader:
        if line.startswith(b"data: "):
            yield json.loads(line[6:])


async def _play_all(port: int, player: Player, script: Script) -> int:
    """From the feed alone. Gives the number of its moves."""
    connection, moves, ended = await Connection.to(port), 0, 0
    async for item in _data(await _listening(port, _feed(player.token))):
        if item["type"] == "your_turn":
            ply = item["view"]["ply"]
            move = {"ply": ply, "move": script.moves[ply][1]}
            await connection.post(f"/v1/tables/{item['table_id']}/moves", player.token, move)
            moves += 1
        ended += item["type"] == "ended"
        if ended == TABLES_AT_ONCE:
            break
    return moves


async def _with_games(server: Server, scripts: list[Script], of_players: bool, play: Any) -> Any:
    port = server.settings["port"]
    setting_up = await Connection.to(port)
    games = [await Game.of(script, setting_up, of_players=of_players) for script in scripts]
    setting_up.writer.close()
    return await asyncio.gather(*(play(port, game) for game in games))


async def _time_turns(port: int, game: Game) -> list[float]:
    """From sending each move until the next seat to move has heard of it."""
    mover, streams = await Connection.to(port), [await _listening(port, f) for f in game.following]
    taken = []
    for ply, (move, seat) in enumerate(zip(game.moves[:MOVES_EACH], game.seats[1:], strict=False)):
        is_feed = b"/me/feed" in game.following[seat]
        began = time.perf_counter()
        mover.writer.write(move)
        await streams[seat].reader.readuntil(b'"ply":%d,' % (ply + is_feed))
        taken.append(time.perf_counter() - began)
        await mover.send(b"")
        # People and programs think between moves, so the server has come to rest.
        await asyncio.sleep(random.uniform(0.001, 0.005))
    for connection in (mover, *streams):
        connection.writer.close()
    return taken


async def _cost(
    server: Server, api: Api, scripts: list[Script], of_players: bool, is_followed: bool
) -> float:
    """Seconds of CPU for a move, with all that the followers do about it."""

    async def prepare(port: int, game: Game) -> list[Any]:
        streams = [await _listening(port, each) for each in game.following if is_followed]
        return [game.moves[:MOVES_EACH], await Connection.to(port), *streams]

    def spent() -> float:
        return sum(map(cpu_seconds, server.children()))

    clients = await _with_games(server, scripts, of_players, prepare)
    _rest(api)
    before = spent()
    await asyncio.gather(*(connection.time(moves) for moves, connection, *_ in clients))
    await asyncio.sleep(0.3)
    cost = (spent() - before) / (len(clients) * MOVES_EACH)
    for _, *connections in clients:
        for connection in connections:
            connection.writer.close()
    return cost


async def _club(server: Server, size: int) -> dict[str, bytes]:
    """So many players, each with one rated game. Gives the requests of one who has twenty more."""
    port, terms = server.settings["port"], {"game": "truffles", "seats": 2, "rated": True}

    async def lose(connection: Connection, player: Player) -> None:
        made = await connection.post("/v1/tables", player.token, terms | {"start": "now"})
        await connection.post(f"/v1/tables/{made['table']['id']}/resign", player.token, {})

    async def register_a_share() -> None:
        connection = await Connection.to(port)
        for _ in range(size // 25):
            await lose(connection, await Player.new(connection))

    await asyncio.gather(*(register_a_share() for _ in range(25)))
    connection = await Connection.to(port)
    player = await Player.new(connection)
    for _ in range(20):
        await lose(connection, player)
    with Api(server.url) as api:
        _rest(api)
    paths = {
        "A page of a feed": "/v1/me/feed?limit=20",
        "A page of a player's tables": "/v1/me/tables",
        "A profile": f"/v1/players/{player.handle}",
        "A page of a leaderboard": "/v1/games/truffles/leaderboard?limit=20",
    }
    return {what: request("GET", path, player.token) for what, path in paths.items()}


def _rest(api: Api) -> None:
    until(lambda: not metric(api, "drey_follower_lag_seconds"), "the followers")
