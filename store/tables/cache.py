"""Reading tables, from Redis or the archive, through a bounded cache that is checked by hash."""

import asyncio
from collections import OrderedDict
from collections.abc import Sequence
from contextlib import nullcontext
from weakref import WeakValueDictionary

from drey.domain.record.events import Event
from drey.domain.table.evolve import fold
from drey.domain.table.state import Table
from drey.store.errors import NoSuchTable, Unavailable
from drey.store.redis import keys
from drey.store.redis.listener import Listener
from drey.store.tables.archive import Archive
from drey.store.tables.entries import Entry, StoredTable, chained_events, folded
from drey.store.tables.streams import Streams

_LONG_READ = 500
_LONG_READS_AT_ONCE = 2


class Tables:
    """Any method may raise `NoSuchTable`, `Damaged` or `Unavailable`."""

    def __init__(
        self, streams: Streams, listener: Listener, archive: Archive | None, capacity: int
    ) -> None:
        self._streams = streams
        self._listener = listener
        self._archive = archive
        self._capacity = capacity
        self._cache: OrderedDict[str, StoredTable] = OrderedDict()
        # Many reads of a long stream at once would fill memory, and hold up every other table.
        self._first_reads: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._long_reads = asyncio.Semaphore(_LONG_READS_AT_ONCE)

    def cached(self, table_id: str) -> StoredTable | None:
        """What this process last saw, which may be behind the stream or even beside it."""
        return self._cache.get(table_id)

    def remember(self, stored: StoredTable) -> None:
        self._cache[stored.table.id] = stored
        self._cache.move_to_end(stored.table.id)
        if len(self._cache) > self._capacity:
            self._cache.popitem(last=False)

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
        known = self.cached(table_id)
        found = await self._streams.read(table_id, known.table if known else None)
        after, entries = found or (0, await self._archived(table_id))
        latest = self.cached(table_id)
        if known is not None and not entries:
            stored = known
        elif latest is not None and _ends_with(entries, latest.table):
            stored = latest  # It is archived, or another caller has folded the same news meanwhile.
        else:
            stored = folded(table_id, known if after else None, entries)
        self.remember(stored)
        return stored

    async def wait(
        self, table_id: str, after: int, seconds: float, head: str | None = None
    ) -> StoredTable:
        """The table as soon as it is past version `after` or over, or else after `seconds`.

        It also comes at once if it has lost event `after`, as it may in a failover. `head` is that
        event's hash, if the caller knows it.
        """
        if not keys.TABLE_ID.fullmatch(table_id):
            raise NoSuchTable
        loop = asyncio.get_running_loop()
        deadline = loop.time() + seconds
        nudged = asyncio.Event()
        with self._listener.hearing(keys.table_channel(table_id), lambda _: nudged.set()):
            while True:
                nudged.clear()
                stored = await self.load(table_id)
                table = stored.table
                if table.version > after or table.is_over or loop.time() >= deadline:
                    return stored
                if head not in (None, table.head):
                    return stored
                if table.version == after:
                    head = table.head
                try:
                    async with asyncio.timeout_at(deadline):
                        await nudged.wait()
                except TimeoutError:
                    return await self.load(table_id)

    async def at(self, stored: StoredTable, version: int) -> Table:
        """The table as it was at a version from 1 to that of `stored`."""
        if version == stored.table.version:
            return stored.table
        return fold(await self.events(stored, 0, version))

    async def head(self, stored: StoredTable, version: int) -> str:
        """The hash of an event, from 1 to the version of `stored`."""
        (event,) = await self.events(stored, version - 1, 1)
        return event.hash

    async def events(self, stored: StoredTable, after: int, limit: int) -> list[Event]:
        """Unfiltered events, up to the version of `stored` at most."""
        skipped = after - (stored.table.version - len(stored.recent))
        if skipped >= 0:
            return list(stored.recent[skipped : skipped + limit])
        table_id, game = stored.table.id, stored.table.terms.game
        if not after:
            return chained_events(table_id, game, await self.entries(stored, 0, limit), 0, "")
        # One more, for the hash that the first must follow from.
        entries = await self.entries(stored, after - 1, limit + 1)
        return chained_events(table_id, game, entries, after - 1, None)[1:]

    async def history(self, stored: StoredTable) -> bytes:
        """Every line, with all its secrets. It is for the caller to see that the table is over."""
        entries = await self.entries(stored, 0, stored.table.version)
        chained_events(stored.table.id, stored.table.terms.game, entries, 0, "")
        return b"".join(entry.line + b"\n" for entry in entries)

    async def entries(self, stored: StoredTable, after: int, limit: int) -> list[Entry]:
        table = stored.table
        last = min(after + limit, table.version)
        if last <= after:
            return []
        async with self._long_reads if last - after > _LONG_READ else nullcontext():
            entries = await self._streams.between(table.id, after + 1, last)
            if not entries and table.is_over and await self.is_archived(table.id):
                entries = (await self._archived(table.id))[after:last]
        if len(entries) < last - after or (
            last == table.version and not _ends_with(entries, table)
        ):
            await self.load(table.id)  # Names the damage, if that is the cause.
            raise Unavailable("Redis changed servers while the table was being read")
        return entries

    async def is_archived(self, table_id: str) -> bool:
        archive = self._archive
        return archive is not None and await asyncio.to_thread(
            archive.history_path(table_id).exists
        )

    async def _archived(self, table_id: str) -> list[Entry]:
        archive = self._archive
        entries = await asyncio.to_thread(archive.read, table_id) if archive else None
        if not entries:
            self._cache.pop(table_id, None)
            raise NoSuchTable
        return entries


def _ends_with(entries: Sequence[Entry], table: Table) -> bool:
    return entries[-1].line.endswith(b'"%s"}' % table.head.encode())
