"""Each load prepares itself, and then gives what is to run while the bystander is timed."""

import asyncio
import itertools
import json
import uuid
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import suppress
from typing import Any, NamedTuple, Self

from benchmarks.server.client import Connection, Script, request
from benchmarks.workers.people import Person
from drey.api.settings import ApiSettings
from drey.domain import limits
from drey.store.tournaments.tournaments import MOST_IN_PLAY, MOST_OPEN
from tests.server import Server

Running = Coroutine[Any, Any, Any]
Load = Callable[[Server], Awaitable[Running]]

HOG = 100
"""The number of the load's address, or of the first of them."""
LONG_GAMES = 100
EMOJI = "🐿" * limits.CHAT_LENGTH

_LARGEST = {"game": "nuts", "seats": 10, "options": {"goal": 30}, "rounds": 62}
_PAUSE_SECONDS = 1.05 * 60 / ApiSettings().rate_limit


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
            await self.connection.post(path, self.token, {})


async def one_player(server: Server) -> Running:
    organiser = await Organiser.at(server, HOG)
    await organiser.start(await organiser.announce("easy"))
    return _for_ever()


async def many_handles(server: Server) -> Running:
    """29 players of one address, half of them with masters. Some of their starts are refused."""
    started = 0
    for level in itertools.islice(itertools.cycle(["easy", "master"]), 29):
        organiser = await Organiser.at(server, HOG)
        for path in await organiser.announce(level):
            with suppress(RuntimeError):
                await organiser.start([path])
                started += 1
                continue
            break
    if started != MOST_IN_PLAY:
        raise RuntimeError(f"{started} tournaments were started from one address")
    return _for_ever()


async def starts_at_once(server: Server) -> Running:
    """Twelve addresses, and twelve sizes, so that no schedule serves another player."""
    starts = []
    for number in range(12):
        organiser = await Organiser.at(server, HOG + number)
        for path in await organiser.announce("easy", 32 - number):
            connection = (await Person.at(server, HOG + number)).connection
            starts.append((Organiser(connection, organiser.token), path))

    async def start_all() -> None:
        await asyncio.gather(*(organiser.start([path]) for organiser, path in starts))

    return start_all()


async def late_feed_page(server: Server) -> Running:
    """300 requests for the last page of a feed of long games, whose sender hangs up at once."""
    player, script = await Organiser.at(server, HOG), Script.of("nuts", 1, goal=30)
    for number in range(LONG_GAMES):
        line = (await Person.at(server, HOG + 1 + number)).connection
        made = await line.post("/v1/tables", player.token, script.terms)
        path = f"/v1/tables/{made['table']['id']}"
        guest = await line.post(f"{path}/seats", "", {"name": "South"})
        await line.post(f"{path}/start", player.token, {"first_seat": 0})
        await line.time(script.requests(path, [player.token, guest["token"]]))
    pages = ["/v1/me/feed?wait=0"]
    while True:
        page = json.loads(await player.connection.send(request("GET", pages[-1], player.token)))
        if not page["items"]:
            break
        pages.append(f"/v1/me/feed?wait=0&after={page['next']}")
    late = request("GET", pages[max(-3, -len(pages))], player.token)

    async def ask() -> None:
        for _ in range(300):
            person = await Person.at(server, HOG)
            person.connection.writer.write(late)
            person.leave()
            await asyncio.sleep(_PAUSE_SECONDS)

    return ask()


async def fresh_keys(server: Server) -> Running:
    line = (await Person.at(server, HOG)).connection
    path, tokens = await Script.of("truffles", 1).seated(line)
    head = request("POST", f"{path}/return", tokens[0]).removesuffix(b"\r\n")
    keyed = (b"%sIdempotency-Key: %d\r\n\r\n" % (head, number) for number in itertools.count())
    return _within_the_rate(line, keyed)


async def emoji_chat(server: Server) -> Running:
    line = (await Person.at(server, HOG)).connection
    path, tokens = await Script.of("truffles", 1).seated(line)
    chat = request("POST", f"{path}/chat", tokens[0], {"text": EMOJI})
    return _within_the_rate(line, itertools.repeat(chat, limits.CHATS))


async def _within_the_rate(line: Connection, requests: Iterator[bytes]) -> None:
    for prepared in requests:
        await asyncio.gather(line.send(prepared), asyncio.sleep(_PAUSE_SECONDS))


async def _for_ever() -> None:
    await asyncio.Event().wait()


LOADS: dict[str, Load] = {
    "tournaments": one_player,
    "handles": many_handles,
    "starts": starts_at_once,
    "feed": late_feed_page,
    "keys": fresh_keys,
    "chat": emoji_chat,
}
