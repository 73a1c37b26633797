"""The ledger's part in backing up, restoring and reindexing."""

from collections.abc import Iterable

from drey.domain.ledger.entries import decode_entry
from drey.domain.ledger.merkle import Frontier, leaf_hash
from drey.domain.ledger.tiles import ENTRIES, Tile, edge_of, extended
from drey.store.backup.file import BackupReader, BackupWriter, NotABackup
from drey.store.ledger.ledger import Ledger, place_name
from drey.store.redis import keys
from drey.store.store import Store


async def save(ledger: Ledger, size: int, backup: BackupWriter) -> None:
    async for entries in ledger.tiles.entries(0, size):
        backup.add_entries(entries)


def require_whole(backup: BackupReader) -> None:
    frontier = Frontier()
    for entries in backup.ledger_entries():
        for entry in entries:
            try:
                decode_entry(entry)
            except ValueError as error:
                raise NotABackup(f"entry {frontier.size} of its ledger is unreadable") from error
            frontier.append(leaf_hash(entry))
    saved = backup.header.ledger
    if (frontier.size, frontier.root) != (
        (saved.size, saved.root) if saved else (0, Frontier().root)
    ):
        raise NotABackup("its ledger's entries do not add up to the root in its first line")


async def restore(ledger: Ledger, origin: str, bundles: Iterable[list[bytes]]) -> str | None:
    """Adds what the ledger lacks, or says why the two ledgers are not one."""
    start = 0
    for entries in bundles:
        while True:
            await ledger.seal()
            end = min((await ledger.checkpoint()).size, start + len(entries))
            had = [entry async for some in ledger.tiles.entries(start, end) for entry in some]
            for index, (ours, theirs) in enumerate(zip(had, entries, strict=False), start):
                if ours != theirs:
                    return (
                        f"this Redis's ledger is kept, and from entry {index} on the backup's is "
                        "another. To go on with the backup's, import into an empty Redis"
                    )
            if await ledger.enter(entries[len(had) :], origin, at=end) or had == entries:
                break
        start += len(entries)
    return None


async def reindex(store: Store) -> str | None:
    """Rebuilds tiles of hashes, places and ratings from the entries, unless those are damaged."""
    await store.ledger.seal()
    checkpoint, frontier = await store.ledger.checkpoint(), Frontier()
    async for entries in store.ledger.tiles.entries(0, checkpoint.size):
        for entry in entries:
            frontier.append(leaf_hash(entry))
    if frontier.root != checkpoint.root:
        return "the ledger's entries do not add up to its root: restore it from a backup"
    size, tiles = 0, dict[Tile, bytes]()
    async for entries in store.ledger.tiles.entries(0, checkpoint.size):
        tiles = extended(size, {tile: tiles[tile] for tile in edge_of(size)}, entries)
        places = [part for n, entry in enumerate(entries, size) for part in (place_name(entry), n)]
        await store.link.call("HSET", keys.LEDGER_PLACES, *places)
        size += len(entries)
        for tile, content in tiles.items():
            if tile.level != ENTRIES and (tile == tile.full or size == checkpoint.size):
                await store.ledger.tiles.mend(tile, content)
    await store.ratings.rebuild()
    return None
