"""What an operator does to all streams: back up, restore, archive and reindex.

Each is safe beside running servers and can be run again. A fault in one stream is reported, and
the others go on.
"""

import asyncio
import re
import sys
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Container
from functools import partial
from pathlib import Path
from typing import Any

from drey.domain.record.secret import SECRET_BYTES, Secret
from drey.domain.terms import Millis
from drey.store.atomic_files import sync_folder
from drey.store.backup import ledger
from drey.store.backup.file import BACKUP_FORMAT, BackupReader, Header, SavedStream, writing_backup
from drey.store.backup.tally import TOO_NEW, LeftAlone, Tally
from drey.store.errors import BadSetting, Damaged, NoSuchStream, TooNew
from drey.store.ids import DIGEST_BYTES
from drey.store.log.codec import SnapshotT
from drey.store.log.entries import Entry
from drey.store.log.event_log import Change, EventLog
from drey.store.redis import keys
from drey.store.store import Store
from drey.store.tables.archive import Archive
from drey.store.tables.codec import TABLE
from drey.store.tables.stored_table import StoredTable

Auditor = Callable[[list[bytes], Secret], object | None]
"""Gives the first fault in a table's lines, if there is one."""

_FOLLOWERS_SECONDS = 5.0
"""Running servers pass a table's end within this time, so it is worth waiting once."""
_PAUSE_SECONDS = 0.05
_ENDS_WITH_HASH = re.compile(rb'"hash":"[0-9a-f]{64}"}')


async def export(store: Store, path: Path, tally: Tally) -> None:
    """An earlier file may be the only sound copy of a damaged table, so then it is kept."""
    # The ledger comes first, so that it closes no table which the backup holds in play.
    checkpoint = await store.ledger.checkpoint()
    header = Header(BACKUP_FORMAT, *await store.signers.read(), checkpoint)
    written = path.with_name(f"{path.name}.partial") if path.exists() else path
    with writing_backup(written, header) as backup:
        await ledger.save(store.ledger, checkpoint.size, backup)

        async def save(log: EventLog[Any], id: str) -> str:
            backup.add(log.codec.kind, id, (await _whole(log, id))[1])
            return "exported"

        for log in reversed(store.logs):
            await _each_stream(log, tally, partial(save, log))
    if written != path:
        if tally.faults:
            tally.faults.append(f"{path} is kept, and the sound tables are in {written}")
        else:
            written.replace(path)
            sync_folder(path.parent)


def verify(
    store: Store, backup: BackupReader, auditor: Auditor, tally: Tally
) -> set[tuple[str, str]]:
    """Reports each stream in a backup that does not verify, and gives their kinds and ids."""
    ledger.require_whole(backup)
    count, unsound = sum(1 for _ in backup.streams()), set()
    for done, saved in enumerate(backup.streams()):
        tally.show(done, count, "histories verified")
        if fault := _fault_in(store, saved, auditor):
            tally.faults.append(f"{saved.kind} {saved.id} does not verify: {fault}")
            unsound.add((saved.kind, saved.id))
    return unsound


async def restore(
    store: Store, backup: BackupReader, unsound: Container[tuple[str, str]], tally: Tally
) -> None:
    """For a backup that `verify` has been through."""
    if store.archive is None and await store.link.call("EXISTS", keys.HAS_ARCHIVE):
        raise BadSetting(
            "tables have been archived from this Redis, so --archive-dir is needed: without it, "
            "one that has ended since the backup would be put back in play"
        )

    async def put_back(log: EventLog[Any], saved: SavedStream) -> str:
        kind, id, entries = saved
        after = log.codec.folded(id, None, entries)
        while True:
            try:
                present, had = await _whole(log, id, store.archive if kind == TABLE else None)
            except NoSuchStream:
                present, had = None, []
            if any(ours != theirs for ours, theirs in zip(had, entries, strict=False)):
                raise LeftAlone(id, "the backup holds a different history of it", kind)
            if len(had) >= len(entries):
                await log.restore(id, present, Change((), present))
                return "already there"
            if await log.restore(id, present, Change(entries[len(had) :], after)):
                tally.reopened += kind == TABLE and not had and not after.is_final
                return "brought up to date" if had else "restored"

    theirs = backup.header.current_key
    await store.signers.restore(theirs, backup.header.keys)
    ours, _ = await store.signers.read()
    if theirs not in (None, ours):
        tally.warnings.append(
            f"the backup was made under the server key {theirs}, but its tables in play will be "
            f"signed by this Redis's. To go back to that key, restart with its --key-file and "
            f"--retire-key {ours}"
        )
    # Before any table, which the followers would enter in an order of their own.
    if (saved_ledger := backup.header.ledger) and (
        fault := await ledger.restore(store.ledger, saved_ledger.origin, backup.ledger_entries())
    ):
        tally.warnings.append(fault)
    await store.ratings.catch_up()
    totals = Counter(saved.kind for saved in backup.streams() if saved[:2] not in unsound)
    for log in store.logs:
        kind = log.codec.kind
        sound = (s for s in backup.streams() if s.kind == kind and s[:2] not in unsound)
        await tally.each(sound, totals[kind], partial(put_back, log), kind)
    await store.tournaments.reindex()
    await _announce_archived(store, tally)


