"""Sends moves. A player's that are ready together, or while others are under way, share a call."""

import asyncio
from collections import defaultdict
from collections.abc import Coroutine
from typing import Any, NamedTuple

from drey.kit.client.seats import Seats
from drey.kit.client.session import Session
from drey.kit.plain import Json
from drey.transport.errors import BadAnswer, Closed, Problem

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
            self._sender = self._spawn(self._send_all(), self._ready)
        return await version

    def _spawn(self, work: Coroutine[Any, Any, None], moves: list[_Ready]) -> asyncio.Task[None]:
        def give_up() -> None:
            for each in moves:
                _tell(each, Closed())

        return self._seats.spawn("send moves", work, on_cancel=give_up)

    async def _send_all(self) -> None:
        while some := self._ready[:MOST_IN_A_CALL]:
            del self._ready[:MOST_IN_A_CALL]
            call = self._spawn(self._settle(some), some)
            if len(self._ready) < MOST_IN_A_CALL:
                await asyncio.wait([call], timeout=_HELD_SECONDS)

    async def _settle(self, moves: list[_Ready]) -> None:
        moves = [each for each in moves if not each.version.done()]
        try:
            if len(moves) > 1:
                await self._together(moves)
        except Exception as error:
            # A body that is refused whole may have only one faulty move.
            if not (isinstance(error, Problem) and error.status in (400, 413)):
                for each in moves:
                    _tell(each, error)
        by_table: dict[str, list[_Ready]] = defaultdict(list)
        for each in moves:
            if not each.version.done():
                by_table[each.table_id].append(each)
        await asyncio.gather(*map(self._in_turn, by_table.values()))

    async def _in_turn(self, moves: list[_Ready]) -> None:
        for each in moves:
            try:
                _tell(each, await self._alone(each.table_id, each.body))
            except Exception as error:
                _tell(each, error)

    async def _alone(self, table_id: str, body: Json) -> int:
        view = await self._session.send("POST", f"/tables/{table_id}/moves", body, keyed=False)
        return int(self._seats.note(view)["version"])

    async def _together(self, moves: list[_Ready]) -> None:
        """Leaves open those whose trouble may pass, to be tried alone like any other call."""
        bodies = [{"table": each.table_id, **each.body} for each in moves]
        items = (await self._session.send_moves(bodies)).get("items")
        if not isinstance(items, list) or len(items) != len(moves):
            raise BadAnswer("the server did not answer for each move")
        for move, item in zip(moves, items, strict=True):
            if item["status"] == 200:
                _tell(move, item["version"])
            elif item["status"] not in (429, 500, 503):
                problem = item["problem"]
                _tell(move, Problem(item["status"], problem["code"], problem["detail"]))


def _tell(move: _Ready, outcome: int | Exception) -> None:
    if move.version.done():
        return
    if isinstance(outcome, Exception):
        move.version.set_exception(outcome)
    else:
        move.version.set_result(outcome)
