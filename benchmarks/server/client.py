"""A load client that costs far less than the server: prepared requests on raw connections."""

import asyncio
import json
import random
import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import msgspec

from drey.domain.shapes import Move
from drey.domain.table.local import LocalTable


def request(method: str, path: str, token: str = "", body: object = None) -> bytes:
    content = b"" if body is None else msgspec.json.encode(body)
    lines = [f"{method} {path} HTTP/1.1", "Host: localhost", f"Content-Length: {len(content)}"]
    lines += ["Content-Type: application/json"] * bool(content)
    lines += [f"Authorization: Bearer {token}"] * bool(token)
    return "\r\n".join([*lines, "", ""]).encode() + content


class Connection(NamedTuple):
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter

    @classmethod
    async def to(cls, port: int) -> Self:
        return cls(*await asyncio.open_connection("127.0.0.1", port, limit=2**22))

    async def head_of(self, prepared: bytes) -> bytes:
        self.writer.write(prepared)
        head = await self.reader.readuntil(b"\r\n\r\n")
        if not head.startswith(b"HTTP/1.1 20"):
            raise RuntimeError(f"{prepared!r} got {head + await self.reader.read(500)!r}")
        return head

    async def send(self, prepared: bytes) -> bytes:
        length = (await self.head_of(prepared)).partition(b"content-length: ")[2]
        return await self.reader.readexactly(int(length.partition(b"\r")[0]))

    async def post(self, path: str, token: str, body: object) -> Any:
        return json.loads(await self.send(request("POST", path, token, body)))

    async def time(self, requests: Iterable[bytes]) -> list[float]:
        """How long each took, sent one after another."""
        taken = []
        began = time.perf_counter()
        for prepared in requests:
            await self.send(prepared)
            now = time.perf_counter()
            taken.append(now - began)
            began = now
        return taken


class Script(NamedTuple):
    """A seeded game for two, worked out beforehand, so that no answer needs reading."""

    terms: dict[str, Any]
    moves: list[tuple[int, Move]]

    @classmethod
    def of(
        cls,
        game: str,
        seed: int,
        choose: Callable[[Sequence[Move]], Move] | None = None,
        **options: object,
    ) -> Self:
        local = LocalTable.started(game, 2, options, seed=seed, first_seat=0)
        choose = choose or random.Random(seed).choice
        moves = []
        while (seat := local.table.to_move) is not None:
            moves.append((seat, choose(local.legal_moves())))
            local.play(moves[-1][1])
        return cls({"game": game, "seats": 2, "options": options, "seed": seed}, moves)

    async def seated(self, connection: Connection) -> tuple[str, list[str]]:
        """The path and the tokens of a new table in play."""
        made = await connection.post("/v1/tables", "", {**self.terms, "name": "North"})
        path = f"/v1/tables/{made['table']['id']}"
        guest = await connection.post(f"{path}/seats", "", {"name": "South"})
        await connection.post(f"{path}/start", made["token"], {"first_seat": 0})
        return path, [made["token"], guest["token"]]

    async def prepared(self, connection: Connection) -> list[bytes]:
        """The requests that play this game at a new table."""
        return self.requests(*await self.seated(connection))

    def requests(self, path: str, tokens: Sequence[str]) -> list[bytes]:
        return [
            request("POST", f"{path}/moves", tokens[seat], {"ply": ply, "move": move})
            for ply, (seat, move) in enumerate(self.moves)
        ]


def median_ms(seconds: Sequence[float]) -> float:
    return statistics.median(seconds) * 1000


def resident_mb(pid: int) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().split("VmRSS:")[1].split()[0]) / 1024


def cpu_seconds(pid: int) -> float:
    threads = Path(f"/proc/{pid}/task").iterdir()
    return sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads) / 1e9
