"""Listed tables, newest first. A page costs one range a shard, however many tables there are."""

import asyncio
import heapq
from contextlib import suppress
from itertools import chain

from msgspec import Struct

from drey.domain.table.state import Table
from drey.domain.terms import Millis, Status
from drey.store.errors import Damaged, NoSuchTable, TooNew, Unavailable
from drey.store.redis import keys
from drey.store.redis.link import Link, Script
from drey.store.redis.paging import id_at, newest
from drey.store.tables.due import lobby_changes, lobby_prefix
from drey.store.tables.table_log import Tables
from drey.store.uptime import Uptime

DESERTED_AFTER: Millis = 30 * 60_000

_UNLIST = Script("remove_from_lobby")
_CLEARINGS = 5
"""How often one call clears its page of deserted tables and reads it again."""


class TablePage(Struct, frozen=True):
    tables: list[Table]
    next: str | None


class Lobby:
    def __init__(self, link: Link, tables: Tables, uptime: Uptime) -> None:
        self._link = link
        self._tables = tables
        self._uptime = uptime

    async def page(
        self,
        *,
        game: str | None = None,
        status: Status | None = None,
        cursor: str | None = None,
        limit: int = 20,
    ) -> TablePage:
        """A page can be short and still have a `next`, if a table changed or is unreadable."""
        for _ in range(_CLEARINGS):
            places = await self._places(lobby_prefix(game, status), cursor, limit + 1)
            found = filter(None, await asyncio.gather(*map(self._table_at, places[:limit])))
            tables = {table.id: table for table in found if status in (None, table.status)}
            gone = [tables.pop(table.id) for table in [*tables.values()] if self._is_gone(table)]
            if not gone:
                break
            await asyncio.gather(*map(self._unlist, gone))
        return TablePage([*tables.values()], places[limit - 1] if len(places) > limit else None)

    async def _places(self, prefix: str, cursor: str | None, most: int) -> list[str]:
        shards = map(keys.lobby, range(keys.SHARDS))
        found = await asyncio.gather(*(newest(self._link, k, prefix, cursor, most) for k in shards))
        return heapq.nlargest(most, chain.from_iterable(found))

    def _is_gone(self, table: Table) -> bool:
        """Whether it waits in vain, or only for those who sat at the table before."""
        if table.status != "waiting":
            return False
        return (
            (table.host_has_left and not table.seats_of("human"))
            or (not table.free_seats and any(occupant.is_kept for occupant in table.seats))
            or self._uptime.served_since(table.last_at) >= DESERTED_AFTER
        )

    async def _unlist(self, table: Table) -> None:
        """Done by whoever first meets the table, as nothing happens at a deserted one."""
        touched = [keys.stream(table.id), keys.lobby(keys.shard_of(table.id))]
        with suppress(Unavailable):
            await self._link.run(_UNLIST, touched, table.version, *lobby_changes(table)[0])

    async def _table_at(self, place: str) -> Table | None:
        try:
            return (await self._tables.load(id_at(place))).table
        except (NoSuchTable, Damaged, TooNew):
            return None
