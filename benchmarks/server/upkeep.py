"""What a server that is left to itself holds for each finished game, and writes while idle."""

import asyncio
import random
import re
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import redis
from msgspec import UNSET
from msgspec.structs import replace

from benchmarks.server.client import Connection, request
from benchmarks.server.players import Player, _feed
from drey.cli.key_file import read_key
from drey.domain.catalog import GAMES
from drey.domain.puzzles.facts import GameReviewed, PuzzleFound
from drey.domain.record.facts import Identity
from drey.domain.table import commands
from drey.domain.table.state import Table
from drey.services.container import Services
from drey.store import clock
from drey.store.backup.archiving import Archiver
from drey.store.redis import keys
from drey.workers.auto_reviews import _record_review
from tests.server import Server
from tests.store.club import documented_keys, new_players
from tests.store.playing import Party, settings_for, terms

IDLE_SECONDS = 120
PLAYERS = 100
MOVES = 12
"""Then a seat resigns. Only feeds and the archive's files would hold more of a longer game."""
WHOLE_ONE_IN = 50
_AT_ONCE = 32


async def measure_archive(folder: Path, games: int) -> None:
    """A club's listed games for two, beside a `drey serve` that follows and archives them.

    Half are rated, and one in five has a guest who claims it afterwards. Each has late chat, and
    a review for each player. Only the minute before archiving is not waited out.
    """
    with (
        Server(folder, workers=0) as server,
        redis.Redis.from_url(server.redis_url) as client,
    ):
        async with Services(settings_for(server.redis_url), read_key(server.key_file)) as services:
            club, played = _Club(services), 0
            await club.open()
            for total in (games // 10, games):
                numbers = iter(range(played, played := total))
                await asyncio.gather(*(club.play_each(numbers) for _ in range(_AT_ONCE)))
                await services.keep_up()
                while any(client.exists(keys.ended(shard)) for shard in range(keys.SHARDS)):
                    if not await Archiver(services).move_due(clock.now()):
                        await asyncio.sleep(0.5)
                while client.keys(keys.answer("auto-reviews", "*")):  # They last five seconds.
                    await asyncio.sleep(0.5)
                _report(client, total)
    files = [path for path in (folder / "data/archive").rglob("*") if path.is_file()]
    print(
        f"The archive takes {sum(path.stat().st_size for path in files) / games:,.0f} bytes a game"
    )


class _Club:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._players: list[Identity] = []
        self._reviews: dict[str, tuple[GameReviewed, list[PuzzleFound]]] = {}

    async def open(self) -> None:
        """A review takes a second, so one of each game is worked out, and then stored for all."""
        handles = (f"player-{number}" for number in range(PLAYERS))
        self._players = await new_players(self._services, *handles)
        for game, player in zip(GAMES, self._players, strict=False):
            table = (await self._played(game, player, None, is_rated=False, is_whole=True)).table
            await _record_review(SimpleNamespace(services=self._services), table.id, player.handle)
            progress = (await self._services.learners.of(player.handle)).progress(game)
            self._reviews[game] = progress.games[0], [own.found for own in progress.own.values()]

    async def play_each(self, numbers) -> None:
        services, games = self._services, list(GAMES)
        for number in numbers:
            host, rival = pair = random.Random(number).sample(self._players, 2)
            has_guest = number % 10 in (1, 3)
            with services.budgets.charging(services.callers.digest(host.handle)) as meter:
                meter.player = host.handle
                party = await self._played(
                    games[number % len(games)],
                    host,
                    None if has_guest else rival,
                    is_rated=number % 2 == 0,
                    is_whole=number % WHOLE_ONE_IN == 0,
                )
                if has_guest:
                    await services.epilogue_commands.claim(party.id, party.tokens[1], rival)
                await services.epilogue_commands.chat(party.id, host, "Good game", retry_key="k")
                for player in pair:
                    await self._review(party.table, player.handle)

    async def _played(
        self, game: str, host: Identity, rival: Identity | None, *, is_rated: bool, is_whole: bool
    ) -> Party:
        services = self._services
        chosen = terms(game=game, player=host, listed=True, rated=is_rated, turn_seconds=600)
        table = (await services.referee.create(chosen)).table
        joined = await services.referee.join(
            table.id, commands.Join("Guest", player=rival or UNSET)
        )
        party = Party(joined.table, [host, rival or joined.token])
        await party.send(services, commands.Start)
        while not party.table.is_over and (is_whole or party.table.ply < MOVES):
            await party.move(services)
        if not party.table.is_over:
            await party.send(services, commands.Resign)
        return party

    async def _review(self, table: Table, handle: str) -> None:
        """All that a worker writes."""
        review, puzzles = self._reviews[table.terms.game]
        review = replace(review, table=table.id, ended_at=table.last_at)
        puzzles = [
            replace(each, table=table.id, puzzle=f"{table.head[:19]}{number}")
            for number, each in enumerate(puzzles)
        ]
        await self._services.auto_reviews.record(handle, review, puzzles)
        await self._services.answers.give("auto-reviews", f"{table.id}:{handle}", None)


def _report(client: redis.Redis, games: int) -> None:
    """Every key counts, by its pattern in the manual."""
    patterns = {name: re.compile(pattern) for name, (pattern, _) in documented_keys().items()}
    found, sizes = list(set(client.scan_iter(count=1000))), Counter[str]()
    with client.pipeline(transaction=False) as asking:
        for key in found:
            asking.memory_usage(key, samples=0)
        for key, size in zip(map(bytes.decode, found), asking.execute(), strict=True):
            kind = next((name for name, each in patterns.items() if each.fullmatch(key)), key)
            sizes[kind] += size or 0
    lasting = sizes.total() - sizes["{SHARD}:feed:HANDLE"]
    print(
        f"After {games:,} games, Redis holds {sizes.total() / games:,.0f} bytes a game, and "
        f"{lasting / games:,.0f} without the feeds, which keep a day:"
    )
    for kind, size in sizes.most_common():
        if size >= games:
            print(f"{size / games:10,.0f}  {kind}")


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
        connection.writer.close()  # It has been idle for longer than the server keeps one.
        connection, first = await Connection.to(server.settings["port"]), client.info()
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
