"""When each page of the agendas is next due: at once by Redis's news, and surely by a sweep."""

import asyncio
import time
from collections.abc import Collection
from contextlib import suppress

from drey.domain.terms import Millis
from drey.store import clock
from drey.store.errors import Unavailable
from drey.store.projections.agendas import Agendas, DueEntry, Page, read_news
from drey.store.redis.keys import Agenda

_SWEEP_SECONDS = 5.0
"""News can be lost with no break in the subscription, as when its server becomes a replica."""
_IDLE_SWEEP_SECONDS = 60.0
"""For as long as all agendas are empty but that of idle tables."""
_AFTER_AN_OUTAGE: Millis = 500


class Timetable:
    def __init__(self, agendas: Agendas, wanted: Collection[Agenda]) -> None:
        self._agendas = agendas
        self._wanted = wanted
        self._due: dict[Page, Millis] = {}
        self._looked_at = self._swept_at = -float("inf")
        self._changed = asyncio.Event()

    def hear(self, news: bytes | None) -> None:
        """Anything but a page and its time says that news may have been missed."""
        if heard := read_news(news):
            self._expect(*heard)
        else:
            self._looked_at = self._swept_at = -float("inf")
            self._changed.set()

    async def lease_due(self) -> list[DueEntry]:
        """What is due, oldest first, now leased to the caller."""
        if time.monotonic() >= self._look_at:
            self._looked_at = time.monotonic()
            if not await self._is_at_rest():
                await self._sweep()
        now = clock.now()
        pages = [page for page, due in self._due.items() if due <= now]
        found = await asyncio.gather(*map(self._lease, pages))
        return sorted((entry for each in found for entry in each), key=lambda entry: entry.due)

    async def wait(self, at_most: float) -> None:
        """Returns when something may have become due."""
        self._changed.clear()
        now = clock.now()
        waits = [(due - now) / 1000 for due in self._due.values()]
        with suppress(TimeoutError):
            async with asyncio.timeout(min(at_most, self._look_at - time.monotonic(), *waits)):
                await self._changed.wait()

    @property
    def _look_at(self) -> float:
        return self._looked_at + min(_SWEEP_SECONDS, self._agendas.idle_seconds)

    async def _is_at_rest(self) -> bool:
        # No news tells of the idle agenda, so a sweep must see each entry before it is due.
        if self._look_at > self._swept_at + min(_IDLE_SWEEP_SECONDS, self._agendas.idle_seconds):
            return False
        return await self._agendas.are_empty(set(self._wanted) - {"idle"})

    def _expect(self, page: Page, due: Millis) -> None:
        if page[0] in self._wanted and due < self._due.get(page, due + 1):
            self._due[page] = due
            self._changed.set()

    async def _lease(self, page: Page) -> list[DueEntry]:
        # Forgotten first, so that news which comes meanwhile is kept.
        del self._due[page]
        try:
            entries, due = await self._agendas.lease(page)
        except Unavailable:
            entries, due = [], clock.now() + _AFTER_AN_OUTAGE
        if due is not None:
            self._expect(page, due)
        return entries

    async def _sweep(self) -> None:
        self._swept_at, self._due = time.monotonic(), {}
        for page, due in (await self._agendas.due_times(self._wanted)).items():
            self._expect(page, due)
