"""Keeps scheduled work from waiting until a clock that stepped back has caught up.

It makes due entries due now. A worker that finds one to be early schedules it afresh.
"""

import asyncio
from collections.abc import Iterable

from drey.domain.terms import Millis
from drey.store import clock
from drey.store.redis import keys
from drey.store.redis.link import Link, Script
from drey.store.tables.due import TURN_AGENDAS

_BRING_FORWARD = Script("bring_entries_forward")
_ADVICE_DUE_WITHIN: Millis = 60_000


class Rescheduler:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._done_for: Millis | None = None

    async def keep_up(self) -> None:
        """Acts as a step is seen and as it is followed, and at the start, for an earlier one."""
        now, since = clock.now(), clock.steady_since()
        if since == self._done_for:
            return
        ahead = now + clock.STEP
        if clock.is_in_doubt():
            # Until it follows the step, if it lives so long, it leases even others' new tables by
            # its old clock.
            await self._link.call("SET", keys.DOUBTED_AT, now, durable=True)
        await self._written_after(ahead)
        doubted_at = await self._link.call("GET", keys.DOUBTED_AT)
        if doubted_at and doubted_at.isdigit() and int(doubted_at) > ahead:
            await self._due_after(ahead)
        self._done_for = since

    async def _written_after(self, time: Millis) -> None:
        """The turns of tables with a later event, and advice that was surely asked for later."""
        # The idle agenda holds the time of each table's last event.
        tables = (
            [keys.agenda(name, shard) for name in ("idle", *TURN_AGENDAS)]
            for shard in range(keys.SHARDS)
        )
        advice = ([keys.agenda(name)] * 2 for name in keys.ADVICE_AGENDAS)
        await self._bring_forward(tables, time)
        await self._bring_forward(advice, time + _ADVICE_DUE_WITHIN)

    async def _due_after(self, time: Millis) -> None:
        pages = (keys.agenda(name, shard) for name in TURN_AGENDAS for shard in range(keys.SHARDS))
        await self._bring_forward(([page, page] for page in pages), time)

    async def _bring_forward(self, groups: Iterable[list[str]], time: Millis) -> None:
        run, now = self._link.run, clock.now()
        await asyncio.gather(*(run(_BRING_FORWARD, sets, now, time) for sets in groups))
