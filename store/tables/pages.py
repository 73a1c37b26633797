"""A table's entries from Redis or the archive, so little at a time that nobody else waits."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from itertools import islice

from drey.domain.table.state import Table
from drey.store.errors import NoSuchTable
from drey.store.tables.archive import Archive
from drey.store.tables.entries import Entry
from drey.store.tables.streams import PAGE_BYTES, Page, Streams


class Pages:
    def __init__(self, streams: Streams, archive: Archive | None) -> None:
        self._streams = streams
        self._archive = archive
        # Every page after a reader's first takes its turn here, however many read long tables.
        self._lane = asyncio.Lock()

    async def read(
        self, table_id: str, after: int, known: Table | None = None, last: int | None = None
    ) -> AsyncIterator[Page]:
        """Up to version `last`, or else to the tip. `known` is the table at `after`.

        It begins again from the first entry if the table has lost what was known or read so far.
        """
        head = known.head if known else ""
        page = await self._streams.read(table_id, after, head, last)
        while page is not None:
            if page.entries:
                after, head = page.after + len(page.entries), page.entries[-1].head
                yield page
            if page.is_last:
                return
            async with self._lane:
                page = await self._streams.read(table_id, after, head, last)
        if self._archive is None or not await self.is_archived(table_id):
            raise NoSuchTable
        if known and known.is_over:
            return
        after = 0 if known else after
        entries = islice(self._archive.entries(table_id), after, last)
        found = await asyncio.to_thread(_pageful, entries)
        while found:
            page, after = Page(after, found, is_last=False), after + len(found)
            yield page
            async with self._lane:
                found = await asyncio.to_thread(_pageful, entries)

    async def is_archived(self, table_id: str) -> bool:
        return self._archive is not None and await asyncio.to_thread(self._archive.has, table_id)


def _pageful(entries: Iterator[Entry]) -> list[Entry]:
    page, room = [], PAGE_BYTES
    while room > 0 and (entry := next(entries, None)):
        page.append(entry)
        room -= len(entry.line)
    return page
