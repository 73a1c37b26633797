"""Moves ended tables, epilogues, learners and the ledger's full tiles into the archive.

A table waits until every follower has passed its end. Its chain is checked, both its files are
synced and read back, and only then is its stream dropped.
"""

import asyncio
import fcntl
import logging
import time
from collections.abc import Iterable

from drey.domain.table.epilogue import Epilogue
from drey.domain.terms import Millis
from drey.files.atomic import make_folder
from drey.store import clock
from drey.store.backup.tally import LeftAlone, Tally
from drey.store.errors import (
    REDIS_FAILURES,
    ArchiveUnreadable,
    BadSetting,
    Damaged,
    NoSuchStream,
    TooNew,
)
from drey.store.log.entries import Entry
from drey.store.redis import keys
from drey.store.redis.link import text_of
from drey.store.store import Store
from drey.store.tables.archive import Archive
from drey.store.tables.archived_log import ArchivedLog
from drey.store.tables.codec import TABLE

log = logging.getLogger("drey.archive")

_FOLLOWERS_SECONDS = 5.0
"""Running servers pass a table's end within this time, so it is worth waiting once."""
_PAUSE_SECONDS = 0.05
_LONGEST_PAUSE_SECONDS = 15.0
_AT_ONCE = 256
_PUT_OFF: Millis = 3_600_000
_TIDY_SECONDS = 3600


class Archiver:
    """Any number may run at once."""

    def __init__(self, store: Store, *, in_data_folder: bool = False) -> None:
        self._store = store
        self._in_data_folder = in_data_folder

    async def move_all(self, ended_by: Millis, tally: Tally) -> None:
        """Looks at every table in Redis."""
        store, archive = self._store, await self._opened()
        wait_until = time.monotonic() + _FOLLOWERS_SECONDS

        async def move(table_id: str) -> str:
            ended_at = await store.tables.ended_at(table_id)
            if ended_at is None or ended_at > ended_by:
                return "kept in Redis"
            while table_id in await store.outboxes.ids_with_news(keys.shard_of(table_id)):
                if time.monotonic() > wait_until:
                    return "kept for a server's followers"
                await asyncio.sleep(_PAUSE_SECONDS)
            await self._move(archive, table_id)
            return "archived"

        ids = sorted({id async for id in store.tables.streams.ids()})
        await tally.each(ids, len(ids), move)
        while await self.move_due(ended_by, with_tables=False):
            pass
        await self._move_tiles(archive)

    async def run(self, after_seconds: float) -> None:
        """Moves each table so long after its end, until it is cancelled. It outlasts any outage."""
        trouble, tidy_at = "", 0.0
        while True:
            try:
                await self._store.link.topology.refresh()
                while await self.move_due(clock.now() - round(after_seconds * 1000)):
                    pass
                if time.monotonic() >= tidy_at:
                    await self._store.feeds.drop_quiet()
                    tidy_at = time.monotonic() + _TIDY_SECONDS
                trouble = ""
            except (OSError, ArchiveUnreadable) as error:
                if trouble != (trouble := getattr(error, "strerror", None) or str(error)):
                    log.warning("ended tables stay in Redis until the archive works: %s", trouble)
            except REDIS_FAILURES:
                pass  # The API processes tell of an outage.
            await asyncio.sleep(min(_LONGEST_PAUSE_SECONDS, max(after_seconds, 1)))

    async def move_due(self, ended_by: Millis, *, with_tables: bool = True) -> int:
        """Some of the streams that are listed as due. It writes nothing if there are none."""
        span, call = ("-inf", ended_by, "BYSCORE", "LIMIT", 0, _AT_ONCE), self._store.link.call
        shards = range(keys.SHARDS)
        due = await asyncio.gather(*(call("ZRANGE", keys.ended(shard), *span) for shard in shards))
        if not any(due):
            return 0
        archive = await self._opened()

        async def move_shard(shard: int) -> int:
            awaited, moved = await self._store.outboxes.ids_with_news(shard), 0
            for member in due[shard]:
                kind, _, id = text_of(member).rpartition(":")
                if id in awaited or not (kind or with_tables):
                    continue
                try:
                    if kind:
                        moved += await self._move_so_far(archive.of(kind), id)
                    else:
                        await self._move(archive, id)
                        moved += 1
                except NoSuchStream:
                    await call("ZREM", keys.ended(shard), member)
                except (Damaged, LeftAlone, TooNew) as error:
                    log.error("%s %s is not archived: %s", kind or TABLE, id, error)
                    await call("ZADD", keys.ended(shard), "XX", ended_by + _PUT_OFF, member)
            return moved

        # Side by side, since most of the time is spent waiting for the disk.
        moved = sum(await asyncio.gather(*(move_shard(shard) for shard in shards if due[shard])))
        await self._move_tiles(archive)
        return moved

    async def _opened(self) -> Archive:
        """Its folder is on record before anything is only there."""
        folders = self._store.archive
        if folders.given is not None:
            make_folder(folders.given)
        elif why := await folders.out_of_reach():
            raise BadSetting(why)
        await folders.record(in_data_folder=self._in_data_folder)
        return await folders.all()

    async def _move(self, archive: Archive, table_id: str) -> None:
        store = self._store
        whole = await store.tables.read_whole(table_id)
        if not (table := whole.snapshot.table).is_over:
            raise NoSuchStream  # A backup has put it back in play.
        if not whole.is_archived:
            await asyncio.to_thread(_write, archive, table_id, whole.entries)
        await self._forget(table_id, table.ever_players)
        await store.tables.drop(table_id)

    async def _move_so_far(self, archive: Archive, id: str) -> bool:
        """False if the stream has grown meanwhile, and so is still due."""
        if not isinstance(log := self._store.logs.get(archive.kind), ArchivedLog):
            raise NoSuchStream
        if await log.is_erased(id):
            await asyncio.to_thread(archive.remove, id)
            await log.erase(id)
            raise NoSuchStream
        whole = await log.read_whole(id)
        await asyncio.to_thread(_write_in_turn, archive, id, whole.entries)
        if isinstance(state := whole.snapshot.state, Epilogue):
            await self._forget(id, (claim.player.handle for claim in state.claims))
        return await log.trim(id, whole.snapshot.tip)

    async def _forget(self, table_id: str, handles: Iterable[str]) -> None:
        for handle in handles:
            await self._store.feeds.forget_table(handle, table_id)

    async def _move_tiles(self, archive: Archive) -> None:
        ledger = self._store.ledger
        size = (await ledger.checkpoint()).size
        for tile in await ledger.tiles.in_redis():
            if tile.end <= size:
                await asyncio.to_thread(archive.write_tile, tile.path, await ledger.tile(tile))
                await ledger.tiles.drop(tile)


def _write_in_turn(archive: Archive, id: str, entries: list[Entry]) -> None:
    """For a file that grows, which a slower archiver would otherwise shorten."""
    make_folder(folder := archive.history_path(id).parent)
    with (folder / ".lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        _write(archive, id, entries)


def _write(archive: Archive, id: str, entries: list[Entry]) -> None:
    try:
        earlier = archive.read(id) or []
    except Damaged:
        earlier = []
    if (shared := min(len(earlier), len(entries))) and not earlier[shared - 1].resembles(
        entries[shared - 1]
    ):
        raise LeftAlone(id, "the archive holds a different history of it", archive.kind)
    if archive.kind != TABLE and earlier[: len(entries)] == entries:
        entries = earlier
    # Written even if it is there: a run that died may have left it unsynced.
    archive.write(id, entries)
    if archive.read(id) != entries:
        raise LeftAlone(id, "its file does not read back as it was written", archive.kind)
