"""Holding a server to the keys that a client first met, and to the ledger that it last saw."""

import asyncio

from drey.audit.reading.kept import read_keys
from drey.domain.ledger.checkpoints import BadCheckpoint, Checkpoint, open_checkpoint
from drey.domain.ledger.merkle import (
    HASH_BYTES,
    earlier_root_by_path,
    inclusion_path,
    root_by_path,
)
from drey.domain.ledger.tiles import nodes_in, tiles_for_path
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
        for earlier in filter(None, before):
            await self._require_growth(earlier, note)
        # Other games, here or in another process, may have moved the kept one on meanwhile.
        while (kept := self.last_seen) != note:
            if kept and kept not in before:
                if (await self._opened(kept)).size >= (await self._opened(note)).size:
                    return await self._require_growth(note, kept)
                await self._require_growth(kept, note)
            self._records.advance("checkpoint", kept, note)
        return None

    async def _require_growth(self, earlier: str, later: str) -> None:
        old, new = await self._opened(earlier), await self._opened(later)
        if new.size < old.size:
            detail = f"the ledger has shrunk from {old.size:,} entries to {new.size:,}"
            raise BrokenLedger(detail, earlier)
        if old != new and (old.origin != new.origin or not await self._extends(old, new)):
            detail = f"the ledger no longer begins with the {old.size:,} entries that it had"
            raise BrokenLedger(detail, earlier)

    async def _extends(self, old: Checkpoint, new: Checkpoint) -> bool:
        last = old.size - 1
        wanted = list(tiles_for_path(last, new.size))
        served = await asyncio.gather(
            *(self._session.download(f"/ledger/{t.path}") for t in wanted)
        )
        tiles = dict(zip(wanted, served, strict=True))
        if any(len(content) != tile.width * HASH_BYTES for tile, content in tiles.items()):
            return False
        nodes = nodes_in(tiles)
        way = nodes(0, last), last, new.size, inclusion_path(last, new.size, nodes)
        return root_by_path(*way) == new.root and earlier_root_by_path(*way) == old.root

    async def _opened(self, note: str) -> Checkpoint:
        try:
            return open_checkpoint(note, await self.keys())[0]
        except BadCheckpoint as error:
            raise BrokenLedger(f"a checkpoint fails: {error}", note) from error
