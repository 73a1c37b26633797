"""Entering tables in the ledger, hashing what is entered, and proving it.

Redis itself puts entries in order, once each. Tiles and roots are then a function of that order, so
any process may work them out, and none can publish a root that another would contradict. All that
is read is checked against the root, and the root against the tiles, since a false one that has been
signed stands for good as proof of cheating.

A root is published only if the size is still the one that its process began from. With
`--wait-replicas`, entries reach the replicas before they are hashed. A checkpoint is signed as it
is read, with the current key.
"""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from functools import lru_cache, partial
from typing import NamedTuple, TypeVar

from drey.domain.ledger.checkpoints import Checkpoint
from drey.domain.ledger.entries import table_hash
from drey.domain.ledger.merkle import HASH_BYTES, inclusion_path, leaf_hash, span_hash
from drey.domain.ledger.proofs import Inclusion
from drey.domain.ledger.tiles import (
    ENTRIES,
    WIDTH,
    Tile,
    edge_of,
    extended,
    hashes_in,
    nodes_in,
    root_over,
    tiles_for_path,
    unbundled,
)
from drey.store.errors import LedgerDamaged, Unavailable
from drey.store.ledger.entry_index import all_places, mend_places, place_name, place_names
from drey.store.ledger.mending import Mending
from drey.store.ledger.tiles import QUEUE_KEYS, Head, Tiles
from drey.store.redis import keys
from drey.store.redis.link import Link, Script
from drey.store.redis.listener import Listener
from drey.store.tables.archive_folders import ArchiveFolders
from drey.store.tables.table_log import Tables

log = logging.getLogger("drey.ledger")
T = TypeVar("T")

_ENTER = Script("queue_ledger_entries")
_QUEUED = Script("read_ledger_queue")
_SEALED_AT_ONCE = 2048
_MEND_AGAIN_SECONDS = 30.0


class _Tree(NamedTuple):
    """A head, and the partial tiles that add up to its root."""

    head: Head
    size: int
    edge: dict[Tile, bytes]