async def archive_ended(
    store: Store, archive: Archive, ended_by: Millis, auditor: Auditor, tally: Tally
) -> None:
    patience = time.monotonic() + _FOLLOWERS_SECONDS

    async def move(table_id: str) -> str:
        ended_at = await store.tables.ended_at(table_id)
        if ended_at is None or ended_at > ended_by:
            return "kept in Redis"
        stored, entries = await _whole(store.tables, table_id)
        while await store.outboxes.has_news_of(table_id):
            if time.monotonic() > patience:
                return "kept for a server's followers"
            await asyncio.sleep(_PAUSE_SECONDS)
        if fault := _fault_in(store, SavedStream(TABLE, table_id, entries), auditor):
            raise LeftAlone(table_id, fault)
        await asyncio.to_thread(_file_away, archive, table_id, entries)
        await store.link.call("SET", keys.HAS_ARCHIVE, 1, durable=True)
        await store.tables.drop(stored.table)
        return "archived"

    is_first = not await store.link.call("EXISTS", keys.HAS_ARCHIVE)
    await _each_stream(store.tables, tally, move)
    await store.ledger.tiles.move_full(archive, (await store.ledger.checkpoint()).size)
    if is_first and await store.link.call("EXISTS", keys.HAS_ARCHIVE):
        tally.warnings.append(
            "a server serves these tables only if it was started with --archive-dir "
            f"{archive.folder}. Restart any that was not: to its players and auditors they are "
            "gone until then"
        )


async def reindex(store: Store, tally: Tally) -> None:
    signers: set[str] = set()

    async def rederive(log: EventLog[Any], id: str) -> str:
        while True:
            found, _ = await _whole(log, id)
            if await log.restore(id, found, Change((), found)):
                if isinstance(found, StoredTable) and found.table.ending:
                    signers.add(found.table.ending.public_key)
                return "reindexed" if log is store.tables else "checked"

    if fault := await ledger.reindex(store):
        tally.faults.append(fault)
    for log in store.logs:
        await _each_stream(log, tally, partial(rederive, log))
    await store.tournaments.reindex()
    await _announce_archived(store, tally)
    await store.signers.restore(None, sorted(signers))


async def _announce_archived(store: Store, tally: Tally) -> None:
    """What spans tables is also made of those that have left Redis."""
    if store.archive is None:
        return
    for shard in range(keys.SHARDS):
        table_ids = await asyncio.to_thread(store.archive.table_ids, shard)
        await asyncio.gather(*map(store.outboxes.announce, table_ids))
        tally.show(shard + 1, keys.SHARDS, "shards of the archive")


async def _each_stream(
    log: EventLog[Any], tally: Tally, step: Callable[[str], Awaitable[str]]
) -> None:
    ids = sorted({id async for id in log.streams.ids()})
    await tally.each(ids, len(ids), step, log.codec.kind)


async def _whole(
    log: EventLog[SnapshotT], id: str, archive: Archive | None = None
) -> tuple[SnapshotT, list[Entry]]:
    """A stream at one moment, checked from its first entry."""
    found = await log.streams.read(id, room=sys.maxsize)
    entries = found.entries if found else archive.read(id) if archive else None
    if entries is None:
        raise NoSuchStream
    try:
        return log.codec.folded(id, None, entries), entries
    except TooNew:
        raise LeftAlone(id, TOO_NEW, log.codec.kind) from None


def _fault_in(store: Store, saved: SavedStream, auditor: Auditor) -> str | None:
    kind, id, entries = saved
    codec = next((log.codec for log in store.logs if log.codec.kind == kind), None)
    if codec is None:
        return TOO_NEW
    if not keys.STREAM_ID.fullmatch(id):
        return f"that is not a {kind}'s id"
    if any(len(entry.retry) not in (0, 2 * DIGEST_BYTES) for entry in entries):
        return "the record of an idempotency key is malformed"
    if kind == TABLE:
        if not entries or len(entries[0].secret) != SECRET_BYTES or not entries[0].token:
            return "its secret or its host's token is missing"
        if fault := auditor([entry.line for entry in entries], Secret(entries[0].secret)):
            return str(fault)
    try:
        codec.folded(id, None, entries)
    except Damaged as error:
        return error.fault
    except TooNew:
        return TOO_NEW
    # The scripts read a hash from the end of its line, which a reformatted one would not have.
    if not all(
        _ENDS_WITH_HASH.fullmatch(entry.line[-74:]) and b"\r" not in entry.line for entry in entries
    ):
        return "its events were reformatted"
    return None


def _file_away(archive: Archive, table_id: str, entries: list[Entry]) -> None:
    try:
        earlier = archive.read(table_id)
    except Damaged:
        earlier = None
    if earlier is not None and earlier != entries:
        raise LeftAlone(table_id, "the archive holds a different history of it")
    # Written even if it is there: a run that died may have left it unsynced.
    archive.write(table_id, entries)
    if archive.read(table_id) != entries:
        raise LeftAlone(table_id, "its file does not read back as it was written")
