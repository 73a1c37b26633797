"""What one address has stored when nothing more is taken from it."""

import asyncio
from collections.abc import Iterable
from itertools import chain, starmap
from math import ceil
from pathlib import Path

from benchmarks.limits.bystander import held_and_charged
from benchmarks.limits.loads import EMOJI, HOG
from benchmarks.server.client import Connection, Script, request
from benchmarks.workers.people import Person
from drey.api.settings import ApiSettings
from drey.domain import limits
from tests.server import Server

MEGABYTES = ApiSettings().storage_limit

_LINES = 16
_BYTES_OF_A_GAME = 200_000
"""Less than it is charged, so that there are games enough."""


async def measure(folder: Path) -> None:
    """Chat until that is refused, and then moves. Only the rates are lifted, to save time."""
    lifted = dict.fromkeys(("rate_limit", "table_limit", "running_limit"), 10**8)
    script = Script.of("nuts", 1, goal=30)
    with Server(folder, workers=0, storage_limit=MEGABYTES, **lifted) as server:
        before, _ = await held_and_charged(server)
        games = range(ceil(MEGABYTES * 1e6 / 4 / _BYTES_OF_A_GAME / _LINES))

        async def seated(line: Connection) -> list[tuple[str, list[str]]]:
            return [await script.seated(line) for _ in games]

        def chat(path: str, tokens: list[str]) -> list[bytes]:
            return [request("POST", f"{path}/chat", tokens[0], {"text": EMOJI})] * limits.CHATS

        def moves(path: str, tokens: list[str]) -> list[bytes]:
            # No game is finished, since the archive would take it out of Redis.
            return script.requests(path, tokens)[:-1]

        tables = await asyncio.gather(*map(seated, await _lines(server)))
        for kind in (chat, moves):
            requests = (chain.from_iterable(starmap(kind, own)) for own in tables)
            sent = sum(await asyncio.gather(*map(_until_refused, await _lines(server), requests)))
            held, charged = await held_and_charged(server)
            print(
                f"  {kind.__name__} refused after {sent:,}: "
                f"Redis holds {(held - before) / 1e6:.1f} MB, "
                f"charged as {charged / 1e6:.1f} MB, of a budget of {MEGABYTES:g}"
            )


async def _lines(server: Server) -> list[Connection]:
    return [(await Person.at(server, HOG)).connection for _ in range(_LINES)]


async def _until_refused(line: Connection, requests: Iterable[bytes]) -> int:
    for sent, prepared in enumerate(requests):
        try:
            await line.send(prepared)
        except RuntimeError as error:
            if "429 Too Many" in str(error):
                return sent
            raise
    raise RuntimeError("nothing was refused")
