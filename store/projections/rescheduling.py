"""Makes many due entries due now. A worker that finds one to be early schedules it afresh."""

import asyncio
from collections.abc import Iterable

from drey.domain.terms import Millis
from drey.store import clock
from drey.store.redis import keys
from drey.store.redis.link import Link, Script
from drey.store.tables.due import TURN_AGENDAS

_BRING_FORWARD = Script("bring_entries_forward")
_ADVICE_DUE_WITHIN: Millis = 60_000


async def written_after(link: Link, time: Millis) -> bool:
    """The turns of tables with a later event, and advice that must have been asked for later.

    It tells whether there was such a table.
    """
    # The idle agenda holds the time of each table's last event.
    tables = (
        [keys.agenda(name, shard) for name in ("idle", *TURN_AGENDAS)]
        for shard in range(keys.SHARDS)
    )
    advice = ([keys.agenda(name)] * 2 for name in keys.ADVICE_AGENDAS)
    await _bring_forward(link, advice, time + _ADVICE_DUE_WITHIN)
    return await _bring_forward(link, tables, time)


async def due_after(link: Link, time: Millis) -> None:
    """All turns that are due later."""
    pages = (keys.agenda(name, shard) for name in TURN_AGENDAS for shard in range(keys.SHARDS))
    await _bring_forward(link, ([page, page] for page in pages), time)


async def _bring_forward(link: Link, groups: Iterable[list[str]], time: Millis) -> bool:
    runs = (link.run(_BRING_FORWARD, sets, clock.now(), time) for sets in groups)
    return any(await asyncio.gather(*runs))
