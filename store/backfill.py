"""Brings what derives from streams up to date, once, for data that an earlier version stored.

Open tables go first, a few at a time, and a run that is interrupted goes on from where it was.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from functools import partial

from drey.store.errors import REDIS_FAILURES
from drey.store.log.outboxes import Outboxes
from drey.store.redis import keys
from drey.store.redis.link import Link
from drey.store.tables.archive_folders import ArchiveFolders
from drey.store.tables.table_log import Tables
from drey.store.tournaments.tournaments import TOURNAMENT, Tournaments

_BACKLOG = 8
"""Old streams wait while an outbox is this long, so that the news of live ones does not."""
_AT_ONCE = 64
_PAUSE_SECONDS = 0.1


class Backfill:
    """Each stream is noted as it is done, so any process can go on from an interruption.

    A step's name is noted when it is over. To go through the data again, add one with a new name.
    """

    def __init__(
        self,
        link: Link,
        tables: Tables,
        tournaments: Tournaments,
        archive: ArchiveFolders,
        outboxes: Outboxes,
    ) -> None:
        self._link = link
        self._tables = tables
        self._tournaments = tournaments
        self._archive = archive
        self._outboxes = outboxes

    async def run(self) -> None:
        announce, tables = self._outboxes.announce, self._tables.streams
        while True:
            with suppress(*REDIS_FAILURES):
                await self._step("open tables", _open_tables(self._link), self._rederive)
                tournaments = self._tournaments.log.streams.ids()
                await self._step("tournaments", tournaments, partial(announce, kind=TOURNAMENT))
                await self._step("all tables", tables.ids(), self._rederive)
                # An archive beside a Redis that never wrote to it awaits `import`, with its ledger.
                if self._archive.given and await self._link.call("EXISTS", keys.HAS_ARCHIVE):
                    await self._step("archived tables", _archived(self._archive), self._rederive)
                return
            await asyncio.sleep(1)

    async def _step(
        self, name: str, ids: AsyncIterator[str], action: Callable[[str], Awaitable[None]]
    ) -> None:
        async def once(id: str) -> None:
            if await self._link.call("SISMEMBER", keys.BEING_TAKEN_IN, f"{name} {id}"):
                return
            while await self._outboxes.length(keys.shard_of(id)) >= _BACKLOG:
                await asyncio.sleep(_PAUSE_SECONDS)
            await action(id)
            await self._link.call("SADD", keys.BEING_TAKEN_IN, f"{name} {id}")

        if await self._link.call("SISMEMBER", keys.TAKEN_IN, name):
            return
        some: list[str] = []
        async for id in ids:
            some.append(id)
            if len(some) == _AT_ONCE:
                await asyncio.gather(*map(once, some))
                some.clear()
        await asyncio.gather(*map(once, some))
        await self._link.call("SADD", keys.TAKEN_IN, name)
        await self._link.call("UNLINK", keys.BEING_TAKEN_IN)

    async def _rederive(self, table_id: str) -> None:
        while stored := await self._tables.readable(table_id):
            if await self._tables.rederive(stored.table):
                return
            if stored.table.is_over:
                break
        # The followers set it aside, if another process may be able to read it.
        await self._outboxes.announce(table_id)


async def _open_tables(link: Link) -> AsyncIterator[str]:
    for shard in range(keys.SHARDS):
        for table_id in await link.call("ZRANGE", keys.agenda("idle", shard), 0, -1):
            yield table_id.decode()


async def _archived(folders: ArchiveFolders) -> AsyncIterator[str]:
    for table_id in await asyncio.to_thread((await folders.all()).ids):
        yield table_id
