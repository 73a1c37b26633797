"""Gets the events after a table's last note into a feed, for a reader who asks for events.

A chat line or a rival's move writes nothing to a feed, so that nobody else pays for it. The reader
watches the tables, and asks for a note through the outbox, which keeps it in order with the rest.
"""

import asyncio
from collections.abc import Callable, Collection
from contextlib import ExitStack, closing, suppress

from drey.domain.players.handles import handle_key
from drey.store.log.outboxes import OutboxEntry, Outboxes
from drey.store.redis import keys
from drey.store.redis.link import Link
from drey.store.redis.listener import Listener
from drey.store.redis.paging import id_at, newest
from drey.store.tables.milestones import Reason
from drey.store.tables.table_log import Tables

_ALL = -1
_FOLLOWER_SECONDS = 2.0
"""For how long a page waits for the notes that it has asked for."""


class LatestEvents:
    def __init__(self, link: Link, listener: Listener, tables: Tables, outboxes: Outboxes) -> None:
        self._link = link
        self._listener = listener
        self._tables = tables
        self._outboxes = outboxes

    async def catch_up(self, handle: str) -> bool:
        """Returns once the feed has all events so far, and says whether it lacked any."""
        behind = await self.ask_for(handle, await self.open_tables(handle))
        if not (wanted := {id: version for id, version in behind.items() if version}):
            return False
        written, channel = asyncio.Event(), keys.feed_channel(handle_key(handle))
        with self._listener.hearing(channel, lambda _: written.set()), suppress(TimeoutError):
            async with asyncio.timeout(_FOLLOWER_SECONDS):
                while await self._lacking(handle, wanted):
                    await written.wait()
                    written.clear()
        return True

    def watching(self, handle: str, nudge: Callable[[], None]) -> "closing[TablesWatch]":
        return closing(TablesWatch(self, self._listener, handle, nudge))

    async def open_tables(self, handle: str) -> list[str]:
        places = await newest(self._link, keys.lists(handle_key(handle)), "open:", None, _ALL)
        return [*map(id_at, places)]

    async def ask_for(self, handle: str, table_ids: Collection[str]) -> dict[str, int]:
        """Gives the tables that are still open to the player, with the version asked for or 0."""
        loaded = await asyncio.gather(*map(self._tables.readable, table_ids))
        tables = [each.table for each in loaded if each]
        own = {it.id: it for it in tables if not it.is_over and it.holder_of(handle) is not None}
        lacking = await self._lacking(handle, {id: table.version for id, table in own.items()})
        entries = (
            OutboxEntry(id, Reason.ASKED, own[id].version, own[id].head, asked_by=handle)
            for id in lacking
        )
        await asyncio.gather(*map(self._outboxes.add, entries))
        return dict.fromkeys(own, 0) | lacking

    async def _lacking(self, handle: str, versions: dict[str, int]) -> dict[str, int]:
        """Those of these tables' versions that are past the feed's notes."""
        if not versions:
            return {}
        key = keys.feed_positions(handle_key(handle))
        positions = await self._link.call("HMGET", key, *versions)
        return {
            id: version
            for (id, version), position in zip(versions.items(), positions, strict=True)
            if position and version > _last_noted(position)
        }


class TablesWatch:
    """One reader's. It calls `nudge` whenever `ask` has something to do."""

    def __init__(
        self, latest: LatestEvents, listener: Listener, handle: str, nudge: Callable[[], None]
    ) -> None:
        self._latest = latest
        self._listener = listener
        self._handle = handle
        self._nudge = nudge
        self._watched: dict[str, ExitStack] = {}
        self._changed: set[str] = set()
        self._is_listed = False

    def hear_of(self, table_id: str | None) -> None:
        """A table that the feed has named, or None if some may have been missed."""
        if table_id is None:
            self._is_listed = False
        elif table_id not in self._watched:
            self._change(table_id)

    async def ask(self) -> None:
        if not self._is_listed:
            self._is_listed = True
            self._changed.update(await self._latest.open_tables(self._handle))
        changed, self._changed = self._changed, set()
        for id in changed - self._watched.keys():
            self._watch(id)
        if changed:
            for id in changed - (await self._latest.ask_for(self._handle, changed)).keys():
                self._watched.pop(id).close()

    def close(self) -> None:
        for watching in self._watched.values():
            watching.close()

    def _watch(self, id: str) -> None:
        hearing = self._listener.hearing(keys.table_channel(id), lambda _: self._change(id))
        self._watched[id] = ExitStack()
        self._watched[id].enter_context(hearing)

    def _change(self, id: str) -> None:
        self._changed.add(id)
        self._nudge()


def _last_noted(position: bytes) -> int:
    """`write_feed.lua` has the form."""
    version, _, *rest = position.split()
    return int(rest[0] if rest else version)
