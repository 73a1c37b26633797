"""Reading the shards' outboxes, and moving followers' cursors through them."""

import asyncio
import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import msgspec

from drey.domain.terms import Millis
from drey.store.redis import keys
from drey.store.redis.link import Link, Script
from drey.store.tables.outbox import OutboxEntry, Reason

LEASE: Millis = 3000
PAGE = 64

_FOLLOW = Script("follow")
_ANNOUNCE = Script("announce")
_decode = msgspec.json.Decoder(OutboxEntry).decode


class Posted(NamedTuple):
    """An entry, as it lies in an outbox."""

    id: bytes
    content: bytes

    @property
    def entry(self) -> OutboxEntry:
        return _decode(self.content)


class Outboxes:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._me = os.urandom(8).hex()

    async def advance(
        self, shard: int, done: Mapping[str, Posted | None]
    ) -> list[list[Posted]] | Millis:
        """Each follower's entries after the one that it has `done`, or how long a lease has left.

        The call waits for replicas, so no follower acts on what a failover could still take back.
        """
        cursors = [part for name, last in done.items() for part in (name, *(last or (b"", b"")))]
        touched = [keys.outbox(shard), keys.cursors(shard), keys.outbox_lease(shard)]
        pages = await self._link.run(
            _FOLLOW, touched, self._me, LEASE, PAGE, *cursors, durable=True
        )
        if isinstance(pages, int):
            return pages
        return [[Posted(id, fields[1]) for id, fields in page] for page in pages]

    async def announce(self, table_id: str) -> None:
        """Has followers look at a table afresh, whether it is in Redis or in the archive."""
        shard = keys.shard_of(table_id)
        content = msgspec.json.encode(OutboxEntry(table_id, int(Reason.AFRESH)))
        await self._link.run(_ANNOUNCE, [keys.outbox(shard)], shard, content, durable=True)

    async def length(self, shard: int) -> int:
        return int(await self._link.call("XLEN", keys.outbox(shard)))

    async def lengths(self) -> list[int]:
        return await asyncio.gather(*map(self.length, range(keys.SHARDS)))

    async def waiting_tables(self, shard: int) -> set[str]:
        """The tables with a milestone that some follower has yet to pass."""
        found = await self._link.call("XRANGE", keys.outbox(shard), "-", "+")
        return {_decode(fields[1]).table for _, fields in found}

    async def lags(self, names: Sequence[str], now: Millis) -> dict[str, Millis]:
        """How long ago the oldest entry was written that each follower has yet to pass."""

        async def oldest(name: str, shard: int) -> Millis:
            cursor = await self._link.call("HGET", keys.cursors(shard), name) or b"0-0"
            span = (b"(" + cursor, "+", "COUNT", 1)
            found = await self._link.call("XRANGE", keys.outbox(shard), *span)
            return int(found[0][0].partition(b"-")[0]) if found else now

        busy = [shard for shard, length in enumerate(await self.lengths()) if length]
        return {
            name: now - min([now, *await asyncio.gather(*(oldest(name, shard) for shard in busy))])
            for name in names
        }
