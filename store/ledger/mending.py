"""Mends the ledger's head and tiles from whatever of them is sound.

Its entries, their hashes and its root each vouch for the others. An entry that is lost follows
from its table, or is in a backup. Nothing is written until all of it adds up.
"""

import logging
from collections.abc import AsyncIterator, Iterable
from itertools import chain, count

from drey.domain.ledger.entries import encode_entry, entries_of, table_hash
from drey.domain.ledger.merkle import EMPTY_ROOT, HASH_BYTES, Frontier, leaf_hash
from drey.domain.ledger.tiles import ENTRIES, WIDTH, Tile, edge_of, extended, hashes_in, unbundled
from drey.store.errors import LedgerDamaged
from drey.store.ledger.entry_index import all_places, place_name, place_names
from drey.store.ledger.tiles import Head, Tiles
from drey.store.redis.link import Link
from drey.store.tables.table_log import Tables

log = logging.getLogger("drey.ledger")


class Mending:
    """One attempt."""

    def __init__(self, link: Link, tiles: Tiles, tables: Tables) -> None:
        self._link = link
        self._tiles = tiles
        self._tables = tables
        self._replacements: dict[int, bytes] = {}

    async def run(self, saved: Iterable[list[bytes]] = ()) -> None:
        """Raises `LedgerDamaged`. `saved` is a backup's ledger."""
        head = await self._tiles.head()
        if (true := await self._true_head(head, saved)) is None:
            if head != await self._tiles.head():
                return  # Another process has published, which takes a sound tree.
            raise LedgerDamaged
        if await self._rewrite(head, *true):
            log.warning("the ledger was damaged, and is mended")

    async def queued(self, size: int, entries: list[bytes]) -> list[bytes]:
        """The entries that follow `size`, with each that is empty worked out from its table."""
        wanted = {index for index, entry in enumerate(entries, size) if not entry}
        await self._find_replacements(wanted, await all_places(self._link), ())
        if wanted - self._replacements.keys():
            raise LedgerDamaged
        return [self._replacements.get(index, entry) for index, entry in enumerate(entries, size)]

    async def _true_head(
        self, head: Head, saved: Iterable[list[bytes]]
    ) -> tuple[int, bytes] | None:
        size = head.size
        if size == 0 and head.root == EMPTY_ROOT and not await self._tiles.in_redis():
            return 0, EMPTY_ROOT
        if size and await self._root(size) == head.root:
            return size, head.root
        hashed = await self._count_hashes()
        root = await self._root(hashed) if hashed and not await self._doubtful(hashed) else None
        # If neither half of the head agrees, it is the tiles' end that is missing.
        if root and (hashed == size or (head.root == root) or (size, head.root) == (0, EMPTY_ROOT)):
            return hashed, root
        places = await all_places(self._link)
        if size and size <= max(hashed, len(places)):
            await self._find_replacements(await self._doubtful(size), places, saved)
            if await self._root(size) == head.root:
                return size, head.root
        return None

    async def _bundles(self, size: int) -> AsyncIterator[list[bytes]]:
        """An entry that cannot be found is empty."""
        for start in range(0, size, WIDTH):
            try:
                stored = unbundled(await self._tiles.stored(Tile(ENTRIES, start // WIDTH)))
            except ValueError:
                stored = []
            padded = zip(
                range(start, min(size, start + WIDTH)), stored + [b""] * WIDTH, strict=False
            )
            yield [self._replacements.get(index, entry) for index, entry in padded]

    async def _root(self, size: int) -> bytes | None:
        frontier = Frontier()
        async for entries in self._bundles(size):
            if not all(entries):
                return None
            for entry in entries:
                frontier.append(leaf_hash(entry))
        return frontier.root

    async def _count_hashes(self) -> int:
        for number in count():
            if (width := len(await self._tiles.stored(Tile(0, number))) // HASH_BYTES) < WIDTH:
                break
        return number * WIDTH + width

    async def _doubtful(self, size: int) -> set[int]:
        """The places at which the entry and the hash that are stored disagree."""
        found, start = set(), 0
        async for entries in self._bundles(size):
            hashes = dict(enumerate(hashes_in(await self._tiles.stored(Tile(0, start // WIDTH)))))
            found |= {start + at for at, e in enumerate(entries) if leaf_hash(e) != hashes.get(at)}
            start += WIDTH
        return found

    async def _find_replacements(
        self, wanted: set[int], places: dict[bytes, bytes], saved: Iterable[list[bytes]]
    ) -> None:
        for index, entry in enumerate(chain.from_iterable(saved)):
            if index in wanted:
                self._replacements[index] = entry
        by_name = {
            name: int(at) for name, at in places.items() if at.isdigit() and int(at) in wanted
        }
        for id in await self._tables.all_ids():
            is_wanted = any(name in by_name for name in place_names(table_hash(id)))
            if is_wanted and (stored := await self._tables.readable(id)):
                for entry in map(encode_entry, entries_of(stored.table)):
                    if (name := place_name(entry)) in by_name:
                        self._replacements[by_name[name]] = entry

    async def _rewrite(self, head: Head, size: int, root: bytes) -> bool:
        done, was_damaged, tiles = 0, False, dict[Tile, bytes]()
        async for entries in self._bundles(size):
            tiles = extended(done, {tile: tiles[tile] for tile in edge_of(done)}, entries)
            done += len(entries)
            for tile, content in tiles.items():
                if tile == tile.full and await self._tiles.read(tile) != content:
                    await self._tiles.replace_full(tile, content)
                    was_damaged = True
        edge = {tile: tiles[tile] for tile in edge_of(size)}
        if (head.size, head.root) != (size, root) or await self._tiles.read_all(edge) != edge:
            was_damaged |= await self._tiles.publish(head, size, root, edge)
        return was_damaged
