"""What one address has stored when nothing more is taken from it."""

import itertools
from collections.abc import Iterable
from pathlib import Path

from benchmarks.limits.bystander import held_and_charged
from benchmarks.limits.loads import EMOJI, HOG
from benchmarks.server.client import Connection, Script, request
from benchmarks.workers.people import Person
from drey.api.settings import ApiSettings
from drey.domain import limits
from tests.server import Server

MEGABYTES = ApiSettings().storage_limit

_BYTES_OF_A_GAME = 50_000
"""Less than it is charged, so that there are games enough."""


async def measure(folder: Path) -> None:
    """Chat until that is refused, and then moves. Only the rates are lifted, to save time."""
    lifted = dict.fromkeys(("rate_limit", "table_limit", "running_limit"), 10**8)
    script = Script.of("nuts", 1, goal=30)
    with Server(folder, workers=0, storage_limit=MEGABYTES, **lifted) as server:
        before, _ = await held_and_charged(server)
        line = (await Person.at(server, HOG)).connection
        games = range(round(MEGABYTES * 1e6 / 4 / _BYTES_OF_A_GAME))
        tables = [await script.seated(line) for _ in games]
        chats = (
            [request("POST", f"{path}/chat", tokens[0], {"text": EMOJI})] * limits.CHATS
            for path, tokens in tables
        )
        # No game is finished, since the archive would take it out of Redis.
        moves = (script.requests(*table)[:-1] for table in tables)
        for kind, requests in (("chat", chats), ("moves", moves)):
            line = (await Person.at(server, HOG)).connection
            sent = await _until_refused(line, itertools.chain.from_iterable(requests))
            held, charged = await held_and_charged(server)
            print(
                f"  {kind} refused after {sent:,}: Redis holds {(held - before) / 1e6:.1f} MB, "
                f"charged as {charged / 1e6:.1f} MB, of a budget of {MEGABYTES:g}"
            )


async def _until_refused(line: Connection, requests: Iterable[bytes]) -> int:
    for sent, prepared in enumerate(requests):
        try:
            await line.send(prepared)
        except RuntimeError as error:
            if "429 Too Many" in str(error):
                return sent
            raise
    raise RuntimeError("nothing was refused")
