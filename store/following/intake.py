"""Tells the followers, once, of the tables that were stored before there was an outbox."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress

from redis.exceptions import ResponseError

from drey.store.errors import Unavailable
from drey.store.following.outboxes import Outboxes
from drey.store.redis import keys
from drey.store.redis.link import Link
from drey.store.tables.archive import Archive
from drey.store.tables.streams import Streams

_BACKLOG = 8
"""Old tables wait while an outbox is this long, so that the news of live ones does not."""
_AT_ONCE = 64
_PAUSE_SECONDS = 0.1


class Intake:
    """Each table is noted as it is announced, so any process can go on from an interruption."""

    def __init__(
        self, link: Link, streams: Streams, archive: Archive | None, outboxes: Outboxes
    ) -> None:
        self._link = link
        self._streams = streams
        self._archive = archive
        self._outboxes = outboxes

    async def run(self) -> None:
        while True:
            with suppress(Unavailable, ResponseError):
                await self._take_in("redis", self._streams.table_ids())
                # An archive beside a Redis that never wrote to it awaits `import`, with its ledger.
                if self._archive and await self._link.call("EXISTS", keys.HAS_ARCHIVE):
                    await self._take_in("archive", _archived(self._archive))
                return
            await asyncio.sleep(1)

    async def _take_in(self, source: str, table_ids: AsyncIterator[str]) -> None:
        if await self._link.call("SISMEMBER", keys.TAKEN_IN, source):
            return
        some: list[str] = []
        async for table_id in table_ids:
            some.append(table_id)
            if len(some) == _AT_ONCE:
                await asyncio.gather(*map(self._announce, some))
                some.clear()
        await asyncio.gather(*map(self._announce, some))
        await self._link.call("SADD", keys.TAKEN_IN, source)
        await self._link.call("UNLINK", keys.BEING_TAKEN_IN)

    async def _announce(self, table_id: str) -> None:
        if await self._link.call("SISMEMBER", keys.BEING_TAKEN_IN, table_id):
            return
        while await self._outboxes.length(keys.shard_of(table_id)) >= _BACKLOG:
            await asyncio.sleep(_PAUSE_SECONDS)
        await self._outboxes.announce(table_id)
        await self._link.call("SADD", keys.BEING_TAKEN_IN, table_id)


async def _archived(archive: Archive) -> AsyncIterator[str]:
    for shard in range(keys.SHARDS):
        for table_id in await asyncio.to_thread(archive.table_ids, shard):
            yield table_id
