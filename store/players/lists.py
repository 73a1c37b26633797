"""A player's tables, newest first. A page costs one range, however many tables there are."""

import asyncio
from collections.abc import Callable
from typing import Literal, get_args

from drey.domain.players.handles import handle_key
from drey.domain.table.state import Table
from drey.domain.terms import Status
from drey.store.projections.lobby import TablePage
from drey.store.redis import keys
from drey.store.redis.link import Link
from drey.store.redis.paging import id_at, newest, place_of
from drey.store.tables.table_log import Tables

ListName = Status | Literal["all", "open", "invitations", "public"]
_NAMES: tuple[ListName, ...] = (*get_args(Status), "all", "open", "invitations", "public")


def memberships(table: Table, handle: str) -> tuple[list[str], list[str]]:
    """The members that a player's lists should hold for this table, and those they should not."""
    names = _lists_with(table, handle)
    place = place_of(table.created_at, table.id)
    return (
        [f"{name}:{place}" for name in names],
        [f"{name}:{place}" for name in _NAMES if name not in names],
    )


def _lists_with(table: Table, handle: str) -> list[ListName]:
    if table.holder_of(handle) is None:
        return ["all", table.status, "invitations"] if handle in table.invited else []
    names: list[ListName] = ["all", table.status]
    if not table.is_over:
        names.append("open")
    if table.is_public:
        names.append("public")
    return names


class Lists:
    def __init__(self, link: Link, tables: Tables) -> None:
        self._link = link
        self._tables = tables

    async def page(
        self,
        handle: str,
        name: ListName,
        cursor: str | None,
        limit: int,
        wanted: Callable[[Table], bool] = lambda table: True,
    ) -> TablePage:
        """It reads on until the page is full, so `wanted` is for lists of bounded length."""
        key, tables = keys.lists(handle_key(handle)), list[Table]()
        while True:
            found = await newest(self._link, key, f"{name}:", cursor, limit + 1)
            loaded = await asyncio.gather(*map(self._table_at, found[:limit]))
            for cursor, table in zip(found, loaded, strict=False):
                # The list trails its tables by a moment, so each is asked whether it belongs.
                if table is not None and name in _lists_with(table, handle) and wanted(table):
                    tables.append(table)
                if len(tables) == limit:
                    return TablePage(tables, None if cursor == found[-1] else cursor)
            if len(found) <= limit:
                return TablePage(tables, None)

    async def latest(self, handle: str, name: ListName, most: int) -> list[str]:
        """The ids alone, so no table is read."""
        places = await newest(self._link, keys.lists(handle_key(handle)), f"{name}:", None, most)
        return [id_at(place) for place in places]

    async def length(self, handle: str, name: ListName) -> int:
        span = f"({name}:", f"({name}:~"
        return int(await self._link.call("ZLEXCOUNT", keys.lists(handle_key(handle)), *span))

    async def have_met(self, handle: str, other: str) -> bool:
        """Whether both have played at one table, other than by a seek or in a tournament."""
        return bool(await self._link.call("SISMEMBER", keys.met(handle_key(handle)), other))

    async def _table_at(self, place: str) -> Table | None:
        stored = await self._tables.readable(id_at(place))
        return None if stored is None else stored.table
