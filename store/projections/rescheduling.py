"""Brings forward the due entries that were written before the clock stepped back."""

import asyncio

from drey.domain.terms import Millis
from drey.store import clock
from drey.store.redis import keys
from drey.store.redis.link import Link, Script

_REWIND = Script("reschedule_after_step")
_AGENDAS: tuple[keys.TableAgenda, ...] = ("idle", "people", "bots")
_NEVER_FAR_AHEAD = tuple(map(keys.agenda, keys.ADVICE_AGENDAS))
_FAR: Millis = 60_000


class Rescheduler:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._done_for: Millis | None = None

    async def keep_up(self) -> None:
        """Acts once after each step, and once at the start, since a step may have come before."""
        now, steady_since = clock.now(), clock.steady_since()
        if steady_since == self._done_for:
            return
        rewinds = [([key, key], _FAR) for key in _NEVER_FAR_AHEAD]
        for shard in range(keys.SHARDS):
            idle, *turns = (keys.agenda(name, shard) for name in _AGENDAS)
            # The idle agenda holds the time of each table's last event.
            rewinds.append(([idle, *turns], clock.STEP))
            if steady_since < (self._done_for or 0):
                # While this process doubted, it scheduled others' new tables by its old clock.
                rewinds += [([key, key], clock.STEP) for key in turns]
        await asyncio.gather(
            *(self._link.run(_REWIND, sets, now, now + ahead) for sets, ahead in rewinds)
        )
        self._done_for = steady_since
