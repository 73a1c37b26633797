"""The ledger as it is stored, unchecked: its head, and its tiles in Redis or in the archive."""

import asyncio
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from drey.domain.ledger.merkle import EMPTY_ROOT
from drey.domain.ledger.tiles import Tile
from drey.store.redis import keys
from drey.store.redis.link import Link, Script, text_of
from drey.store.tables.archive_folders import ArchiveFolders

QUEUE_KEYS = keys.LEDGER_HEAD, keys.LEDGER_QUEUE, keys.LEDGER_QUEUE_DIGESTS

_PUBLISH = Script("publish_ledger")


class Head(NamedTuple):
    origin: str
    stored_size: bytes
    root: bytes

    @property
    def size(self) -> int | None:
        return int(self.stored_size) if self.stored_size.isdigit() else None


class Tiles:
    """A tile is kept under its full path however wide it is, and is cut to the width asked for."""

    def __init__(self, link: Link, archive: ArchiveFolders) -> None:
        self._link = link
        self._archive = archive

    async def head(self) -> Head:
        fields = "origin", "size", "root"
        origin, size, root = await self._link.call("HMGET", keys.LEDGER_HEAD, *fields)
        return Head(text_of(origin or b""), b"0" if size is None else size, root or EMPTY_ROOT)

    async def stored(self, tile: Tile) -> bytes:
        """Uncut, and empty if it is nowhere."""
        content: bytes | None = await self._link.call("HGET", keys.LEDGER_TILES, tile.full.path)
        if content is None:
            content = await asyncio.to_thread((await self._archive.all()).read_tile, tile.full.path)
        return content or b""

    async def read(self, tile: Tile) -> bytes:
        try:
            return tile.cut_from(await self.stored(tile))
        except ValueError:
            return b""

    async def read_all(self, tiles: Iterable[Tile]) -> dict[Tile, bytes]:
        wanted = list(tiles)
        return dict(zip(wanted, await asyncio.gather(*map(self.read, wanted)), strict=True))

    async def in_redis(self) -> list[Tile]:
        found = []
        for path in await self._link.call("HKEYS", keys.LEDGER_TILES):
            with suppress(ValueError):
                found.append(Tile.at(path.decode()))
        return found

    async def publish(
        self, before: Head, size: int, root: bytes, tiles: Mapping[Tile, bytes], taken: int = 0
    ) -> bool:
        """`taken` entries leave the queue. False, with nothing written, if the head has moved."""
        written = [part for tile, content in tiles.items() for part in (tile.full.path, content)]
        touched = [*QUEUE_KEYS, keys.LEDGER_TILES]
        head = before.stored_size, size, root, taken, self._link.channel(keys.LEDGER_CHANNEL)
        return bool(await self._link.run(_PUBLISH, touched, *head, *written, durable=True))

    async def rename(self, origin: str) -> None:
        await self._link.call("HSET", keys.LEDGER_HEAD, "origin", origin, durable=True)

    async def replace_full(self, tile: Tile, content: bytes) -> None:
        await self._link.call("HSET", keys.LEDGER_TILES, tile.path, content, durable=True)

    async def drop(self, tile: Tile) -> None:
        """For one that is in the archive."""
        await self._link.call("HDEL", keys.LEDGER_TILES, tile.path)
