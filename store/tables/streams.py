"""A table's stream in Redis: reading it, and the one script that writes to it."""

import asyncio
import os
from collections.abc import AsyncIterator, Sequence

import msgspec
from redis.exceptions import ResponseError

from drey.domain.record.codec import Undecodable, ended_at
from drey.domain.table.state import Table
from drey.domain.terms import Millis
from drey.store.errors import Damaged, NoSuchTable
from drey.store.ids import DIGEST_BYTES
from drey.store.redis import keys
from drey.store.redis.link import Link, Script
from drey.store.tables import due, outbox
from drey.store.tables.entries import Answered, Entry

PAGE_BYTES = 24 * 1024

_APPEND = Script("append")
_READ = Script("read")
_DROP = Script("drop")
_NONCE_BYTES = 8
_SOUGHT_AT_ONCE = 64
# Redis's Lua reads MessagePack strings but not its binary type, so the plan is packed by hand.
_pack = msgspec.msgpack.Encoder().encode


def _as_string(value: bytes) -> msgspec.Raw:
    return msgspec.Raw(b"\xdb" + len(value).to_bytes(4, "big") + value)


class Page(msgspec.Struct, frozen=True):
    after: int
    """The version before its first entry."""
    entries: list[Entry]
    is_last: bool


class Streams:
    def __init__(self, link: Link, bot_delay: float) -> None:
        self._link = link
        self._bot_delay = bot_delay

    async def read(
        self,
        table_id: str,
        after: int = 0,
        head: str = "",
        last: int | None = None,
        room: int = PAGE_BYTES,
    ) -> Page | None:
        """The entries after a version, or after 0 if `head` is given and is not that version's."""
        span = after, head, "+" if last is None else last, room
        reply = await self._link.run(_READ, [keys.stream(table_id)], *span)
        if reply is None:
            return None
        length, last_id, after, found = reply
        if not length:
            raise Damaged(table_id, "it has no events")
        if last_id != b"%d-0" % length:
            raise Damaged(table_id, f"event {await self._first_missing(table_id)} is missing")
        entries = [Entry.from_fields(fields) for _, fields in found]
        return Page(
            after, entries, not entries or after + len(entries) >= min(length, last or length)
        )

    async def _first_missing(self, table_id: str) -> int:
        version = 1
        while True:
            span = keys.stream(table_id), version, "+", "COUNT", _SOUGHT_AT_ONCE
            found = await self._link.call("XRANGE", *span)
            if not found:
                return version
            for found_id, _ in found:
                if found_id != b"%d-0" % version:
                    return version
                version += 1

    async def ended_at(self, table_id: str) -> Millis | None:
        try:
            found = await self._link.call("XREVRANGE", keys.stream(table_id), "+", "-", "COUNT", 1)
            if not found:
                raise NoSuchTable
            return ended_at(Entry.from_fields(found[0][1]).line)
        except (ResponseError, Undecodable) as error:
            raise Damaged(table_id, "its last event cannot be read") from error

    async def append(
        self,
        before: Table | None,
        entries: Sequence[Entry],
        after: Table,
        retry: bytes = b"",
        *,
        is_retold: bool = False,
    ) -> bool:
        """False, with nothing written, unless the stream's tip is `before`.

        With no entries it notes that a keyed command (`retry`) had nothing to do. `is_retold`
        says that this is no news, as when a backup is restored.
        """
        shard = keys.shard_of(after.id)
        touched = [keys.stream(after.id), *_SHARD_KEYS[shard]]
        if retry:
            touched.append(keys.idle_retry(after.id, retry[:DIGEST_BYTES]))
        afresh = before is None or is_retold
        turn = due.next_turn(after, self._bot_delay)
        moved = (
            before is None
            or afresh
            or before.ply != after.ply
            or turn != due.next_turn(before, self._bot_delay)
        )
        # Any event brings a waiting table back that had left the lobby as deserted.
        relist = after.terms.listed and (
            before is None or afresh or before.status != after.status or after.status == "waiting"
        )
        plan = (
            after.id,
            shard,
            *((0, "") if before is None else (before.version, before.head)),
            _as_string(os.urandom(_NONCE_BYTES)),
            [[_as_string(field) for field in entry.fields()] for entry in entries],
            *(("", "") if turn is None else (turn[0], str(turn[1]))),
            moved,
            "" if after.is_over else str(after.last_at),
            *(due.lobby_changes(after) if relist else ((), ())),
            outbox.entry_for(None if afresh else before, after, is_retold=is_retold),
            _as_string(retry[DIGEST_BYTES:] + b"%d" % after.version if retry else b""),
            keys.RETRY_SECONDS,
        )
        outcome = await self._link.run(_APPEND, touched, _pack(plan), durable=True)
        if outcome == b"repeated":
            await self.confirm(after.id)
        return bool(outcome != b"conflict")

    async def rederive(self, table: Table) -> bool:
        """Writes a table's marks, lobby entries and milestone afresh. False if it has moved on."""
        return await self.append(table, (), table, is_retold=True)

    async def confirm(self, table_id: str) -> None:
        """Waits for the replicas to hold all of a table, which some other call wrote."""
        await self._link.confirm(keys.shard_of(table_id))

    async def idle_answer(self, table_id: str, retry: bytes) -> Answered | None:
        note = await self._link.call("GET", keys.idle_retry(table_id, retry[:DIGEST_BYTES]))
        return None if note is None else Answered(note[:DIGEST_BYTES], int(note[DIGEST_BYTES:]))

    async def forget_idle_answer(self, table_id: str, retry: bytes) -> None:
        await self._link.call("DEL", keys.idle_retry(table_id, retry[:DIGEST_BYTES]))

    async def drop(self, table: Table) -> None:
        touched = [keys.stream(table.id), keys.lobby(keys.shard_of(table.id))]
        await self._link.run(_DROP, touched, *due.lobby_changes(table)[0])

    async def unmark(self, table_id: str) -> None:
        """Takes a table that is gone off its shard's agendas."""
        shard, call = keys.shard_of(table_id), self._link.call
        marks = (call("ZREM", keys.agenda(name, shard), table_id) for name in keys.TABLE_AGENDAS)
        await asyncio.gather(*marks, call("HDEL", keys.callers("idle", shard), table_id))

    async def table_ids(self) -> AsyncIterator[str]:
        """Every table in Redis, some perhaps twice. It scans, so it is for operators' commands."""
        async for key in self._link.scan(keys.STREAM_PATTERN):
            yield keys.id_in(key)


_SHARD_KEYS = [
    [
        *(keys.agenda(name, shard) for name in keys.TABLE_AGENDAS),
        keys.lobby(shard),
        keys.outbox(shard),
        keys.callers("idle", shard),
    ]
    for shard in range(keys.SHARDS)
]
