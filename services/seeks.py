"""Seeks. Each kind of seek has one table that is filling, and a seek is a seat at it.

So the table's own stream settles every race, and nothing but the pointer to it is kept here.
"""

import time
from contextlib import suppress
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from drey.domain import limits
from drey.domain.record.facts import Identity
from drey.domain.refusals import Cause, Refusal
from drey.domain.table import commands
from drey.domain.table.opening import terms_of
from drey.domain.table.seating import check_entropy
from drey.domain.table.state import Table
from drey.services.referee import Referee
from drey.store import clock
from drey.store.errors import Damaged, KeyReused, NoSuchTable, Unavailable
from drey.store.ids import Ids, content_digest
from drey.store.redis import keys
from drey.store.redis.link import CONTENTION_SECONDS, Link, Script
from drey.store.tables.cache import Tables

TURN_SECONDS = 120
STANDS_SECONDS = 3600
"""Whoever has waited this long with nothing happening has probably gone."""

_SWAP = Script("swap")
_POINTER_SECONDS = 7 * 86400
_LOST_RACE = (Cause.WRONG_STATUS, Cause.TABLE_FULL, Cause.ALREADY_SEATED, Cause.TABLE_LIMIT)


class Pool(Struct, frozen=True):
    """Those who want the same game. One who takes bots must not bring them on one who does not."""

    game: str
    seats: int
    rated: bool
    takes_bots: bool

    @classmethod
    def of(cls, table: Table) -> Self:
        takes_bots = table.starts_at is not None
        return cls(table.terms.game, table.terms.seats, table.is_rated, takes_bots)

    @property
    def key(self) -> str:
        return keys.seek_pool(f"{self.game}:{self.seats}:{self.rated:d}:{self.takes_bots:d}")

    def terms(self, table_id: str) -> commands.Create:
        return commands.Create(
            table=table_id,
            game=self.game,
            seats=self.seats,
            turn_seconds=TURN_SECONDS,
            rated=self.rated,
            start="when_full",
            sought=True,
        )


class Seeks:
    def __init__(self, link: Link, tables: Tables, referee: Referee, ids: Ids) -> None:
        self._link = link
        self._tables = tables
        self._referee = referee
        self._ids = ids

    async def seat(
        self, pool: Pool, player: Identity, join: commands.Join, retry_key: str | None = None
    ) -> Table:
        """A player who already waits at the fitting table gets that seat again."""
        terms_of(pool.terms(""), "")
        check_entropy(join.entropy)
        # A retry must find the table that was tried, though it has filled and another is filling.
        digest = self._ids.digest(self._ids.source("seek", retry_key, player.handle))
        note, content = keys.seek_retry(digest), content_digest(join, pool.key).hex()
        deadline = time.monotonic() + CONTENTION_SECONDS
        while time.monotonic() < deadline:
            noted = await self._value(note) if retry_key else ""
            if not noted.startswith(content) and noted:
                raise KeyReused
            table = await self._table(noted.removeprefix(content))
            if table is not None and player.handle in table.players and not _is_filling(table):
                return table
            if table is None or not _is_filling(table):
                table = await self._fitting(pool, player)
                tried = content + table.id
                if retry_key and tried != await self._swap(note, noted, tried, keys.RETRY_SECONDS):
                    continue
            if table.holder_of(player.handle) is not None:
                return table
            try:
                return (await self._referee.join(table.id, join)).table
            except Refusal as refusal:
                if refusal.cause not in _LOST_RACE:
                    raise
                if refusal.cause == Cause.ALREADY_SEATED:
                    return (await self._tables.load(table.id)).table
        raise Unavailable("too many seeks are racing for this table")

    async def _fitting(self, pool: Pool, player: Identity) -> Table:
        # With the last seat it no longer matters who would have taken bots.
        neighbours = replace(pool, takes_bots=not pool.takes_bots)
        table = await self._table(await self._value(neighbours.key))
        is_last = table is not None and _is_filling(table) and len(table.free_seats) == 1
        if table is not None and is_last and table.holder_of(player.handle) is None:
            return table
        table_id = await self._value(pool.key)
        while True:
            if table_id:
                table = await self._table(table_id) or await self._opened(pool, table_id)
                if table is not None and _is_filling(table):
                    return table
                if table is not None and table.status == "waiting":
                    await self._expire(table)
            fresh = self._ids.table_id(self._ids.source("seek", None))
            table_id = await self._swap(pool.key, table_id, fresh, _POINTER_SECONDS)

    async def _opened(self, pool: Pool, table_id: str) -> Table | None:
        table = await self._referee.open_unhosted(pool.terms(table_id))
        return table or await self._table(table_id)

    async def _expire(self, table: Table) -> None:
        with suppress(Refusal):
            await self._referee.submit_own(table.id, lambda _: commands.Expire(STANDS_SECONDS))

    async def _table(self, table_id: str) -> Table | None:
        try:
            return (await self._tables.load(table_id)).table
        except (NoSuchTable, Damaged):
            return None

    async def _value(self, key: str) -> str:
        value: bytes = await self._link.call("GET", key) or b""
        return value.decode()

    async def _swap(self, key: str, expected: str, new: str, seconds: int) -> str:
        standing: bytes = await self._link.run(_SWAP, [key], expected, new, seconds, durable=True)
        return standing.decode()


async def restore_pointer(link: Link, table: Table) -> None:
    """After an import, so that those who were waiting are found again."""
    if table.terms.sought and _is_filling(table) and table.seats_of("human"):
        await link.run(_SWAP, [Pool.of(table).key], "", table.id, _POINTER_SECONDS, durable=True)


def _is_filling(table: Table) -> bool:
    # Across a step of the clock, another process's new table can look old.
    now, sure_from = clock.now(), clock.steady_since() + clock.BELIEVED_AFTER
    return (
        table.status == "waiting"
        and table.seat_changes < limits.SEAT_CHANGES
        and now < max(table.last_at + STANDS_SECONDS * 1000, sure_from)
    )
