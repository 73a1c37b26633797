"""What an operator does to all tables: back up, restore, archive and reindex.

Each is safe beside running servers and can be run again. A fault in one table is reported, and
the others go on.
"""

import asyncio
import re
import sys
import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from pathlib import Path

from drey.domain.record.secret import SECRET_BYTES, Secret
from drey.domain.terms import Millis
from drey.store.backup import journals, ledger
from drey.store.backup.file import BACKUP_FORMAT, BackupReader, Header, writing_backup
from drey.store.backup.tally import TOO_NEW, LeftAlone, Tally
from drey.store.errors import BadSetting, Damaged, NoSuchTable, TooNew
from drey.store.files import sync_folder
from drey.store.ids import DIGEST_BYTES
from drey.store.redis import keys
from drey.store.store import Store
from drey.store.tables.archive import Archive
from drey.store.tables.entries import Entry, StoredTable, folded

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

        async def save(table_id: str) -> str:
            backup.add(table_id, (await _whole(store, table_id))[1])
            return "exported"

        # So no journal knows more of a table than the backup does, and every player is there.
        await journals.export([store.tournaments.journals], backup, tally)
        await _each_table(store, tally, save)
        await journals.export([store.accounts.journals], backup, tally)
    if written != path:
        if tally.faults:
            tally.faults.append(f"{path} is kept, and the sound tables are in {written}")
        else:
            written.replace(path)
            sync_folder(path.parent)


def unsound_tables(
    backup: BackupReader, auditor: Auditor, tally: Tally
) -> tuple[int, dict[str, str]]:
    """How many tables a backup holds, and the fault of each that does not verify."""
    ledger.require_whole(backup)
    count, faults = sum(1 for _ in backup.tables()), {}
    for done, (table_id, entries) in enumerate(backup.tables()):
        tally.show(done, count, "tables verified")
        if fault := _fault_in(table_id, entries, auditor):
            faults[table_id] = fault
    return count, faults


async def restore(
    store: Store, backup: BackupReader, total: int, skipped: Iterable[str], tally: Tally
) -> None:
    """For a backup that `unsound_tables` has been through."""
    if store.archive is None and await store.link.call("EXISTS", keys.HAS_ARCHIVE):
        raise BadSetting(
            "tables have been archived from this Redis, so --archive-dir is needed: without it, "
            "one that has ended since the backup would be put back in play"
        )
    unsound = set(skipped)

    async def put_back(saved: tuple[str, list[Entry]]) -> str:
        table_id, entries = saved
        table = folded(table_id, None, entries).table
        while True:
            try:
                present, had = await _whole(store, table_id, or_archived=True)
            except NoSuchTable:
                if await store.streams.append(None, entries, table, is_retold=True):
                    tally.reopened += not table.is_over
                    return "restored"
                continue
            if any(ours != theirs for ours, theirs in zip(had, entries, strict=False)):
                raise LeftAlone(table_id, "the backup holds a different history of it")
            if len(had) >= len(entries):
                await store.streams.rederive(present.table)
                return "already there"
            if await store.streams.append(
                present.table, entries[len(had) :], table, is_retold=True
            ):
                return "brought up to date"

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
    await journals.restore([store.accounts.journals], backup, tally)
    sound = (saved for saved in backup.tables() if saved[0] not in unsound)
    await tally.each(sound, total - len(unsound), put_back)
    # After its tables, or a running server would open them anew, with other deals.
    await journals.restore([store.tournaments.journals], backup, tally)
    await store.tournaments.reindex()
    await _announce_archived(store, tally)


async def archive_ended(
    store: Store, archive: Archive, ended_by: Millis, auditor: Auditor, tally: Tally
) -> None:
    patience = time.monotonic() + _FOLLOWERS_SECONDS

    async def move(table_id: str) -> str:
        ended_at = await store.streams.ended_at(table_id)
        if ended_at is None or ended_at > ended_by:
            return "kept in Redis"
        stored, entries = await _whole(store, table_id)
        while table_id in await store.outboxes.waiting_tables(keys.shard_of(table_id)):
            if time.monotonic() > patience:
                return "kept for a server's followers"
            await asyncio.sleep(_PAUSE_SECONDS)
        if fault := _fault_in(table_id, entries, auditor):
            raise LeftAlone(table_id, fault)
        await asyncio.to_thread(_file_away, archive, table_id, entries)
        await store.link.call("SET", keys.HAS_ARCHIVE, 1, durable=True)
        await store.streams.drop(stored.table)
        return "archived"

    is_first = not await store.link.call("EXISTS", keys.HAS_ARCHIVE)
    await _each_table(store, tally, move)
    await store.ledger.tiles.move_full(archive, (await store.ledger.checkpoint()).size)
    if is_first and await store.link.call("EXISTS", keys.HAS_ARCHIVE):
        tally.warnings.append(
            "a server serves these tables only if it was started with --archive-dir "
            f"{archive.folder}. Restart any that was not: to its players and auditors they are "
            "gone until then"
        )


async def reindex(store: Store, tally: Tally) -> None:
    signers: set[str] = set()

    async def rederive(table_id: str) -> str:
        while True:
            table = (await _whole(store, table_id))[0].table
            if await store.streams.rederive(table):
                signers.update([table.ending.public_key] if table.ending else [])
                return "reindexed"

    if fault := await ledger.reindex(store):
        tally.faults.append(fault)
    await journals.check(store.journals, tally)
    await store.tournaments.reindex()
    await _each_table(store, tally, rederive)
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


async def _each_table(store: Store, tally: Tally, step: Callable[[str], Awaitable[str]]) -> None:
    table_ids = sorted({table_id async for table_id in store.streams.table_ids()})
    await tally.each(table_ids, len(table_ids), step)


async def _whole(
    store: Store, table_id: str, *, or_archived: bool = False
) -> tuple[StoredTable, list[Entry]]:
    found = await store.streams.read(table_id, room=sys.maxsize)
    entries = None if found is None else found.entries
    if entries is None and or_archived and store.archive is not None:
        entries = store.archive.read(table_id)
    if entries is None:
        raise NoSuchTable
    try:
        return folded(table_id, None, entries), entries
    except TooNew:
        raise LeftAlone(table_id, TOO_NEW) from None


def _fault_in(table_id: str, entries: Sequence[Entry], auditor: Auditor) -> str | None:
    if not keys.TABLE_ID.fullmatch(table_id):
        return "that is not a table's id"
    if not entries or len(entries[0].secret) != SECRET_BYTES or not entries[0].token:
        return "its secret or its host's token is missing"
    if any(len(entry.retry) not in (0, 2 * DIGEST_BYTES) for entry in entries):
        return "the record of an idempotency key is malformed"
    if fault := auditor([entry.line for entry in entries], Secret(entries[0].secret)):
        return str(fault)
    try:
        folded(table_id, None, entries)
    except Damaged as error:
        return str(error)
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
