"""People who play by the API guide's simplest loop, each from an address of their own."""

import asyncio
import random
from typing import Any, Self

import msgspec

from benchmarks.server.client import Connection, request
from tests.server import Server

Builds = dict[str, list[str]]
"""The command that runs each Drey, by name."""


class View(msgspec.Struct):
    version: int
    ply: int
    status: str
    legal_moves: list[msgspec.Raw]


_view = msgspec.json.Decoder(View).decode


class Person:
    def __init__(self, connection: Connection, number: int) -> None:
        self.connection = connection
        self.dice = random.Random(number)
        self.path = self.token = ""

    @classmethod
    async def at(cls, server: Server, number: int) -> Self:
        address = f"127.0.1.{number + 1}", 0
        opened = asyncio.open_connection("127.0.0.1", server.settings["port"], local_addr=address)
        return cls(Connection(*await opened), number)

    async def start(self, first_seat: int = 0, **terms: Any) -> View:
        made = await self.connection.post("/v1/tables", "", terms)
        self.path, self.token = f"/v1/tables/{made['table']['id']}", made["token"]
        return await self._ask("POST", "/start", {"first_seat": first_seat})

    async def step(self, view: View) -> View:
        """Moves, or waits for the table to change."""
        if not view.legal_moves:
            return await self._ask("GET", f"?after={view.version}")
        move = {"ply": view.ply, "move": self.dice.choice(view.legal_moves)}
        return await self._ask("POST", "/moves", move)

    async def look(self, path: str) -> View:
        return _view(await self.connection.send(request("GET", path)))

    def leave(self) -> None:
        self.connection.writer.close()

    async def _ask(self, method: str, route: str, body: object = None) -> View:
        prepared = request(method, self.path + route, self.token, body)
        return _view(await self.connection.send(prepared))
