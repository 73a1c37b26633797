"""Seeks. Each pool has one table that is filling, and a seek is a seat at it.

So the table's own stream settles every race. Those who take bots and those who do not are two pools
of one kind of seek, and a player waits in only one of the two.
"""

import time
from contextlib import suppress
from functools import partial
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
from drey.services.referee import Referee, Request
from drey.services.start_checks import StartChecks, vacating
from drey.store import clock
from drey.store.errors import Unavailable
from drey.store.ids import Ids, content_digest
from drey.store.log.entries import Retry
from drey.store.log.event_log import CONTENTION_SECONDS
from drey.store.players.presence import Presence
from drey.store.players.seek_pools import SeekPools
from drey.store.tables.stored_table import StoredTable
from drey.store.tables.table_log import Tables

TURN_SECONDS = 120
STANDS_SECONDS = 3600
"""A table that has had no event for this long takes no more seekers."""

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
    def name(self) -> str:
        return f"{self.game}:{self.seats}:{self.rated:d}:{self.takes_bots:d}"

    @property
    def twin(self) -> Self:
        return replace(self, takes_bots=not self.takes_bots)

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
    def __init__(
        self,
        pools: SeekPools,
        tables: Tables,
        presence: Presence,
        referee: Referee,
        start_checks: StartChecks,
        ids: Ids,
    ) -> None:
        self._pools = pools
        self._tables = tables
        self._presence = presence
        self._referee = referee
        self._start_checks = start_checks
        self._ids = ids

    async def seat(
        self, pool: Pool, player: Identity, join: commands.Join, retry_key: str | None = None
    ) -> Table:
        """A player who waits in this pool gets that seat again. One in its twin changes over."""
        terms_of(pool.terms(""), "")
        check_entropy(join.entropy)
        retry = None
        if retry_key is not None:
            digest = self._ids.digest(self._ids.source("seek", retry_key, player.handle))
            retry = Retry(digest, content_digest(join, pool.name))
        await self._presence.begin_seeking(player.handle)
        deadline = time.monotonic() + CONTENTION_SECONDS
        while time.monotonic() < deadline:
            try:
                if table := await self._try_to_seat(pool, player.handle, join, retry):
                    return table
            except Refusal as refusal:
                if refusal.cause not in _LOST_RACE:
                    raise
        raise Unavailable("too many seeks are racing for this table")

    async def withdraw(self, table_id: str, player: Identity) -> None:
        """Unlike leaving, it is refused once the game has started, and so is never a resigning."""
        try:
            await self._referee.submit_own(table_id, partial(vacating, handle=player.handle))
        except Refusal as refusal:
            table = (await self._tables.load(table_id)).table
            if refusal.cause == Cause.WRONG_STATUS and table.has_started:
                raise

    async def restore(self, table: Table) -> None:
        """After an import, so that those who were waiting are found again."""
        if table.terms.sought and _is_filling(table) and table.seats_of("human"):
            named = await self._pools.current(pool := Pool.of(table).name)
            if await self._table(named) is None:
                await self._pools.replace(pool, named, table.id)

    async def _try_to_seat(
        self, pool: Pool, handle: str, join: commands.Join, retry: Retry | None
    ) -> Table | None:
        # A retry must find the table that was tried, though it has filled and another is filling.
        notes = self._pools.retry_notes
        noted = await notes.find(handle, retry) if retry else None
        own_id = await self._pools.current(pool.name)
        tried = await self._tables.readable(noted) if noted else None
        if retry and tried and (retry.key in tried.answered or handle in tried.table.players):
            return tried.table
        if tried and _suits(tried.table, is_own=tried.table.id == own_id):
            table, is_own = tried.table, tried.table.id == own_id
        else:
            table, is_own = await self._fitting(pool, handle)
            if retry and table.id != await notes.keep(handle, retry, table.id, replacing=noted):
                return None
            if handle in table.players:
                return table

        def sit_down(latest: StoredTable) -> commands.Join:
            if not _suits(latest.table, is_own=is_own):
                raise Refusal(Cause.WRONG_STATUS, "the table has changed since it was chosen")
            return join

        # A copy of this request may be the one that is stored, so it must issue the same token.
        token = self._ids.token(self._ids.source("join", retry and retry.key.hex(), table.id))
        request = Request(table.id, sit_down, token, retry, issues_token=True)
        table = (await self._referee.carry_out(request)).table
        return await self._only_seat(pool, handle, table) if table.status == "waiting" else table

    async def _fitting(self, pool: Pool, handle: str) -> tuple[Table, bool]:
        """The table for this seeker, and whether it is the pool's own."""
        own = await self._filling(pool)
        if own is not None and handle in own.players:
            return own, True
        if pool.rated and pool.takes_bots:
            await self._start_checks.require_room_for_bot_game(handle)
        twin = await self._filling(pool.twin)
        if twin is not None and handle in twin.players:
            await self._vacate(twin, handle)
        elif twin is not None and _suits(twin, is_own=False):
            return twin, False
        return own or await self._opened(pool), True

    async def _only_seat(self, pool: Pool, handle: str, table: Table) -> Table:
        """Two seeks of one player that race can take a seat each. The one without bots stays."""
        twin = await self._table(await self._pools.current(pool.twin.name))
        if twin is None or twin.status != "waiting" or handle not in twin.players:
            return table
        kept, dropped = (twin, table) if pool.takes_bots else (table, twin)
        await self._vacate(dropped, handle)
        return kept

    async def _vacate(self, table: Table, handle: str) -> None:
        with suppress(Refusal):  # It has started meanwhile, or the seat is free already.
            await self._referee.submit_own(table.id, partial(vacating, handle=handle))

    async def _filling(self, pool: Pool) -> Table | None:
        """The pool's table, with nobody at it who has gone."""
        table = await self._table(await self._pools.current(pool.name))
        if table is not None and await self._referee.remove_absentees(table):
            table = await self._table(table.id)
        if table is None or _is_filling(table):
            return table
        if table.status == "waiting":
            idle_seconds = STANDS_SECONDS if table.seat_changes < limits.SEAT_CHANGES else 0
            with suppress(Refusal):
                await self._referee.submit_own(table.id, lambda _: commands.Expire(idle_seconds))
        return None

    async def _opened(self, pool: Pool) -> Table:
        """The pool names its next table first, so that all who race here open the same one."""
        table_id = await self._pools.current(pool.name)
        while True:
            if table_id:
                table = await self._table(table_id)
                table = table or await self._referee.open_unhosted(pool.terms(table_id))
                table = table or await self._table(table_id)
                if table is not None and _is_filling(table):
                    return table
            fresh = self._ids.table_id(self._ids.source("seek", None))
            table_id = await self._pools.replace(pool.name, table_id, fresh)

    async def _table(self, table_id: str) -> Table | None:
        stored = await self._tables.readable(table_id)
        return None if stored is None else stored.table


def _suits(table: Table, *, is_own: bool) -> bool:
    """At the twin pool's table only the last seat does, since then no bots can come."""
    return _is_filling(table) and (is_own or len(table.free_seats) == 1)


def _is_filling(table: Table) -> bool:
    return (
        table.status == "waiting"
        and table.seat_changes < limits.SEAT_CHANGES
        and not clock.has_surely_passed(table.last_at, STANDS_SECONDS * 1000)
    )
