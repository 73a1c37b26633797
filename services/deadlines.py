"""What the server does when a table's time runs out: a clock, a wait for company, or idleness."""

from contextlib import suppress

from drey.domain.refusals import Cause, Refusal
from drey.domain.table import commands
from drey.domain.table.state import Table
from drey.domain.terms import Millis
from drey.services.referee import Referee
from drey.store import clock
from drey.store.tables.streams import Streams
from drey.store.uptime import Uptime

_LOOK_AT_A_CLOCK_AGAIN: Millis = 250
_LOOK_AT_A_SEEK_AGAIN: Millis = 5_000
_LOOK_AT_A_CONTEST_AGAIN: Millis = 600_000


class Deadlines:
    """Each method is for a table whose due entry a worker holds.

    It gives the time by which to put that entry off, or None if the entry is settled. A refusal
    means that another command got in first, and that one has written the entry anew.
    """

    def __init__(
        self, referee: Referee, streams: Streams, uptime: Uptime, idle_days: float
    ) -> None:
        self._referee = referee
        self._streams = streams
        self._uptime = uptime
        self._idle_seconds = max(1, round(idle_days * 86400))

    async def call_time(self, table: Table) -> Millis | None:
        starts_at, deadline = table.starts_at, table.deadline
        if starts_at is not None and (starts_at <= clock.now() or clock.lies_ahead(table.last_at)):
            return await self._start_with_bots(table)
        if deadline is None or deadline > clock.now():
            await self._streams.rederive(table)
            return None
        if (left := await self._uptime.time_left(table)) > 0 or clock.is_in_doubt():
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
            return _LOOK_AT_A_CONTEST_AGAIN  # Its own clock decides.
        if table.is_over or clock.now() < table.last_at + seconds * 1000:
            await self._streams.rederive(table)
        else:
            with suppress(Refusal):
                await self._referee.submit_own(table.id, lambda _: commands.Expire(seconds))
        return None

    async def _start_with_bots(self, table: Table) -> Millis | None:
        try:
            await self._referee.start_ahead(table.id)
        except Refusal as refusal:
            if refusal.cause == Cause.PLAYER_LIMIT:
                return _LOOK_AT_A_SEEK_AGAIN
        return None
