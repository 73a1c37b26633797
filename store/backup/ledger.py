"""The ledger's part in verifying and restoring a backup."""

from drey.domain.ledger.checkpoints import Checkpoint
from drey.domain.ledger.merkle import EMPTY_ROOT, Frontier, leaf_hash
from drey.store.backup.file import BackupReader, NotABackup
from drey.store.ledger.entry_index import place_name
from drey.store.ledger.ledger import Ledger


def require_whole(backup: BackupReader) -> None:
    saved, frontier = backup.header.ledger or Checkpoint("", 0, EMPTY_ROOT), Frontier()
    names: set[bytes] = set()
    for entries in backup.ledger_entries():
        for entry in entries:
            try:
                names.add(place_name(entry))
            except ValueError as error:
                raise NotABackup(f"entry {frontier.size} of its ledger is unreadable") from error
            frontier.append(leaf_hash(entry))
        if frontier.size > min(saved.size, 2 * len(names)):
            break  # No ledger repeats itself so, and a small file could go on for hours.
    if (frontier.size, frontier.root) != (saved.size, saved.root):
        raise NotABackup("its ledger's entries do not add up to the root in its first line")


async def restore(ledger: Ledger, origin: str, backup: BackupReader) -> str | None:
    """Adds what the ledger lacks, or says why the two ledgers are not one."""
    start = 0
    for entries in backup.ledger_entries():
        while True:
            await ledger.seal()
            end = min((await ledger.checkpoint()).size, start + len(entries))
            had = [entry async for some in ledger.entries(start, end) for entry in some]
            for index, (ours, theirs) in enumerate(zip(had, entries, strict=False), start):
                if ours != theirs:
                    return (
                        f"this Redis's ledger is kept, and from entry {index} on the backup's is "
                        "another. To go on with the backup's, import into an empty Redis"
                    )
            if await ledger.enter(entries[len(had) :], origin, at=end) or had == entries:
                break
        start += len(entries)
    if start and origin:
        await ledger.tiles.rename(origin)
    return None
