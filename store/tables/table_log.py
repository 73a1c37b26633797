"""The event log of tables, with what only they have: the archive, watchers and past versions.

A cached table keeps its state at every 128th event, and a past view folds from the nearest.
"""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice

from msgspec.structs import replace
from redis.exceptions import ResponseError

from drey.domain.record.codec import Undecodable, ended_at
from drey.domain.record.events import Event
from drey.domain.table.epilogue import with_claims
from drey.domain.table.evolve import fold
from drey.domain.table.state import Table
from drey.domain.terms import Millis
from drey.store.counters.metrics import Metrics
from drey.store.errors import Damaged, NoSuchTable, TooNew, Unavailable
from drey.store.log.entries import EMPTY, Entry
from drey.store.log.event_log import EventLog
from drey.store.log.streams import PAGE_BYTES, Page
from drey.store.redis import keys
from drey.store.redis.link import Link, Script
from drey.store.redis.listener import Listener
from drey.store.settings import StoreSettings
from drey.store.tables.archive_folders import ArchiveFolders
from drey.store.tables.codec import TableCodec, checked_events
from drey.store.tables.epilogues import Epilogues
from drey.store.tables.stored_table import StoredTable
from drey.store.tables.watch import Watch

_DROP = Script("drop_archived_table")


class Tables(EventLog[StoredTable]):
    """Any method may also raise `NoSuchTable`."""

    codec: TableCodec

    def __init__(
        self,
        link: Link,
        listener: Listener,
        archive: ArchiveFolders,
        metrics: Metrics,
        settings: StoreSettings,
    ) -> None:
        super().__init__(link, TableCodec(settings.bot_delay), metrics, settings.cached_tables)
        self._link = link
        self._listener = listener
        self._archive = archive
        self.epilogues = Epilogues(link, listener, archive, metrics)

    async def find_with_claims(self, table_id: str) -> StoredTable | None:
        """With the claims made since its end, which a damaged epilogue cannot give."""
        stored = await self.find(table_id)
        if stored is not None and stored.table.is_over and stored.table.has_guests:
            with suppress(Damaged, TooNew):
                epilogue = await self.epilogues.state(table_id)
                if (table := with_claims(stored.table, epilogue)) is not stored.table:
                    return replace(stored, table=table)
        return stored

    async def load(self, table_id: str) -> StoredTable:
        if (stored := await self.find_with_claims(table_id)) is None:
            raise NoSuchTable
        return stored

    async def readable(self, table_id: str) -> StoredTable | None:
        """For work on many tables, which passes over one that is gone or cannot be read."""
        try:
            return await self.find_with_claims(table_id)
        except (Damaged, TooNew):
            return None

    async def until_made(self, table_id: str) -> StoredTable:
        nudged = asyncio.Event()
        with self._listener.hearing(keys.table_channel(table_id), lambda _: nudged.set()):
            while (stored := await self.find(table_id)) is None:
                await nudged.wait()
                nudged.clear()
        return stored

    @contextmanager
    def watching(self, table_id: str) -> Iterator[Watch]:
        if not keys.STREAM_ID.fullmatch(table_id):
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

    async def all_ids(self) -> list[str]:
        # In this order, since a table is in the archive before it leaves Redis.
        in_redis = await super().all_ids()
        archived = await asyncio.to_thread((await self._archive.all()).ids)
        return sorted({*in_redis, *archived})

    async def is_archived(self, table_id: str) -> bool:
        return await self._archive.holding(table_id) is not None

    async def ended_at(self, table_id: str) -> Millis | None:
        """From its last entry in Redis alone."""
        try:
            found = await self._link.call("XREVRANGE", keys.stream(table_id), "+", "-", "COUNT", 1)
            if not found:
                raise NoSuchTable
            return ended_at(Entry.from_fields(found[0][1]).line)
        except (ResponseError, Undecodable) as error:
            raise Damaged(table_id, "its last event cannot be read") from error

    async def rederive(self, table: Table) -> bool:
        """Writes a table's due entries, lobby entries and news afresh. False if it has moved on."""
        effects = self.codec.table_effects(None, table, is_retold=True)
        if await self.streams.append(table.id, (table.version, table.head), (), effects):
            return True
        is_archived = table.is_over and await self.is_archived(table.id)
        return is_archived and await self.streams.append(table.id, EMPTY, (), effects)

    async def drop(self, table_id: str) -> None:
        """Takes an archived table's stream out of Redis. Lists and the lobby keep it."""
        touched = [keys.stream(table_id), keys.ended(keys.shard_of(table_id))]
        await self._link.run(_DROP, touched, table_id)

    async def remove_due_entries(self, table_id: str) -> None:
        """For a table that is gone."""
        shard, call = keys.shard_of(table_id), self._link.call
        due = (call("ZREM", keys.agenda(name, shard), table_id) for name in keys.TABLE_AGENDAS)
        await asyncio.gather(*due, call("HDEL", keys.callers("idle", shard), table_id))

    async def _archived_pages(
        self, id: str, after: int, known: StoredTable | None, last: int | None
    ) -> AsyncIterator[Page]:
        if (archive := await self._archive.holding(id)) is None:
            raise NoSuchTable
        if known and known.table.is_over:
            return
        after = 0 if known else after
        entries = islice(archive.entries(id), after, last)
        found = await asyncio.to_thread(_pageful, entries)
        while found:
            page, after = Page(after, found, is_last=False), after + len(found)
            yield page
            async with self._later_pages:
                found = await asyncio.to_thread(_pageful, entries)

    async def _archived_entries(self, id: str) -> list[Entry] | None:
        archive = await self._archive.holding(id)
        return await asyncio.to_thread(archive.read, id) if archive else None

    async def _checked(
        self, table: Table, after: int, last: int
    ) -> AsyncIterator[tuple[list[Entry], list[Event]]]:
        last, head = min(last, table.version), None if after else ""
        async for page in self._pages(table.id, after, last=last):
            if page.after != after:
                break
            events = checked_events(table.id, table.terms.game, page.entries, (after, head))
            after, head = events[-1].version, events[-1].hash
            if after == table.version and head != table.head:
                break
            yield page.entries, events
            if after == last:
                return
        await self.load(table.id)  # Names the damage, if that is the cause.
        raise Unavailable("Redis changed servers while the table was being read")


def _pageful(entries: Iterator[Entry]) -> list[Entry]:
    page, room = [], PAGE_BYTES
    while room > 0 and (entry := next(entries, None)):
        page.append(entry)
        room -= len(entry.line)
    return page
