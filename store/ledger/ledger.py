"""Entering tables in the ledger, hashing what is entered, and proving it.

Redis itself puts entries in order, once each. Tiles and roots are then a function of that order, so
any process may work them out, and none can publish a root that another would contradict.
"""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager

from drey.domain.ledger.checkpoints import Checkpoint
from drey.domain.ledger.entries import Closed, decode_entry, table_hash
from drey.domain.ledger.merkle import EMPTY_ROOT, inclusion_path, span_hash
from drey.domain.ledger.proofs import Inclusion
from drey.domain.ledger.tiles import edge_of, extended, nodes_in, tiles_for_path
from drey.store.ledger.tiles import Tiles
from drey.store.redis import keys
from drey.store.redis.link import Link, Script
from drey.store.redis.listener import Listener
from drey.store.tables.archive import Archive

_ENTER = Script("queue_ledger_entries")
_QUEUED = Script("read_ledger_queue")
_SEAL = Script("publish_ledger")
_SEALED_AT_ONCE = 2048


class Ledger:
    def __init__(self, link: Link, listener: Listener, archive: Archive | None) -> None:
        self._link = link
        self._listener = listener
        self._sealing = asyncio.Lock()
        self._seals = 0
        self.tiles = Tiles(link, archive)

    def hearing(self, on_growth: Callable[[], None]) -> AbstractContextManager[None]:
        """Calls `on_growth` whenever the published tree may have grown."""
        return self._listener.hearing(keys.LEDGER_CHANNEL, lambda _: on_growth())

    async def checkpoint(self, origin: str = "") -> Checkpoint:
        """The published tree. `origin` names a ledger that has no entry, and so no name, yet."""
        named, size, root = await self._link.call(
            "HMGET", keys.LEDGER_HEAD, "origin", "size", "root"
        )
        return Checkpoint(named.decode() if named else origin, int(size or 0), root or EMPTY_ROOT)

    async def enter(self, entries: Sequence[bytes], origin: str, *, at: int | None = None) -> bool:
        """Publishes those that are new. False, with none entered, if the next place is not `at`."""
        named = [part for entry in entries for part in (place_name(entry), entry)]
        touched = [keys.LEDGER_HEAD, keys.LEDGER_PLACES, keys.LEDGER_QUEUE]
        expected = "" if at is None else at
        if await self._link.run(_ENTER, touched, origin, expected, *named, durable=True) is None:
            return False
        await self.seal()
        return True

    async def seal(self) -> None:
        """Publishes all that is queued. Callers who wait for one run share the next."""
        seals = self._seals
        async with self._sealing:
            if self._seals > seals + 1:
                return
            while await self._seal_some():
                pass
            self._seals += 1

    async def inclusions(self, table_id: str, size: int) -> list[Inclusion]:
        """Those of a table's entries that are in the tree of this size."""
        names = (_place_name(table_hash(table_id), is_closed) for is_closed in (False, True))
        places = [
            int(place)
            for place in await self._link.call("HMGET", keys.LEDGER_PLACES, *names)
            if place
        ]
        return [await self._inclusion(index, size) for index in places if index < size]

    async def _inclusion(self, index: int, size: int) -> Inclusion:
        tiles = await self.tiles.read_all(tiles_for_path(index, size))
        path = [each.hex() for each in inclusion_path(index, size, nodes_in(tiles))]
        return Inclusion(index, (await self.tiles.entry(index)).decode(), path)

    async def _seal_some(self) -> bool:
        """Whether there may be more. No root is published over what a failover could take back."""
        size, entries = await self._link.run(
            _QUEUED, [keys.LEDGER_HEAD, keys.LEDGER_QUEUE], _SEALED_AT_ONCE, durable=True
        )
        if not entries:
            return False
        tiles = extended(size, await self.tiles.read_all(edge_of(size)), entries)
        root = span_hash(0, size + len(entries), nodes_in(tiles))
        written = [part for tile, content in tiles.items() for part in (tile.full.path, content)]
        touched = [keys.LEDGER_HEAD, keys.LEDGER_QUEUE, keys.LEDGER_TILES]
        channel = self._link.channel(keys.LEDGER_CHANNEL)
        sealed = await self._link.run(
            _SEAL, touched, size, len(entries), root, channel, *written, durable=True
        )
        return not sealed or len(entries) == _SEALED_AT_ONCE


def place_name(content: bytes) -> bytes:
    """What an entry's place is stored under. A table has one entry of each type."""
    entry = decode_entry(content)
    return _place_name(entry.table_hash, isinstance(entry, Closed))


def _place_name(hashed_id: str, is_closed: bool) -> bytes:
    return bytes.fromhex(hashed_id) + (b"c" if is_closed else b"o")
