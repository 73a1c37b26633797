"""The Redis streams of one kind: reading pages of them, and the one script that appends.

The script checks the version and the head hash, appends the events and updates the indexes. That is
one round trip, and concurrent commands share it and its sync to disk. Entries are read about 24 KB
at a time, and in each process all pages but a reader's first take turns, so a long table holds up
nobody.
"""

import os
import sys
from collections.abc import AsyncIterator, Awaitable, Sequence
from typing import Any

import msgspec

from drey.store.errors import Damaged
from drey.store.log.codec import Effects
from drey.store.log.entries import Entry, Retry, Tip
from drey.store.redis import keys
from drey.store.redis.link import Link, Script
from drey.store.redis.meter import note_stored

PAGE_BYTES = 24 * 1024

_APPEND = Script("append")
_READ = Script("read_stream")
_REPLACE = Script("replace_stream")
_NONCE_BYTES = 8
_NEW_STREAM_BYTES = 9_000
"""Redis gives a stream 4 KB at once. Then there are indexes, ledger entries, or a feed."""
_SOUGHT_AT_ONCE = 64
_pack = msgspec.msgpack.Encoder().encode


def _as_string(value: bytes) -> msgspec.Raw:
    """Redis's Lua reads MessagePack's strings but not its binary type."""
    return msgspec.Raw(b"\xdb" + len(value).to_bytes(4, "big") + value)


class Page(msgspec.Struct, frozen=True):
    after: int
    """The version before its first entry."""
    entries: list[Entry]
    is_last: bool


class Streams:
    starts_in_redis = True
    """Whether a stream that Redis holds has all its entries there."""

    def __init__(self, link: Link, kind: str) -> None:
        self._link = link
        self._kind = kind

    async def read(
        self,
        id: str,
        after: int = 0,
        head: str = "",
        last: int | None = None,
        room: int = PAGE_BYTES,
    ) -> Page | None:
        """The entries after a version, or after 0 if `head` is given and is not that version's."""
        if (reply := await self._read(id, after, head, last, room)) is None:
            return None
        length, last_id, after, found = reply
        if not length:
            raise Damaged(id, "it has no events", self._kind)
        if last_id != b"%d-0" % length:
            raise Damaged(id, f"event {await self._first_missing(id)} is missing", self._kind)
        entries = [Entry.from_fields(fields) for _, fields in found]
        return Page(
            after, entries, not entries or after + len(entries) >= min(length, last or length)
        )

    async def append(
        self,
        id: str,
        tip: Tip,
        entries: Sequence[Entry],
        effects: Effects,
        retry: Retry | None = None,
    ) -> bool:
        """False, with nothing written, unless the stream ends at `tip` and `retry` has no note."""
        writes, messages = effects.writes, effects.messages
        if effects.news is not None:
            shard = keys.shard_of(id)
            writes = [*writes, ("XADD", keys.outbox(shard), "*", "m", effects.news.encoded())]
            messages = [*messages, (keys.OUTBOX_CHANNEL, str(shard))]
        touched = [keys.stream(id, self._kind), keys.retry_notes(id, self._kind)]
        touched += (write[1] for write in writes)
        plan = (
            *tip,
            _as_string(os.urandom(_NONCE_BYTES)),
            _as_string(retry.key) if retry else False,
            [[_as_string(field) for field in entry.fields()] for entry in entries],
            writes,
            [(self._link.channel(channel), message) for channel, message in messages],
            self.starts_in_redis,
        )
        outcome = await self._link.run(_APPEND, touched, _pack(plan), durable=True)
        if tip[0] == 0 and outcome != b"conflict":
            note_stored(_NEW_STREAM_BYTES)
        if outcome == b"repeated":
            await self.confirm(id)
        return bool(outcome != b"conflict")

    async def remains(self, id: str) -> tuple[dict[bytes, Entry], bytes]:
        """What is left of a damaged stream, by Redis's ids, and the last id that it ever had."""
        reply = await self._read(id, 0, "", None, sys.maxsize)
        _, last_id, _, found = reply or (0, b"0-0", 0, [])
        return {at: Entry.from_fields(fields) for at, fields in found}, last_id

    async def replace(self, id: str, last_id: bytes, entries: Sequence[Entry]) -> bool:
        """False, with nothing written, if the stream has grown since `remains` gave `last_id`."""
        packed = _pack([[_as_string(field) for field in entry.fields()] for entry in entries])
        touched = [keys.stream(id, self._kind)]
        return bool(await self._link.run(_REPLACE, touched, last_id, packed, durable=True))

    async def confirm(self, id: str) -> None:
        """Waits for the replicas to hold all of a stream, which some other call wrote."""
        await self._link.confirm(keys.shard_of(id))

    async def ids(self) -> AsyncIterator[str]:
        """Every stream in Redis, some perhaps twice. It scans, so it is no use to a request."""
        async for key in self._link.scan(keys.stream_pattern(self._kind)):
            yield keys.id_in(key)

    def _read(self, id: str, after: int, head: str, last: int | None, room: int) -> Awaitable[Any]:
        span = after, head, "+" if last is None else last, room
        return self._link.run(_READ, [keys.stream(id, self._kind)], *span)

    async def _first_missing(self, id: str) -> int:
        version = 1
        while True:
            span = keys.stream(id, self._kind), version, "+", "COUNT", _SOUGHT_AT_ONCE
            found = await self._link.call("XRANGE", *span)
            if not found:
                return version
            for found_id, _ in found:
                if found_id != b"%d-0" % version:
                    return version
                version += 1
