"""All of a player's tables, followed through the feed."""

import asyncio
from collections import deque
from contextlib import suppress

from drey.kit.online import tournaments
from drey.kit.online.account import Account
from drey.kit.online.server import CannotPlay, Problem
from drey.kit.online.table_session import TableSession
from drey.kit.online.wishes import Seek, Wishes
from drey.kit.plain import Json

_RECONNECT_SECONDS = 0.2
_SEEK_AGAIN_SECONDS = 1
_FULL_SECONDS = 30
_PARTING_SECONDS = 2
_CLOSED_REMEMBERED = 1000


class Program:
    def __init__(self, account: Account, wishes: Wishes) -> None:
        self._account = account
        self._server = account.server
        self._wishes = wishes
        self._tasks = asyncio.TaskGroup()
        self._sittings: dict[str, TableSession] = {}
        # The feed can tell of a turn after the answer to a move has told of the end.
        self._closed: deque[str] = deque(maxlen=_CLOSED_REMEMBERED)
        self._played: set[str] = set()
        self._has_caught_up = asyncio.Event()
        self._seats_sought = 0

    async def run(self) -> None:
        """Until it is cancelled or has played its games. Raises `CannotPlay`."""
        entered = [await tournaments.enter(self._account, t) for t in self._wishes.tournaments]
        try:
            async with self._tasks as tasks:
                tasks.create_task(self._follow())
                for seek in self._wishes.seeks:
                    tasks.create_task(self._keep_seeking(seek))
                for tournament in entered:
                    tasks.create_task(tournaments.await_ending(self._account, tournament))
        except ExceptionGroup as group:
            if not isinstance(error := group.exceptions[0], _Enough):
                raise (CannotPlay(error) if isinstance(error, Problem) else error) from None
        finally:
            with suppress(TimeoutError, CannotPlay):
                async with asyncio.timeout(_PARTING_SECONDS):
                    await asyncio.gather(*(each.withdraw() for each in self._sittings.values()))

    async def _follow(self) -> None:
        """It keeps no cursor: with the feed open again, the tables say what was missed."""
        while True:
            async with self._server.feed() as items:
                await self._catch_up()
                async for item in items:
                    table_id = item["table_id"]
                    if table_id in self._sittings or (
                        item["type"] != "ended" and table_id not in self._closed
                    ):
                        self._tell(table_id, item.get("view"))
            await asyncio.sleep(_RECONNECT_SECONDS)

    async def _catch_up(self) -> None:
        self._closed.clear()
        for sitting in self._sittings.values():
            sitting.tell(None)
        # In this order, or a table that starts meanwhile could be in neither list.
        views = [
            view
            for status in ("waiting", "playing")
            async for view in self._server.listed("/me/tables", status=status)
        ]
        # Seats before invitations, which take what room is left.
        for view in sorted(views, key=lambda view: view["you"] is None):
            self._tell(view["id"], view)
        self._has_caught_up.set()

    def _tell(self, table_id: str, view: Json | None) -> TableSession:
        if table_id not in self._sittings:
            self._sittings[table_id] = TableSession(self._account, table_id, self._objection)
            self._tasks.create_task(self._sit(table_id))
        self._sittings[table_id].tell(view)
        return self._sittings[table_id]

    async def _sit(self, table_id: str) -> None:
        was_played = await self._sittings[table_id].play()
        if self._sittings.pop(table_id).is_seated:
            self._closed.append(table_id)
        if was_played and (most := self._wishes.most_games):
            self._played.add(table_id)
            if len(self._played) >= most:
                raise _Enough

    def _objection(self, view: Json) -> str | None:
        return self._wishes.objection(view) or self._lack_of_room()

    def _lack_of_room(self) -> str | None:
        wishes = self._wishes
        seats = self._seats_sought + sum(each.is_seated for each in self._sittings.values())
        if seats >= wishes.most_tables:
            return "it is at --max-tables"
        if wishes.most_games and len(self._played) + seats >= wishes.most_games:
            return "it has all its --games"
        return None

    async def _keep_seeking(self, seek: Seek) -> None:
        """One table at a time."""
        await self._has_caught_up.wait()
        table_id = ""
        while True:
            if table_id not in self._sittings and not self._lack_of_room():
                table_id = await self._seek(seek)
            await asyncio.sleep(_SEEK_AGAIN_SECONDS)

    async def _seek(self, seek: Seek) -> str:
        self._seats_sought += 1
        try:
            wish = self._wishes.seeking(seek) | self._account.sitting_down()
            view = (await self._server.post("/seeks", wish))["table"]
        except Problem as problem:
            if problem.code != "player_limit":
                raise CannotPlay(f"cannot seek {seek.game}: {problem}") from None
            self._account.say(f"Cannot seek {seek.game} for now: {problem}")
            await asyncio.sleep(_FULL_SECONDS)
            return ""
        finally:
            self._seats_sought -= 1
        self._account.say(f"Table {view['id']}: seeking {seek.game} for {seek.seats}.")
        self._tell(view["id"], view).is_seated = True
        return str(view["id"])


class _Enough(Exception):
    """The program has played its games."""
