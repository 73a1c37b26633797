"""Whose tables are whose.

A caller is an address. All that it causes, through any players or tournaments, shares the workers
as one. An owner is an address or `player:HANDLE`, and may have only so many tables running.
"""

from collections.abc import Awaitable, Callable

from drey.domain.record.signing import ServerKey
from drey.services.referee import Outcome
from drey.store.errors import TooManyTables
from drey.store.projections.callers import RunningTables, TableCallers, placeholder

_DIGEST_BYTES = 9


class Callers:
    def __init__(self, tables: TableCallers, running: RunningTables, key: ServerKey) -> None:
        self._tables = tables
        self._running = running
        self._key = key

    def digest(self, caller: str) -> str:
        """Keyed, since there are few enough addresses to try them all against a plain hash."""
        return self._key.derive("drey/caller", caller)[:_DIGEST_BYTES].hex()

    async def assign(self, table_id: str, address: str) -> None:
        """Has a table's bots work in this caller's time. The first to be assigned it keeps it."""
        await self._tables.assign(table_id, self.digest(address))

    async def note_organiser(self, handle: str, address: str) -> None:
        """The tables that this player's tournaments open from now on are this caller's."""
        await self._tables.note_organiser(handle, self.digest(address))

    async def assign_to_organiser(self, table_id: str, handle: str) -> None:
        """After a restore no address is known, and the organiser stands in for it."""
        caller = await self._tables.of_organiser(handle) or self.digest(f"player:{handle}")
        await self._tables.assign(table_id, caller)

    async def open(
        self,
        owner: str,
        limit: int | None,
        opening: Callable[[], Awaitable[Outcome]],
        address: str | None = None,
    ) -> Outcome:
        """Makes a table. Raises `TooManyTables`, before anything is made.

        `address` is needed where the owner is a player.
        """
        if limit is None:
            outcome = await opening()
        else:
            # The place is taken first, or requests that come together would all find room.
            place = placeholder()
            await self.admit(owner, limit, place)
            try:
                outcome = await opening()
                await self._running.add(self.digest(owner), outcome.table.id)
            finally:
                await self._running.remove(self.digest(owner), place)
        await self.assign(outcome.table.id, address or owner)
        return outcome

    async def admit(self, owner: str, limit: int, table_id: str) -> None:
        """Counts a table as running, as one that has long waited must be again when it starts."""
        if not await self._running.admit(self.digest(owner), limit, table_id):
            raise TooManyTables(limit)
