"""Finds the tables and players that are named somewhere, and whose own streams are gone."""

from collections.abc import Collection, Iterable

from drey.domain.ledger.entries import Opened, decode_entry, table_hash
from drey.domain.players.handles import handle_key
from drey.domain.voice import counted
from drey.store.store import Store

_MOST_NAMED = 5


def some_of(names: Collection[str]) -> str:
    rest = len(names) - _MOST_NAMED
    return ", ".join(sorted(names)[:_MOST_NAMED]) + (f" and {rest:,} more" if rest > 0 else "")


async def tables_lost(store: Store, size: int, table_ids: Iterable[str]) -> str | None:
    """Says which tables of the ledger's first entries are not among these, if any."""
    found, lost = set(map(table_hash, table_ids)), set()
    async for entries in store.ledger.entries(0, size):
        missing = (each for each in map(decode_entry, entries) if each.table_hash not in found)
        lost |= {each.table or f"SHA-256 {each.table_hash[:16]}" for each in missing}
    if not lost:
        return None
    where = "that neither Redis nor the archive holds"
    return f"the ledger names {counted(len(lost), 'table')} {where} ({some_of(lost)})"


async def reserve_lost_handles(store: Store, size: int, seated: Iterable[str]) -> str | None:
    """Keeps strangers from the games and the ratings of players who have no account here."""
    named = set(map(handle_key, seated))
    async for entries in store.ledger.entries(0, size):
        for entry in map(decode_entry, entries):
            named.update(map(handle_key, entry.players if isinstance(entry, Opened) else ()))
    lost = named - set(await store.accounts.log.all_ids())
    for handle in lost:
        await store.accounts.reserve(handle)
    if not lost:
        return None
    return (
        f"tables name {counted(len(lost), 'player')} whose account is missing ({some_of(lost)}). "
        "Nobody can register such a handle: import a backup that has it, or give it back to its "
        "owner with `drey players add`"
    )
