"""What the server does when a table's time runs out: a clock, a wait for company, or idleness."""

from contextlib import suppress

from drey.domain.refusals import Cause, Refusal
from drey.domain.table import commands
from drey.domain.table.state import Table
from drey.domain.terms import Millis
from drey.services.referee import Referee, Request
from drey.store import clock
from drey.store.tables.stored_table import StoredTable
from drey.store.tables.table_log import Tables
from drey.store.uptime import Uptime

_LOOK_AT_A_CLOCK_AGAIN: Millis = 250
_LOOK_AT_A_SEEK_AGAIN: Millis = 5_000
_LOOK_AT_A_CONTEST_AGAIN: Millis = 600_000


class Deadlines:
    """Each method is for a table whose due entry a worker holds.

    It gives the time by which to put that entry off, or None if the entry is settled. A refusal
    means that another command got in first, and that one has written the entry anew.
    """

    def __init__(self, referee: Referee, tables: Tables, uptime: Uptime, idle_seconds: int) -> None:
        self._referee = referee
        self._tables = tables
        self._uptime = uptime
        self._idle_seconds = idle_seconds

    async def call_time(self, table: Table) -> Millis | None:
        if _due_start(table):
            return await self._start_with_bots(table)
        deadline = table.deadline
        if deadline is None or deadline > clock.now():
            await self._tables.rederive(table)
            return None
        if (left := await self._uptime.time_left(table)) > 0:
            return max(left, _LOOK_AT_A_CLOCK_AGAIN)

        def time_out(latest: Table) -> commands.TimeOut:
            if latest.deadline != deadline:
                raise Refusal(Cause.NOT_DUE, "another clock is running by now")
            return commands.TimeOut()

        with suppress(Refusal):
            await self._referee.submit_own(table.id, time_out)
        return None

    async def expire(self, table: Table) -> Millis | None:
        seconds = self._idle_seconds
        if table.is_contest and table.deadline:
            # Its own clock decides, even if the due entry for that was lost.
            if table.deadline <= clock.now():
                await self.call_time(table)
            return _LOOK_AT_A_CONTEST_AGAIN
        if table.is_over or clock.now() < table.last_at + seconds * 1000:
            await self._tables.rederive(table)
        else:
            with suppress(Refusal):
                await self._referee.submit_own(table.id, lambda _: commands.Expire(seconds))
        return None

    async def _start_with_bots(self, table: Table) -> Millis | None:
        def start(latest: StoredTable) -> commands.TimeOut:
            if latest.table.starts_at is None:
                raise Refusal(Cause.NOT_DUE, "nobody waits for bots any more")
            return commands.TimeOut()

        try:
            await self._referee.carry_out(Request(table.id, start, not_before=_due_start))
        except Refusal as refusal:
            if refusal.cause == Cause.PLAYER_LIMIT:
                return _LOOK_AT_A_SEEK_AGAIN
        return None


def _due_start(table: Table) -> Millis:
    """The time at which bots take the empty seats, if that is due, and otherwise 0."""
    starts_at, since = table.starts_at, table.last_at
    return starts_at if starts_at and clock.is_due(since, starts_at - since) else 0
