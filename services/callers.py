"""Whose tables are whose, and how many one caller may have running.

A table belongs to the caller that was being charged when it was made. A tournament's tables belong
to the address from which its organiser last started one.
"""

from collections.abc import Awaitable, Callable
from functools import lru_cache

from drey.domain.record.signing import ServerKey
from drey.services.budgets import NEW_GAME, Budgets
from drey.services.referee import Outcome
from drey.store.errors import TooManyTables
from drey.store.projections.callers import RunningTables, TableCallers, placeholder
from drey.store.redis.meter import current_caller

_DIGEST_BYTES = 9


class Callers:
    def __init__(
        self, tables: TableCallers, running: RunningTables, budgets: Budgets, key: ServerKey
    ) -> None:
        self.tables = tables
        self._running = running
        self._budgets = budgets
        self._key = key
        self.digest = lru_cache(maxsize=4096)(self._digest)

    async def open(self, opening: Callable[[], Awaitable[Outcome]]) -> Outcome:
        """Has `opening` make a table. Raises `TooManyTables`, before anything is made."""
        # The place is taken first, or requests that come together would all find room.
        await self.admit(place := placeholder())
        try:
            outcome = await opening()
        except BaseException:
            await self._fill(place, None)
            raise
        await self._fill(place, outcome.table.id)
        return outcome

    async def admit(self, table_id: str) -> None:
        """Counts a table as running, as one that has long waited must be again when it starts."""
        limit = (await self._budgets.limits()).running
        if limit and not await self._running.admit(current_caller(), limit, table_id):
            raise TooManyTables(limit)

    async def limited(self) -> str:
        """The caller being charged, or nothing where addresses have no limits."""
        return current_caller() if (await self._budgets.limits()).running else ""

    async def note_organiser(self, handle: str) -> None:
        if caller := current_caller():
            await self.tables.note_organiser(handle, caller)

    async def of_organiser(self, handle: str) -> str:
        """After a restore no address is known, and the organiser stands in for it."""
        return await self.tables.of_organiser(handle) or self.digest(f"player:{handle}")

    async def of_player(self, handle: str) -> str:
        """Who pays for what is done for a player outside any request."""
        return await self._budgets.usage.caller_of(handle) or self.digest(f"player:{handle}")

    async def reserve(self, caller: str, table_id: str) -> bool:
        """Keeps a place for a tournament's table. Half are left for tables that are asked for."""
        if not await self._budgets.allows(caller, NEW_GAME):
            return False
        limit = (await self._budgets.limits()).running
        half = (limit + 1) // 2
        return not limit or await self._running.admit(caller, half, placeholder(table_id))

    async def note_opened(self, table_id: str) -> None:
        """The table that a place was reserved for has been made."""
        await self._fill(placeholder(table_id), table_id)

    async def _fill(self, place: str, table_id: str | None) -> None:
        if (await self._budgets.limits()).running:
            await self._running.replace(current_caller(), place, table_id)

    def _digest(self, address: str) -> str:
        """Keyed, since there are few enough addresses to try them all against a plain hash."""
        return self._key.derive("drey/caller", address)[:_DIGEST_BYTES].hex()
