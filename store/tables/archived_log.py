"""Streams that never end, and still leave Redis: those of epilogues and learners.

The archive holds a stream's first entries, and Redis those that came since. While there are none,
the stream's key is a short string that names its tip, so an append is still checked in one step.
"""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import suppress

from drey.store import clock
from drey.store.counters.metrics import Metrics
from drey.store.errors import Damaged, NoSuchStream
from drey.store.log.entries import Entry, Tip
from drey.store.log.event_log import Whole
from drey.store.log.fact_log import FactCodec, FactLog, FactT, Folded, StateT
from drey.store.log.streams import PAGE_BYTES, Page, Streams
from drey.store.redis import keys
from drey.store.redis.link import Link, Script
from drey.store.tables.archive_folders import ArchiveFolders

_TRIM = Script("trim_archived_stream")
_LAST_ID = re.compile(rb"(\d{1,9})-(\w+)")
_PAGE_ENTRIES = 64


def due_for_the_archive(kind: str, id: str) -> tuple[str, ...]:
    """A write for each append's effects."""
    return "ZADD", keys.ended(keys.shard_of(id)), "NX", str(clock.now()), f"{kind}:{id}"


def _marker(tip: Tip) -> bytes:
    return f"{tip[0]}-{tip[1]}".encode()


class ArchivedStreams(Streams):
    starts_in_redis = False

    def __init__(self, link: Link, kind: str, folders: ArchiveFolders) -> None:
        super().__init__(link, kind)
        self._folders = folders

    async def read(
        self,
        id: str,
        after: int = 0,
        head: str = "",
        last: int | None = None,
        room: int = PAGE_BYTES,
    ) -> Page | None:
        if (reply := await self._read(id, after, head, last, room)) is None:
            return None
        length, last_id, start, found = reply
        if last_id == _marker((after, head)):
            return Page(after, [], is_last=True)
        if not (tip := _LAST_ID.fullmatch(last_id)) or not (version := int(tip[1])):
            raise Damaged(id, "it has no events", self._kind)
        entries = [Entry.from_fields(fields) for _, fields in found]
        if start < version - length:
            earlier = (await self.archived(id))[: version - length]
            if len(earlier) < version - length:
                raise Damaged(id, "an event is neither in Redis nor in the archive", self._kind)
            if not length and last_id != _marker((version, earlier[-1].head)):
                raise Damaged(id, "its archived file does not match its hash", self._kind)
            is_known = 0 < after <= len(earlier) and head in ("", earlier[after - 1].head)
            start = after if is_known else 0
            entries = earlier[start:last] + entries
        is_last = start + len(entries) >= min(version, last or version)
        if not (entries or is_last):
            raise Damaged(id, f"event {start + 1} is missing", self._kind)
        return Page(start, entries, is_last)

    async def remains(self, id: str) -> tuple[dict[bytes, Entry], bytes]:
        in_redis, last_id = await super().remains(id)
        found = {}
        with suppress(Damaged):
            found = {b"%d-0" % n: entry for n, entry in enumerate(await self.archived(id), 1)}
        if in_redis:
            return found | in_redis, last_id
        if (tip := _LAST_ID.fullmatch(last_id)) and int(tip[1]) > len(found):
            return found | {tip[1] + b"-0": Entry(tip[2] + b'"}')}, last_id  # Its hash is known.
        return found, b"%d-0" % len(found)

    async def archived(self, id: str) -> list[Entry]:
        archive = (await self._folders.all()).of(self._kind)
        return await asyncio.to_thread(archive.read, id) or []


class ArchivedLog(FactLog[StateT, FactT]):
    """Its codec's effects must include `due_for_the_archive`."""

    streams: ArchivedStreams

    def __init__(
        self,
        link: Link,
        codec: FactCodec[StateT, FactT],
        folders: ArchiveFolders,
        metrics: Metrics,
        capacity: int,
    ) -> None:
        super().__init__(link, codec, metrics, capacity)
        self.streams = ArchivedStreams(link, codec.kind, folders)
        self._link = link
        self._folders = folders

    async def all_ids(self) -> list[str]:
        archive = (await self._folders.all()).of(self.codec.kind)
        return sorted({*await super().all_ids(), *await asyncio.to_thread(archive.ids)})

    async def read_whole(self, id: str) -> Whole[Folded[StateT]]:
        """One that only the archive knows of, as after a restore, gets its key again."""
        try:
            return await super().read_whole(id)
        except NoSuchStream:
            if not (entries := await self.streams.archived(id)):
                raise
        tip = self.codec.folded(id, None, entries).tip
        await self._link.call("SET", keys.stream(id, self.codec.kind), _marker(tip), "NX")
        return await super().read_whole(id)

    async def trim(self, id: str, tip: Tip) -> bool:
        """For a stream that is in the archive up to `tip`. False if it has grown since."""
        kind = self.codec.kind
        touched = [keys.stream(id, kind), keys.ended(keys.shard_of(id))]
        return bool(await self._link.run(_TRIM, touched, f"{kind}:{id}", tip[0], _marker(tip)))

    async def erase(self, id: str) -> None:
        """The files are left to the archiver, since other processes may only read them."""
        await self._link.call(*due_for_the_archive(self.codec.kind, id))
        await self._link.call("UNLINK", keys.stream(id, self.codec.kind))

    async def _pages(
        self, id: str, after: int, known: Folded[StateT] | None = None, last: int | None = None
    ) -> AsyncIterator[Page]:
        """A file is read at once, and folded a little at a time."""
        async for page in super()._pages(id, after, known, last):
            for at in range(0, len(page.entries), _PAGE_ENTRIES):
                yield Page(page.after + at, page.entries[at : at + _PAGE_ENTRIES], is_last=False)
                await asyncio.sleep(0)
