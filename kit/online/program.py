"""All of a player's tables, followed through the feed."""

import asyncio
from collections import deque
from contextlib import aclosing, suppress

from drey.domain.terms import Status
from drey.kit.online import tournaments
from drey.kit.online.account import Account
from drey.kit.online.table_session import TableSession
from drey.kit.online.thinker import CannotPlay
from drey.kit.online.wishes import Seek, Wishes
from drey.kit.plain import Json
from drey.transport.errors import ClientError, Problem

_SEEK_AGAIN_SECONDS = 1
_FULL_SECONDS = 30
_PARTING_SECONDS = 2
_CLOSED_REMEMBERED = 1000
_NOT_OVER: tuple[Status, ...] = ("waiting", "playing")


class Program:
    def __init__(self, account: Account, wishes: Wishes) -> None:
        self._account = account
        self._client = account.client
        self._wishes = wishes
        self._tasks = asyncio.TaskGroup()
        self._sessions: dict[str, TableSession] = {}
        # The feed can tell of a turn after the answer to a move has told of the end.
        self._closed: deque[str] = deque(maxlen=_CLOSED_REMEMBERED)
        self._played: set[str] = set()
        self._has_caught_up = asyncio.Event()
        self._seats_sought = 0
        self._entries: set[str] = set()
        """The tournaments that are not over, for each of which a place is kept."""

    async def run(self) -> None:
        """Until it is cancelled or has played its games. Raises `CannotPlay` or `ClientError`."""
        entered = [await tournaments.enter(self._account, t) for t in self._wishes.tournaments]
        self._entries = {each["id"] for each in entered if each["status"] != "finished"}
        try:
            async with self._tasks as tasks:
                tasks.create_task(self._follow())
                for seek in self._wishes.seeks:
                    tasks.create_task(self._keep_seeking(seek))
                for tournament in entered:
                    tasks.create_task(self._await_ending(tournament))
        except ExceptionGroup as group:
            if not isinstance(error := group.exceptions[0], _Enough):
                raise error from None
        finally:
            with suppress(TimeoutError, ClientError):
                async with asyncio.timeout(_PARTING_SECONDS):
                    await asyncio.gather(*(each.withdraw() for each in self._sessions.values()))

    async def _follow(self) -> None:
        async with aclosing(self._client.feed("now", on_connect=self._catch_up)) as items:
            async for item in items:
                table_id = item["table_id"]
                if table_id in self._sessions or (
                    item["type"] != "ended" and table_id not in self._closed
                ):
                    self._tell(table_id, item.get("view"))

    async def _await_ending(self, tournament: Json) -> None:
        await tournaments.await_ending(self._account, tournament)
        self._entries.discard(tournament["id"])

    async def _catch_up(self) -> None:
        """An outage may have ended in a failover, so every table is looked at again."""
        for session in self._sessions.values():
            session.tell(None)
        # In this order, or a table that starts meanwhile could be in neither list.
        views = [
            view for status in _NOT_OVER async for view in self._client.my_tables(status=status)
        ]
        # Seats before invitations, which take what room is left.
        for view in sorted(views, key=lambda view: view["you"] is None):
            self._tell(view["id"], view)
        self._has_caught_up.set()

    def _tell(self, table_id: str, view: Json | None) -> TableSession:
        if table_id not in self._sessions:
            self._sessions[table_id] = TableSession(self._account, table_id, self._objection)
            self._tasks.create_task(self._sit(table_id))
        self._sessions[table_id].tell(view)
        return self._sessions[table_id]

    async def _sit(self, table_id: str) -> None:
        was_played = await self._sessions[table_id].play()
        if self._sessions.pop(table_id).is_seated:
            self._closed.append(table_id)
        if was_played and (most := self._wishes.most_games):
            self._played.add(table_id)
            if len(self._played) >= most:
                raise _Enough

    def _objection(self, view: Json) -> str | None:
        return self._wishes.objection(view) or self._lack_of_room()

    def _lack_of_room(self) -> str | None:
        wishes = self._wishes
        seated = [each.tournament for each in self._sessions.values() if each.is_seated]
        seats = self._seats_sought + len(seated) + len(self._entries.difference(seated))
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
            if table_id not in self._sessions and not self._lack_of_room():
                table_id = await self._seek(seek)
            await asyncio.sleep(_SEEK_AGAIN_SECONDS)

    async def _seek(self, seek: Seek) -> str:
        self._seats_sought += 1
        try:
            rated, bots_after = bool(self._wishes.rated), self._wishes.bots_after
            view = await self._client.seek(*seek, rated=rated, bots_after=bots_after)
        except Problem as problem:
            if problem.status in (401, 403):
                raise
            if problem.code not in ("player_limit", "no_such_table"):
                raise CannotPlay(f"cannot seek {seek.game}: {problem}") from None
            self._account.say(f"Cannot seek {seek.game} for now: {problem}")
            await asyncio.sleep(_FULL_SECONDS)
            return ""
        finally:
            self._seats_sought -= 1
        self._account.say(f"Table {view['id']}: seeking {seek.game} for {seek.seats}.")
        if view["id"] not in self._closed:
            self._tell(view["id"], view).is_seated = True
        return str(view["id"])


class _Enough(Exception):
    """The program has played its games."""
