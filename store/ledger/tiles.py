"""Where the ledger's tiles lie: in Redis, and once they are full perhaps in the archive."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import suppress

from drey.domain.ledger.tiles import ENTRIES, WIDTH, Tile, unbundled
from drey.store.errors import Unavailable
from drey.store.redis import keys
from drey.store.redis.link import Link
from drey.store.tables.archive import Archive


class Tiles:
    """A tile is kept under its full path however wide it is, and is cut to the width asked for."""

    def __init__(self, link: Link, archive: Archive | None) -> None:
        self._link = link
        self._archive = archive

    async def read(self, tile: Tile) -> bytes:
        """For a tile of a tree that has been published."""
        content = await self._link.call("HGET", keys.LEDGER_TILES, tile.full.path)
        if content is None and self._archive is not None:
            content = await asyncio.to_thread(self._archive.read_tile, tile.full.path)
        if content is None:
            raise Unavailable("a tile of the ledger is neither in Redis nor in the archive")
        return tile.cut_from(content)

    async def read_all(self, tiles: Iterable[Tile]) -> dict[Tile, bytes]:
        wanted = list(tiles)
        return dict(zip(wanted, await asyncio.gather(*map(self.read, wanted)), strict=True))

    async def entry(self, index: int) -> bytes:
        return unbundled(await self.read(Tile(ENTRIES, index // WIDTH)))[index % WIDTH]

    async def entries(self, start: int, end: int) -> AsyncIterator[list[bytes]]:
        """A bundle at a time."""
        while start < end:
            tile = Tile.holding(ENTRIES, start, end)
            yield unbundled(await self.read(tile))[start % WIDTH :]
            start = tile.end

    async def mend(self, tile: Tile, content: bytes) -> None:
        """One that is sound is left as it is, since it may be wider by now, or archived."""
        with suppress(Unavailable):
            if await self.read(tile) == content:
                return
        await self._link.call("HSET", keys.LEDGER_TILES, tile.full.path, content)

    async def move_full(self, archive: Archive, size: int) -> None:
        """Moves the tiles that will never change again to the archive."""
        stored = (
            Tile.at(path.decode()) for path in await self._link.call("HKEYS", keys.LEDGER_TILES)
        )
        full = [tile for tile in stored if tile.end <= size]
        for tile in full:
            await asyncio.to_thread(archive.write_tile, tile.path, await self.read(tile))
            await self._link.call("SET", keys.HAS_ARCHIVE, 1, durable=True)
            await self._link.call("HDEL", keys.LEDGER_TILES, tile.path)
