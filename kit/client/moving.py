"""Sends moves. A player's that are ready together, or while others are under way, share a call."""

import asyncio
from typing import NamedTuple

from drey.kit.client.seats import Seats
from drey.kit.client.session import Session
from drey.kit.plain import Json
from drey.transport.errors import BadAnswer, Problem

MOST_IN_A_CALL = 100
_HELD_SECONDS = 0.5
"""The longest that a move waits for the call before it."""


class _Ready(NamedTuple):
    table_id: str
    body: Json
    version: asyncio.Future[int]


class Moves:
    def __init__(self, session: Session, seats: Seats) -> None:
        self._session = session
        self._seats = seats
        self._ready: list[_Ready] = []
        self._sender: asyncio.Task[None] | None = None

    async def send(self, table_id: str, body: Json) -> int:
        """The table's version once the move is made."""
        if self._session.token is None or table_id in self._session.seat_tokens:
            return await self._alone(table_id, body)
        version: asyncio.Future[int] = asyncio.get_running_loop().create_future()
        self._ready.append(_Ready(table_id, body, version))
        if self._sender is None or self._sender.done():
            self._sender = self._seats.spawn("send moves", self._send_all())
        return await version

    async def _send_all(self) -> None:
        try:
            while self._ready:
                some, self._ready = self._ready[:MOST_IN_A_CALL], self._ready[MOST_IN_A_CALL:]
                call = self._seats.spawn("send moves", self._settle(some))
                if len(self._ready) < MOST_IN_A_CALL:
                    await asyncio.wait([call], timeout=_HELD_SECONDS)
        finally:  # The client was closed.
            while self._ready:
                self._ready.pop().version.cancel()

    async def _settle(self, moves: list[_Ready]) -> None:
        moves = [each for each in moves if not each.version.done()]
        try:
            if len(moves) == 1:
                _tell(moves[0], await self._alone(moves[0].table_id, moves[0].body))
            elif moves:
                await self._together(moves)
        except Exception as error:
            for each in moves:
                _tell(each, error)
        finally:
            for each in moves:
                each.version.cancel()

    async def _alone(self, table_id: str, body: Json) -> int:
        view = await self._session.send("POST", f"/tables/{table_id}/moves", body, keyed=False)
        return int(self._seats.note(view)["version"])

    async def _together(self, moves: list[_Ready]) -> None:
        body = {"moves": [{"table": each.table_id, **each.body} for each in moves]}
        items = (await self._session.send("POST", "/me/moves", body, keyed=False)).get("items")
        if not isinstance(items, list) or len(items) != len(moves):
            raise BadAnswer("the server did not answer for each move")
        again = []
        for move, item in zip(moves, items, strict=True):
            if item["status"] == 200:
                _tell(move, item["version"])
            elif item["status"] in (429, 500, 503):
                again.append(move)  # Alone, it is tried for as long as any other call.
            else:
                problem = item["problem"]
                _tell(move, Problem(item["status"], problem["code"], problem["detail"]))
        await asyncio.gather(*(self._settle([move]) for move in again))


def _tell(move: _Ready, outcome: int | Exception) -> None:
    if move.version.done():
        return
    if isinstance(outcome, Exception):
        move.version.set_exception(outcome)
    else:
        move.version.set_result(outcome)
