"""Each shard's outbox of news about its streams, and the followers' positions in it."""

import asyncio
import logging
import os
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

import msgspec

from drey.domain.terms import Millis, Seat
from drey.store.redis import keys
from drey.store.redis.link import Link, Script
from drey.store.redis.listener import Listener

log = logging.getLogger("drey.followers")

LEASE: Millis = 1500
"""For so long a dead process holds up its shards' news, so it is a small part of a cut's step."""
LINGER_SECONDS = 0.25
"""For how long a lease's holder may put off storing its followers' positions."""
PAGE = 64
SHARDS = keys.SHARDS

_FOLLOW = Script("advance_followers")
_ANNOUNCE = Script("add_to_outbox")


class OutboxEntry(msgspec.Struct, frozen=True, array_like=True):
    """With no `version`, it stands for the stream as it is when a follower gets to it."""

    id: str
    reasons: int = 0
    """For a table, the flags of `tables.milestones.Reason`."""
    version: int = 0
    head: str = ""
    to_move: Seat | None = None
    kind: str = "table"
    asked_by: str = ""
    """The one player whom it concerns, if no command wrote it."""

    def encoded(self) -> str:
        return msgspec.json.encode(self).decode()


_decoder = msgspec.json.Decoder(OutboxEntry)


def _decode(content: bytes) -> OutboxEntry:
    """One that is damaged is about no stream, so that it holds up none of those behind it."""
    try:
        return _decoder.decode(content)
    except ValueError:
        log.error("an entry of an outbox is damaged. `drey reindex` makes up for it")
        return OutboxEntry("", kind="")


class Posted(NamedTuple):
    """An entry, as it lies in an outbox."""

    id: bytes
    content: bytes
    entry: OutboxEntry


def _posted(found: Sequence[Any]) -> list[Posted]:
    return [Posted(id, text, _decode(text)) for id, (_, text) in found]


class Outboxes:
    def __init__(self, link: Link, listener: Listener) -> None:
        self._link = link
        self._listener = listener
        self._me = os.urandom(8).hex()
        self._stored_at = [0.0] * SHARDS

    def hearing(self, on_news: Callable[[int | None], None]) -> AbstractContextManager[None]:
        """Calls `on_news` with each shard whose outbox grows, or None if some were missed."""
        return self._listener.hearing(
            keys.OUTBOX_CHANNEL, lambda shard: on_news(None if shard is None else int(shard))
        )

    async def advance(
        self, shard: int, done: Mapping[str, Posted | None]
    ) -> list[list[Posted]] | Millis:
        """Each follower's entries after the one that it has `done`, or how long a lease has left.

        With no pages at all, every position is stored and the lease is given up. The call waits for
        replicas, so no follower acts on what a failover could still take back.
        """
        if (page := await self._read_on(shard, *done.values())) is not None:
            return [page for _ in done]
        self._stored_at[shard] = time.monotonic()
        cursors = [
            part for name, last in done.items() for part in (name, *(last or (b"", b""))[:2])
        ]
        touched = [keys.outbox(shard), keys.cursors(shard), keys.outbox_lease(shard)]
        reply = await self._link.run(
            _FOLLOW, touched, self._me, LEASE, PAGE, *cursors, durable=True
        )
        if isinstance(reply, int):
            return reply
        found, places = reply
        pages = [*map(_posted, found)]
        return [pages[place] for place in places] if any(pages) else []

    async def _read_on(
        self, shard: int, last: Posted | None, *others: object
    ) -> list[Posted] | None:
        """What follows `last`, with no write, if followers who have just leased are all there."""
        is_leased = time.monotonic() < self._stored_at[shard] + LINGER_SECONDS
        if not (last and is_leased and others.count(last) == len(others)) or self._link.replicas:
            return None
        found = await self._link.call("XRANGE", keys.outbox(shard), last.id, "+", "COUNT", PAGE + 1)
        is_there = found and (found[0][0], found[0][1][1]) == last[:2]  # A failover may take it.
        return _posted(found[1:]) if is_there else None

    async def announce(self, id: str, kind: str = "table") -> None:
        """Has followers look at a stream afresh, whether it is in Redis or in the archive."""
        await self.add(OutboxEntry(id, kind=kind), durable=True)

    async def add(self, entry: OutboxEntry, *, durable: bool = False) -> None:
        shard, channel = keys.shard_of(entry.id), self._link.channel(keys.OUTBOX_CHANNEL)
        arguments = shard, entry.encoded(), channel
        await self._link.run(_ANNOUNCE, [keys.outbox(shard)], *arguments, durable=durable)

    async def set_aside(self, entry: OutboxEntry) -> None:
        """Keeps an entry for a process that can read its stream."""
        await self._link.call("SADD", keys.SET_ASIDE, entry.encoded(), durable=True)

    async def entries_set_aside(self) -> list[OutboxEntry]:
        """Each stream's are in their order."""
        entries = map(_decode, await self._link.call("SMEMBERS", keys.SET_ASIDE))
        return sorted(entries, key=lambda entry: entry.version)

    async def clear_set_aside(self, entry: OutboxEntry) -> None:
        await self._link.call("SREM", keys.SET_ASIDE, entry.encoded())

    async def length(self, shard: int) -> int:
        return int(await self._link.call("XLEN", keys.outbox(shard)))

    async def lengths(self) -> list[int]:
        return await asyncio.gather(*map(self.length, range(keys.SHARDS)))

    async def ids_with_news(self, shard: int) -> set[str]:
        """The streams about which some follower has yet to pass an entry."""
        found = await self._link.call("XRANGE", keys.outbox(shard), "-", "+")
        return {_decode(fields[1]).id for _, fields in found}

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
