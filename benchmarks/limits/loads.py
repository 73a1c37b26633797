"""Each load prepares itself, and is begun in each round. The bystander is timed while it runs."""

import asyncio
import itertools
import json
import uuid
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import NamedTuple, Self

from benchmarks.server.client import Connection, Script, request
from benchmarks.workers.people import Person
from drey.api.settings import ApiSettings
from drey.domain import limits
from drey.store.tournaments.tournaments import MOST_IN_PLAY, MOST_OPEN
from tests.server import Server

Running = Awaitable[object]
Begin = Callable[[], Awaitable[Running]]

HOG = 100
"""The number of the load's address, or of the first of them."""
LONG_GAMES = 100
EMOJI = "🐿" * limits.CHAT_LENGTH

_LARGEST = {"game": "nuts", "seats": 10, "options": {"goal": 30}, "rounds": 62}
_PAUSE_SECONDS = 1.05 * 60 / ApiSettings().rate_limit


class Load(NamedTuple):
    prepare: Callable[[Server], Awaitable[Begin]]
    is_lasting: bool = False
    """Whether the server goes on with it by itself."""
    length: float = 1
    """How long it is timed at most, as a multiple of the idle time."""


class Organiser(NamedTuple):
    connection: Connection
    token: str

    @classmethod
    async def at(cls, server: Server, address: int) -> Self:
        connection = (await Person.at(server, address)).connection
        made = await connection.post("/v1/players", "", {"handle": f"p{uuid.uuid4().hex[:12]}"})
        return cls(connection, made["token"])

    async def announce(self, level: str, entrants: int = 32) -> list[str]:
        """As many of the largest tournaments as a player may have."""
        terms = _LARGEST | {"name": "Cup", "turn_seconds": 60, "bots": [level] * entrants}
        asked = range(MOST_OPEN["organises"])
        made = [await self.connection.post("/v1/tournaments", self.token, terms) for _ in asked]
        return [f"/v1/tournaments/{each['id']}/start" for each in made]

    async def start(self, paths: list[str]) -> None:
        for path in paths:
            await self.connection.send(request("POST", path, self.token, {}))


async def no_load() -> Running:
    return asyncio.Event().wait()


async def one_player(server: Server) -> Begin:
    organiser = await Organiser.at(server, HOG)
    paths = await organiser.announce("easy")

    async def begin() -> Running:
        await organiser.start(paths)
        return await no_load()

    return begin


async def many_handles(server: Server) -> Begin:
    """29 players of one address, half of them with masters. Some of their starts are refused."""
    levels = itertools.islice(itertools.cycle(["easy", "master"]), 29)
    organisers = {await Organiser.at(server, HOG): level for level in levels}
    starts = [(each, path) for each in organisers for path in await each.announce(organisers[each])]

    async def begin() -> Running:
        started = 0
        for organiser, path in starts:
            with suppress(RuntimeError):
                await organiser.start([path])
                started += 1
                continue
            break
        if started != MOST_IN_PLAY:
            raise RuntimeError(f"{started} tournaments were started from one address")
        return await no_load()

    return begin


async def starts_at_once(server: Server) -> Begin:
    """Twelve addresses, and twelve sizes, so that no schedule serves another player."""
    starts = []
    for number in range(12):
        organiser = await Organiser.at(server, HOG + number)
        for path in await organiser.announce("easy", 32 - number):
            connection = (await Person.at(server, HOG + number)).connection
            starts.append((Organiser(connection, organiser.token), path))

    async def begin() -> Running:
        return asyncio.gather(*(organiser.start([path]) for organiser, path in starts))

    return begin


async def late_feed_page(server: Server) -> Begin:
    """Requests for a late page of a feed of long games, whose sender hangs up at once."""
    player = await _after_long_games(server, LONG_GAMES)
    line, pages = player.connection, ["/v1/me/feed?wait=0"]
    while (page := json.loads(await line.send(request("GET", pages[-1], player.token))))["items"]:
        pages.append(f"/v1/me/feed?wait=0&after={page['next']}")
    late = request("GET", pages[max(-3, -len(pages))], player.token)

    async def ask() -> None:
        person = await Person.at(server, HOG)
        person.connection.writer.write(late)
        person.leave()

    return _within_the_rate(ask)


async def full_pages(server: Server) -> Begin:
    """Pages of 100 views in words, whose sender waits for each."""
    player = await _after_long_games(server, 1)
    full = request("GET", "/v1/me/feed?wait=0&text=true", player.token)
    return _within_the_rate(lambda: player.connection.send(full))


async def _after_long_games(server: Server, games: int) -> Organiser:
    player, script = await Organiser.at(server, HOG), Script.of("nuts", 1, goal=30)

    async def play(number: int) -> None:
        line = (await Person.at(server, HOG + 1 + number)).connection
        made = await line.post("/v1/tables", player.token, script.terms)
        path = f"/v1/tables/{made['table']['id']}"
        guest = await line.post(f"{path}/seats", "", {"name": "South"})
        await line.post(f"{path}/start", player.token, {"first_seat": 0})
        await line.time(script.requests(path, [player.token, guest["token"]]))

    await asyncio.gather(*map(play, range(games)))
    # The server has perhaps closed the first connection, which stood idle meanwhile.
    return player._replace(connection=(await Person.at(server, HOG)).connection)


async def fresh_keys(server: Server) -> Begin:
    line = (await Person.at(server, HOG)).connection
    path, tokens = await Script.of("truffles", 1).seated(line)
    head = request("POST", f"{path}/return", tokens[0]).removesuffix(b"\r\n")
    keyed = (b"%sIdempotency-Key: %d\r\n\r\n" % (head, number) for number in itertools.count())
    return _within_the_rate(lambda: line.send(next(keyed)))


async def emoji_chat(server: Server) -> Begin:
    line = (await Person.at(server, HOG)).connection
    path, tokens = await Script.of("truffles", 1).seated(line)
    chat = request("POST", f"{path}/chat", tokens[0], {"text": EMOJI})
    return _within_the_rate(lambda: line.send(chat))


async def to_its_end(call: Awaitable[object]) -> None:
    """The answer to one that is in flight at a round's end must still be read."""
    running = asyncio.ensure_future(call)
    try:
        await asyncio.shield(running)
    finally:
        await running


def _within_the_rate(send: Callable[[], Awaitable[object]]) -> Begin:
    async def keep_sending() -> None:
        while True:
            await to_its_end(asyncio.gather(send(), asyncio.sleep(_PAUSE_SECONDS)))

    async def begin() -> Running:
        return keep_sending()

    return begin


LOADS = {
    "tournaments": Load(one_player, is_lasting=True),
    "handles": Load(many_handles, is_lasting=True),
    "starts": Load(starts_at_once, is_lasting=True, length=4),
    "feed": Load(late_feed_page),
    "pages": Load(full_pages),
    "keys": Load(fresh_keys),
    "chat": Load(emoji_chat),
}
