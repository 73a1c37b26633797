"""Holding a server to the keys that a client first met, and to the ledger that it last saw."""

import asyncio
from functools import cache, partial

from drey.audit.reading.kept import read_keys
from drey.domain.ledger.checkpoints import BadCheckpoint, Checkpoint, open_checkpoint
from drey.domain.ledger.merkle import (
    HASH_BYTES,
    earlier_root_by_path,
    inclusion_path,
    root_by_path,
)
from drey.domain.ledger.tiles import Tile, nodes_in, tiles_for_path
from drey.kit.client.records import Records
from drey.kit.client.session import Session
from drey.transport.errors import BadAnswer


class BrokenLedger(Exception):
    """Two checkpoints that the server signed cannot both be true."""

    def __init__(self, detail: str, earlier: str) -> None:
        super().__init__(detail)
        self.earlier = earlier


class Ledger:
    def __init__(self, session: Session, records: Records) -> None:
        self._session = session
        self._records = records
        self._tiles: dict[Tile, bytes] = {}
        self._one_download = asyncio.Lock()

    @property
    def last_seen(self) -> str | None:
        return self._records.met("checkpoint")

    async def keys(self) -> tuple[str, ...]:
        if (known := self._records.met("keys")) is None:
            try:
                served = read_keys(await self._session.download("/keys"))
            except ValueError as error:
                raise BadAnswer(f"{self._session.url} is no Drey: /v1/keys: {error}") from error
            known = self._records.meet("keys", " ".join(served))
        return tuple(known.split())

    async def follow(self, note: str, *before: str | None) -> None:
        """Raises `BrokenLedger` unless this checkpoint extends those that came `before` it."""
        opened = cache(partial(_opened, keys=await self.keys()))
        for earlier in filter(None, before):
            await self._require_growth(opened(earlier), opened(note), earlier)
        # Other games, here or in another process, may have moved the kept one on meanwhile.
        while (kept := self.last_seen) != note:
            if kept and kept not in before:
                if opened(kept).size >= opened(note).size:
                    return await self._require_growth(opened(note), opened(kept), note)
                await self._require_growth(opened(kept), opened(note), kept)
            if await asyncio.to_thread(self._records.advance, "checkpoint", kept, note):
                break
        return None

    async def _require_growth(self, old: Checkpoint, new: Checkpoint, old_note: str) -> None:
        if new.size < old.size:
            detail = f"the ledger has shrunk from {old.size:,} entries to {new.size:,}"
            raise BrokenLedger(detail, old_note)
        if old != new and (old.origin != new.origin or not await self._extends(old, new)):
            detail = f"the ledger no longer begins with the {old.size:,} entries that it had"
            raise BrokenLedger(detail, old_note)

    async def _extends(self, old: Checkpoint, new: Checkpoint) -> bool:
        """Games that end together need the same tiles, but none fails on one that was kept."""
        wanted = tiles_for_path(old.size - 1, new.size)
        async with self._one_download:
            self._tiles = {tile.full: self._tiles.get(tile.full, b"") for tile in wanted}
            if _proves({tile: await self._tile(tile) for tile in wanted}, old, new):
                return True
            self._tiles.clear()
            return _proves({tile: await self._tile(tile) for tile in wanted}, old, new)

    async def _tile(self, tile: Tile) -> bytes:
        if _is_whole(tile, kept := tile.cut_from(self._tiles.get(tile.full, b""))):
            return kept
        served = self._tiles[tile.full] = await self._session.download(f"/ledger/{tile.path}")
        return served


def _is_whole(tile: Tile, content: bytes) -> bool:
    return len(content) == tile.width * HASH_BYTES


def _proves(tiles: dict[Tile, bytes], old: Checkpoint, new: Checkpoint) -> bool:
    if not all(map(_is_whole, tiles, tiles.values())):
        return False
    last, nodes = old.size - 1, nodes_in(tiles)
    way = nodes(0, last), last, new.size, inclusion_path(last, new.size, nodes)
    return root_by_path(*way) == new.root and earlier_root_by_path(*way) == old.root


def _opened(note: str, keys: tuple[str, ...]) -> Checkpoint:
    try:
        return open_checkpoint(note, keys)[0]
    except BadCheckpoint as error:
        raise BrokenLedger(f"a checkpoint fails: {error}", note) from error
