"""Writes a backup of every stream, in Redis or in the archive, and of the ledger.

Only what would be restored is written, and an earlier backup is kept if it may hold more.
"""

from functools import partial
from pathlib import Path
from typing import Any

from drey.files.atomic import sync_folder
from drey.store.backup.file import (
    BACKUP_FORMAT,
    BackupReader,
    Header,
    NotABackup,
    SavedStream,
    writing_backup,
)
from drey.store.backup.losses import some_of, tables_lost
from drey.store.backup.tally import LeftAlone, Tally
from drey.store.backup.verifying import Auditor, fault_in
from drey.store.errors import Damaged, LedgerDamaged
from drey.store.log.event_log import EventLog
from drey.store.store import Store
from drey.store.tables.codec import TABLE


async def export(store: Store, path: Path, auditor: Auditor, tally: Tally) -> None:
    # The ledger comes first, so that it closes no table which the backup holds in play.
    try:
        checkpoint = await store.ledger.checkpoint()
        async for _ in store.ledger.entries(0, checkpoint.size):
            pass
    except LedgerDamaged as error:
        checkpoint = None
        tally.faults.append(str(error))
    size = checkpoint.size if checkpoint else 0
    header = Header(BACKUP_FORMAT, *await store.signers.read(), checkpoint)
    written = path.with_name(f"{path.name}.partial") if path.exists() else path
    found: set[tuple[str, str]] = set()
    with writing_backup(written, header) as backup:
        async for entries in store.ledger.entries(0, size):
            backup.add_entries(entries)

        async def save(log: EventLog[Any], id: str) -> str:
            saved = SavedStream(log.codec.kind, id, (await log.read_whole(id)).entries)
            if fault := fault_in(store, saved, auditor):
                raise Damaged(id, fault, saved.kind)
            try:
                backup.add(*saved)
            except NotABackup as error:
                raise LeftAlone(id, f"it is too long for a backup: {error}", saved.kind) from None
            return "exported"

        for kind, log in reversed(store.logs.items()):
            ids = [id for id in await log.all_ids() if not await log.is_erased(id)]
            found.update((kind, id) for id in ids)
            await tally.each(ids, len(ids), partial(save, log), kind)

    lost = await tables_lost(store, size, [id for kind, id in found if kind == TABLE])
    if lost and (why := await store.archive.out_of_reach()):
        tally.faults.append(f"{lost}: {why}")
    elif lost:
        tally.warnings.append(lost)
    if written == path:
        return
    if gone := [
        f"{kind} {id}"
        for kind, id in _only_in(path, found)
        if not (kind in store.logs and await store.logs[kind].is_erased(id))
    ]:
        tally.faults.append(
            f"{path} holds what this server has lost: {some_of(gone)}. `drey import` restores "
            "that, or delete the file to go on without"
        )
    if tally.faults:
        tally.faults.append(f"{path} is kept, and all that is sound is in {written}")
    else:
        written.replace(path)
        sync_folder(path.parent)


def _only_in(earlier: Path, found: set[tuple[str, str]]) -> list[tuple[str, str]]:
    try:
        with earlier.open("rb") as file:
            streams = BackupReader(file).streams()
            return [(kind, id) for kind, id, _ in streams if (kind, id) not in found]
    except NotABackup:
        return []
