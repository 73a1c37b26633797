"""Moves ended tables and the ledger's full tiles out of Redis, into the archive.

A table waits until every follower has passed its end. Its chain is checked, both its files are
synced and read back, and only then is its stream dropped.
"""

import asyncio
import logging
import time

from drey.domain.terms import Millis
from drey.store import clock
from drey.store.atomic_files import make_folder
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

log = logging.getLogger("drey.archive")

_FOLLOWERS_SECONDS = 5.0
"""Running servers pass a table's end within this time, so it is worth waiting once."""
_PAUSE_SECONDS = 0.05
_LONGEST_PAUSE_SECONDS = 15.0
_AT_ONCE = 256
_PUT_OFF: Millis = 3_600_000
_TIDY_SECONDS = 3600


class Archiver:
    """Any number may run at once, since all write the same files."""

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

    async def move_due(self, ended_by: Millis) -> int:
        """Some of the tables that are listed as ended. It writes nothing if there are none."""
        link, archive, moved = self._store.link, None, 0
        span = "-inf", ended_by, "BYSCORE", "LIMIT", 0, _AT_ONCE
        reads = (link.call("ZRANGE", keys.ended(shard), *span) for shard in range(keys.SHARDS))
        for shard, due in enumerate(await asyncio.gather(*reads)):
            awaited = await self._store.outboxes.ids_with_news(shard) if due else set()
            for member in due:
                if (table_id := text_of(member)) in awaited:
                    continue
                archive = archive or await self._opened()
                try:
                    await self._move(archive, table_id)
                    moved += 1
                except NoSuchStream:
                    await link.call("ZREM", keys.ended(shard), member)
                except (Damaged, LeftAlone, TooNew) as error:
                    log.error("table %s is not archived: %s", table_id, error)
                    await link.call("ZADD", keys.ended(shard), "XX", ended_by + _PUT_OFF, member)
        if archive is not None:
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
        for handle in table.ever_players:
            await store.feeds.forget_table(handle, table_id)
        await store.tables.drop(table_id)

    async def _move_tiles(self, archive: Archive) -> None:
        ledger = self._store.ledger
        size = (await ledger.checkpoint()).size
        for tile in await ledger.tiles.in_redis():
            if tile.end <= size:
                await asyncio.to_thread(archive.write_tile, tile.path, await ledger.tile(tile))
                await ledger.tiles.drop(tile)


def _write(archive: Archive, table_id: str, entries: list[Entry]) -> None:
    try:
        earlier = archive.read(table_id) or []
    except Damaged:
        earlier = []
    if (shared := min(len(earlier), len(entries))) and not earlier[shared - 1].resembles(
        entries[shared - 1]
    ):
        raise LeftAlone(table_id, "the archive holds a different history of it")
    # Written even if it is there: a run that died may have left it unsynced.
    archive.write(table_id, entries)
    if archive.read(table_id) != entries:
        raise LeftAlone(table_id, "its file does not read back as it was written")
