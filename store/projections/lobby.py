"""Listed tables, newest first. A page costs one range a shard, however many tables there are."""

import asyncio
import heapq
import re

from msgspec import Struct

from drey.domain.table.state import Table
from drey.domain.terms import Status
from drey.store.errors import BadCursor, Damaged, NoSuchTable, TooNew
from drey.store.redis import keys
from drey.store.redis.link import Link
from drey.store.tables.cache import Tables
from drey.store.tables.due import lobby_prefix

CURSOR_PATTERN = r"^[0-9]{13}\.[A-Za-z0-9_-]{1,64}$"


class LobbyPage(Struct, frozen=True):
    tables: list[Table]
    next: str | None


class Lobby:
    def __init__(self, link: Link, tables: Tables) -> None:
        self._link = link
        self._tables = tables

    async def page(
        self,
        *,
        game: str | None = None,
        status: Status | None = None,
        cursor: str | None = None,
        limit: int = 20,
    ) -> LobbyPage:
        """A page can be short and still have a `next`, if a table changed or is unreadable."""
        if cursor is not None and not re.fullmatch(CURSOR_PATTERN, cursor):
            raise BadCursor
        prefix = lobby_prefix(game, status)
        span = (f"({prefix}{cursor or '~'}", f"({prefix}", "BYLEX", "REV", "LIMIT", 0, limit + 1)
        shards = await asyncio.gather(
            *(self._link.call("ZRANGE", keys.lobby(shard), *span) for shard in range(keys.SHARDS))
        )
        members = heapq.nlargest(limit + 1, (member for shard in shards for member in shard))
        places = [member.decode().removeprefix(prefix) for member in members]
        found = await asyncio.gather(*(self._table_at(place) for place in places[:limit]))
        tables = [table for table in found if table and status in (None, table.status)]
        return LobbyPage(tables, places[limit - 1] if len(places) > limit else None)

    async def _table_at(self, place: str) -> Table | None:
        try:
            return (await self._tables.load(place.partition(".")[2])).table
        except (NoSuchTable, Damaged, TooNew):
            return None
