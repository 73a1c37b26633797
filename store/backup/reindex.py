"""Checks every stream and the ledger, and rebuilds all that derives from them."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from drey.store.backup.losses import reserve_lost_handles, tables_lost
from drey.store.backup.tally import Tally
from drey.store.errors import LedgerDamaged
from drey.store.log.event_log import EventLog
from drey.store.store import Store
from drey.store.tables.stored_table import StoredTable


class Rederiving:
    """Goes through streams one by one, and then writes what it takes all of them to know."""

    def __init__(self, store: Store, tally: Tally) -> None:
        self._store = store
        self._tally = tally
        self._public_keys: set[str] = set()
        self._players: set[str] = set()

    async def mend_ledger(self, saved: Iterable[list[bytes]] = ()) -> bool:
        """Says whether it is sound now."""
        try:
            await self._store.ledger.mend(saved)
        except LedgerDamaged as error:
            self._tally.faults.append(str(error))
            return False
        return True

    async def stream(self, log: EventLog[Any], id: str) -> None:
        while not await log.rederive_whole(whole := await log.read_whole(id)):
            pass
        if isinstance(snapshot := whole.snapshot, StoredTable):
            self._players.update(snapshot.table.ever_players)
            if ending := snapshot.table.ending:
                self._public_keys.add(ending.public_key)

    async def finish(self, *, with_ledger: bool) -> None:
        store = self._store
        await store.tournaments.reindex()
        await store.signers.restore(None, sorted(self._public_keys))
        size = (await store.ledger.checkpoint()).size if with_ledger else 0
        players = await reserve_lost_handles(store, size, self._players)
        tables = await tables_lost(store, size, await store.tables.all_ids())
        self._tally.warnings += filter(None, (players, tables))


async def reindex(store: Store, tally: Tally) -> None:
    async def rederive(log: EventLog[Any], id: str) -> str:
        await rederiving.stream(log, id)
        return "reindexed" if log is store.tables else "checked"

    await store.archive.record()
    rederiving = Rederiving(store, tally)
    if is_sound := await rederiving.mend_ledger():
        await store.ratings.rebuild()
    for kind, log in store.logs.items():
        ids = await log.all_ids()
        await tally.each(ids, len(ids), partial(rederive, log), kind)
    await rederiving.finish(with_ledger=is_sound)
