"""Reading tables, from Redis or the archive, through a bounded cache that is checked by hash."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import contextmanager
from functools import partial
from weakref import WeakValueDictionary

from drey.domain.record.events import Event
from drey.domain.table.evolve import fold
from drey.domain.table.state import Table
from drey.store.errors import NoSuchTable, Unavailable
from drey.store.recent import Recent
from drey.store.redis import keys
from drey.store.redis.listener import Listener
from drey.store.tables.archive import Archive
from drey.store.tables.entries import Entry, StoredTable, chained_events, folded
from drey.store.tables.pages import Pages
from drey.store.tables.streams import Streams
from drey.store.tables.watch import Watch


class Tables:
    """Any method may raise `NoSuchTable`, `Damaged` or `Unavailable`."""

    def __init__(
        self, streams: Streams, listener: Listener, archive: Archive | None, capacity: int
    ) -> None:
        self._pages = Pages(streams, archive)
        self._listener = listener
        self._cache: Recent[str, StoredTable] = Recent(capacity)
        self._first_reads: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def cached(self, table_id: str) -> StoredTable | None:
        """What this process last saw, which may be behind the stream or even beside it."""
        return self._cache.get(table_id)

    def remember(self, stored: StoredTable) -> None:
        self._cache.put(stored.table.id, stored)

    async def load(self, table_id: str) -> StoredTable:
        """The table at its true tip, in one round trip that carries only the newer events."""
        if not keys.TABLE_ID.fullmatch(table_id):
            raise NoSuchTable
        if table_id in self._cache:
            return await self._catch_up(table_id)
        first_read = self._first_reads.setdefault(table_id, asyncio.Lock())
        if not first_read.locked():
            async with first_read:
                return await self._catch_up(table_id)
        async with first_read:  # Then all go at once, so that none waits out another's timeout.
            pass
        return await self._catch_up(table_id)

    async def _catch_up(self, table_id: str) -> StoredTable:
        stored = self.cached(table_id)
        known = stored.table if stored else None
        try:
            async for page in self._pages.read(table_id, known.version if known else 0, known):
                latest = self.cached(table_id)
                if latest is not None and page.entries[-1].head == latest.table.head:
                    stored = latest  # Another caller has folded the same news meanwhile.
                else:
                    stored = folded(table_id, stored if page.after else None, page.entries)
        except NoSuchTable:
            self._cache.pop(table_id, None)
            raise
        assert stored is not None
        self.remember(stored)
        return stored

    @contextmanager
    def watching(self, table_id: str) -> Iterator[Watch]:
        if not keys.TABLE_ID.fullmatch(table_id):
            raise NoSuchTable
        watch = Watch(partial(self.load, table_id))
        with self._listener.hearing(keys.table_channel(table_id), watch.nudge):
            yield watch

    async def wait(
        self, table_id: str, after: int, seconds: float, head: str | None = None
    ) -> StoredTable:
        """`Watch.wait`, for a caller that waits only once."""
        with self.watching(table_id) as watch:
            return await watch.wait(after, seconds, head)

    async def at(self, stored: StoredTable, version: int) -> Table:
        """The table as it was at a version from 1 to that of `stored`."""
        if version == stored.table.version:
            return stored.table
        start = next((past for past in stored.waypoints[::-1] if past.version <= version), None)
        after = start.version if start else 0
        return fold(await self.events(stored, after, version - after), start)

    async def head(self, stored: StoredTable, version: int) -> str:
        """The hash of an event, from 1 to the version of `stored`."""
        (event,) = await self.events(stored, version - 1, 1)
        return event.hash

    async def events(self, stored: StoredTable, after: int, limit: int) -> list[Event]:
        """Unfiltered events, up to the version of `stored` at most."""
        skipped = after - (stored.table.version - len(stored.recent))
        if skipped >= 0:
            return list(stored.recent[skipped : skipped + limit])
        # One more, for the hash that the first must follow from.
        earlier = min(after, 1)
        pages = self._checked(stored.table, after - earlier, after + limit)
        return [event async for _, events in pages for event in events][earlier:]

    async def history(self, stored: StoredTable) -> AsyncGenerator[bytes]:
        """Every line, with all its secrets. It is for the caller to see that the table is over."""
        async for entries, events in self._checked(stored.table, 0, stored.table.version):
            lines = b"".join([entry.line + b"\n" for entry in entries])
            del entries[:], events[:]  # A reader may stall for long, and hundreds may.
            yield lines

    async def is_archived(self, table_id: str) -> bool:
        return await self._pages.is_archived(table_id)

    async def _checked(
        self, table: Table, after: int, last: int
    ) -> AsyncIterator[tuple[list[Entry], list[Event]]]:
        last, head = min(last, table.version), None if after else ""
        async for page in self._pages.read(table.id, after, last=last):
            if page.after != after:
                break
            events = chained_events(table.id, table.terms.game, page.entries, after, head)
            after, head = events[-1].version, events[-1].hash
            if after == table.version and head != table.head:
                break
            yield page.entries, events
            if after == last:
                return
        await self.load(table.id)  # Names the damage, if that is the cause.
        raise Unavailable("Redis changed servers while the table was being read")
