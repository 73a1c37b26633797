"""Due entries, which say what a worker must do and when, and the leases on them.

An agenda is a sorted set of them in each shard. Only the write that settles an entry removes it.
"""

import asyncio
from collections.abc import Collection
from itertools import chain

from msgspec import Struct

from drey.domain.terms import Millis
from drey.store import clock
from drey.store.errors import Unavailable
from drey.store.redis import keys
from drey.store.redis.link import Link, Script, text_of

Page = tuple[keys.Agenda, int]
"""One shard's part of an agenda."""

LEASE: Millis = 6_000

_PAGES_BY_SLOT: list[list[Page]] = [
    [(name, shard) for name in keys.TABLE_AGENDAS] for shard in range(keys.SHARDS)
]
_PAGES_BY_SLOT.append([(name, 0) for name in keys.ADVICE_AGENDAS])
_PAGES = {f"{page[0]} {page[1]}".encode(): page for pages in _PAGES_BY_SLOT for page in pages}
_FIRSTS = Script("next_due_times")
_LEASE = Script("lease_due_entries")
_MOVE = Script("reschedule_due_entry")
_LEASED_AT_ONCE = 32


class DueEntry(Struct):
    """A table's id or a request for advice, as a dispatcher has leased it."""

    agenda: keys.Agenda
    subject: str
    caller: str
    due: Millis
    lease_end: Millis


def read_news(news: bytes | None) -> tuple[Page, Millis] | None:
    """The page and the time that a message on `keys.DUE_CHANNEL` names."""
    name, _, due = (news or b"").rpartition(b" ")
    return (_PAGES[name], int(due)) if name in _PAGES and due.isdigit() else None


def _by_slot(agendas: Collection[keys.Agenda]) -> list[list[Page]]:
    slots = ([page for page in pages if page[0] in agendas] for pages in _PAGES_BY_SLOT)
    return [*filter(None, slots)]


class Agendas:
    def __init__(self, link: Link, idle_days: float) -> None:
        self._link = link
        self.idle_seconds = max(1, round(idle_days * 86400))

    async def next_due(self, *pages: Page) -> dict[Page, Millis]:
        """For those of one slot's pages that are not empty."""
        scores = await self._link.run(_FIRSTS, [keys.agenda(*page) for page in pages])
        times = zip(pages, map(self._due_time, pages, scores), strict=True)
        return {page: time for page, time in times if time is not None}

    async def due_times(self, agendas: Collection[keys.Agenda]) -> dict[Page, Millis]:
        """For all of their pages that are not empty. One that cannot be read counts as due now."""

        async def read(pages: list[Page]) -> dict[Page, Millis]:
            try:
                return await self.next_due(*pages)
            except Unavailable:
                return {page: self._due_time(page, 0) or 0 for page in pages}

        found = await asyncio.gather(*map(read, _by_slot(agendas)))
        return {page: due for times in found for page, due in times.items()}

    async def are_empty(self, agendas: Collection[keys.Agenda]) -> bool:
        """Far cheaper than `due_times`. False if it is not known."""
        groups = [[keys.agenda(*page) for page in pages] for pages in _by_slot(agendas)]
        if groups and self._link.topology.location.kind != "cluster":
            groups = [[*chain(*groups)]]
        counts = (self._link.call("EXISTS", *group) for group in groups)
        return not any(await asyncio.gather(*counts, return_exceptions=True))

    async def lease(self, page: Page) -> tuple[list[DueEntry], Millis | None]:
        """The oldest entries that are due, and when the page is next due."""
        lag, now = self._lag(page[0]), clock.now()
        touched = [keys.agenda(*page), keys.callers(*page)]
        score, *taken = await self._link.run(
            _LEASE, touched, now - lag, now - lag + LEASE, _LEASED_AT_ONCE
        )
        entries = [
            DueEntry(page[0], text_of(subject), text_of(caller), due + lag, now + LEASE)
            for subject, due, caller in taken
        ]
        return entries, self._due_time(page, score)

    async def renew(self, entry: DueEntry) -> None:
        """This and the next two do nothing to an entry that has been written since its lease."""
        lease_end = clock.now() + LEASE
        if await self._move(entry.agenda, entry.subject, entry.lease_end, lease_end):
            entry.lease_end = lease_end

    async def put_off(self, entry: DueEntry, by: Millis) -> None:
        await self._move(entry.agenda, entry.subject, entry.lease_end, clock.now() + by)

    async def give_back(self, entry: DueEntry) -> None:
        """Ends a lease. The entry keeps its place in line."""
        await self._move(entry.agenda, entry.subject, entry.lease_end, entry.due)

    async def bring_forward(self, agenda: keys.Agenda, subject: str) -> None:
        """Makes an entry due now, whoever has leased it."""
        await self._move(agenda, subject, None, clock.now())

    async def add_if_missing(self, agenda: keys.TableAgenda, table_id: str, due: Millis) -> None:
        key = keys.agenda(agenda, keys.shard_of(table_id))
        await self._link.call("ZADD", key, "NX", due, table_id)

    async def depths(self) -> dict[keys.Agenda, int]:
        """How much is due and not leased."""
        now, pages = clock.now(), _PAGES.values()
        counts = await asyncio.gather(
            *(
                self._link.call("ZCOUNT", keys.agenda(*page), "-inf", now - self._lag(page[0]))
                for page in pages
            )
        )
        depths: dict[keys.Agenda, int] = {}
        for (name, _), count in zip(pages, counts, strict=True):
            depths[name] = depths.get(name, 0) + count
        return depths

    async def _move(
        self, agenda: keys.Agenda, subject: str, expected: Millis | None, time: Millis
    ) -> bool:
        lag = self._lag(agenda)
        shard = 0 if agenda in keys.ADVICE_AGENDAS else keys.shard_of(subject)
        scores = "" if expected is None else expected - lag, time - lag
        news = self._link.channel(keys.DUE_CHANNEL), f"{agenda} {shard} {time}"
        touched = [keys.agenda(agenda, shard)]
        return bool(await self._link.run(_MOVE, touched, subject, *scores, *news))

    def _lag(self, agenda: keys.Agenda) -> Millis:
        # The idle agenda holds last activity, so that a new `idle_days` holds for old tables too.
        return self.idle_seconds * 1000 if agenda == "idle" else 0

    def _due_time(self, page: Page, score: bytes | int | None) -> Millis | None:
        if score is None:
            return None
        return clock.surely_passed_at(int(float(score)), self._lag(page[0]))