class Ledger:
    """It mends the damage that it meets, or else raises `LedgerDamaged`."""

    def __init__(
        self, link: Link, listener: Listener, archive: ArchiveFolders, tables: Tables
    ) -> None:
        self._link = link
        self._listener = listener
        self._sealing = asyncio.Lock()
        self._seals = 0
        self.tiles = Tiles(link, archive)
        self._mending = partial(Mending, link, self.tiles, tables)
        self._one_mending = asyncio.Lock()
        self._mend_again_at = 0.0
        self._checked: _Tree | None = None

    def hearing(self, on_growth: Callable[[], None]) -> AbstractContextManager[None]:
        """Calls `on_growth` whenever the published tree may have grown."""
        return self._listener.hearing(keys.LEDGER_CHANNEL, lambda _: on_growth())

    async def checkpoint(self, origin: str = "") -> Checkpoint:
        """The published tree. `origin` names a ledger that has no entry, and so no name, yet."""
        head, size, _ = await self._mended(self._tree)
        return Checkpoint(head.origin or origin, size, head.root)

    async def tile(self, tile: Tile) -> bytes:
        """For a tile of a tree that has been published."""

        async def read() -> bytes:
            tree = await self._tree()
            return tile.cut_from(await self._tile(tree, tile.level, tile.end - 1))

        return await self._mended(read)

    async def entries(self, start: int, end: int) -> AsyncIterator[list[bytes]]:
        """A bundle at a time."""
        while start < end:
            tile = Tile.holding(ENTRIES, start, end)
            yield unbundled(await self.tile(tile))[start % WIDTH :]
            start = tile.end

    async def enter(self, entries: Sequence[bytes], origin: str, *, at: int | None = None) -> bool:
        """Publishes those that are new. False, with none entered, if the next place is not `at`."""
        named = [part for entry in entries for part in (place_name(entry), entry)]
        touched = [*QUEUE_KEYS, keys.LEDGER_PLACES]
        queue = partial(self._link.run, _ENTER, touched, origin, "" if at is None else at, *named)
        if (count := await queue(durable=True)) == b"damaged":
            await self._mend_places()
            if (count := await queue(durable=True)) == b"damaged":
                raise LedgerDamaged
        if count is not None:
            await self.seal()
        return count is not None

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
        names = place_names(table_hash(table_id))
        places = await self._link.call("HMGET", keys.LEDGER_PLACES, *names)
        found = [
            (name, await self._inclusion(int(place), size))
            for name, place in zip(names, places, strict=True)
            if place and place.isdigit() and int(place) < size
        ]
        return [each for name, each in found if place_name(each.entry.encode()) == name]

    async def mend(self, saved: Iterable[list[bytes]] = ()) -> None:
        """Checks all of it, and writes what is wrong afresh. `saved` is a backup's ledger."""
        await self._mending().run(saved)
        await self._mend_places()

    async def _mend_places(self) -> None:
        stored = await all_places(self._link)
        await self.seal()
        await mend_places(self._link, stored, self.entries(0, (await self.checkpoint()).size))

    async def _mended(self, read: Callable[[], Awaitable[T]]) -> T:
        try:
            return await read()
        except LedgerDamaged:
            if time.monotonic() < self._mend_again_at:
                raise
        async with self._one_mending:
            try:
                return await read()  # Another caller may have mended it meanwhile.
            except LedgerDamaged:
                if time.monotonic() < self._mend_again_at:
                    raise
            try:
                await self._mending().run()
            except LedgerDamaged as error:
                self._mend_again_at = time.monotonic() + _MEND_AGAIN_SECONDS
                log.error("%s", error)
                raise
        return await read()

    async def _tree(self) -> _Tree:
        head = await self.tiles.head()
        if self._checked and self._checked.head == head and head.size:
            return self._checked
        if (size := head.size) is None or (not size and await self.tiles.in_redis()):
            raise LedgerDamaged
        edge = await self.tiles.read_all(edge_of(size))
        for tile, content in edge.items():
            if tile.level != ENTRIES and len(content) != tile.width * HASH_BYTES:
                raise LedgerDamaged
            if tile.level == ENTRIES and _hashed(content) != edge[tile._replace(level=0)]:
                raise LedgerDamaged
        if span_hash(0, size, nodes_in(edge)) != head.root:
            raise LedgerDamaged
        self._checked = tree = _Tree(head, size, edge)
        return tree

    async def _tile(self, tree: _Tree, level: int, index: int) -> bytes:
        """The tile of this level over an entry, checked against the one above it."""
        if index >= tree.size:
            raise Unavailable("Redis changed servers while the ledger was being read")
        if (tile := Tile.holding(level, index, tree.size)) in tree.edge:
            return tree.edge[tile]
        content, above = await self.tiles.read(tile), await self._tile(tree, level + 1, index)
        if level == ENTRIES:
            is_sound = _hashed(content) == above
        else:
            is_whole = len(content) == WIDTH * HASH_BYTES
            is_sound = is_whole and root_over(content) == hashes_in(above)[tile.number % WIDTH]
        if not is_sound:
            raise LedgerDamaged
        return content

    async def _inclusion(self, index: int, size: int) -> Inclusion:
        tiles = {tile: await self.tile(tile) for tile in tiles_for_path(index, size)}
        path = [each.hex() for each in inclusion_path(index, size, nodes_in(tiles))]
        (entry,) = await anext(self.entries(index, index + 1))
        return Inclusion(index, entry.decode(), path)

    async def _seal_some(self) -> bool:
        """Whether there may be more. No root is published over what a failover could take back."""
        stored_size, entries = await self._link.run(
            _QUEUED, QUEUE_KEYS, _SEALED_AT_ONCE, durable=True
        )
        if not entries:
            return False
        head, size, edge = await self._mended(self._tree)
        if head.stored_size != stored_size:
            return True
        if not all(entries):
            entries = await self._mending().queued(size, entries)
        tiles, size = extended(size, edge, entries), size + len(entries)
        root = span_hash(0, size, nodes_in(tiles))
        if not await self.tiles.publish(head, size, root, tiles, len(entries)):
            return True
        edge = {tile: tiles[tile] for tile in edge_of(size)}
        self._checked = _Tree(Head(head.origin, b"%d" % size, root), size, edge)
        return len(entries) == _SEALED_AT_ONCE


@lru_cache(maxsize=2)
def _hashed(bundle: bytes) -> bytes | None:
    """The proofs of tables that end together read the same bundle."""
    try:
        return b"".join(map(leaf_hash, unbundled(bundle)))
    except ValueError:
        return None
