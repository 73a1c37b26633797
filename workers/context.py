"""What a worker process keeps from one job to the next, and how a job's function gets at it."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from contextvars import ContextVar
from typing import Self

import msgspec
import uvloop
from msgspec.structs import replace

from drey.domain.record.signing import ServerKey
from drey.services.container import Services
from drey.store.errors import REDIS_FAILURES, Unavailable
from drey.store.projections.agendas import LEASE, DueEntry
from drey.store.settings import StoreSettings
from drey.workers.bots import SEATED_BOTS, SeatedBots

log = logging.getLogger("drey.worker")

Work = Callable[["JobContext", DueEntry], Awaitable[None]]

current: ContextVar["JobContext"] = ContextVar("job context")

_UPKEEP_SECONDS = 1.0


class JobContext:
    """Use it with `with`. Its event loop runs only while a job does."""

    def __init__(self, settings: StoreSettings, key: ServerKey) -> None:
        self.bot_delay = round(settings.bot_delay * 1000)
        # With no delay a job plays one turn after another. Its appends then make the next turn due
        # a lease later, which keeps that turn from the dispatchers at the cost of no further write.
        settings = replace(
            settings,
            bot_delay=settings.bot_delay or LEASE / 1000,
            cached_tables=min(settings.cached_tables, SEATED_BOTS),
        )
        self.services = Services(settings, key, upkeep=False)
        self.bots = SeatedBots(self.services.tables)
        self._runner = asyncio.Runner(loop_factory=uvloop.new_event_loop)
        self._upkeep_at = 0.0
        self._last_trouble = ""

    def __enter__(self) -> Self:
        self._runner.run(self.services.open())
        return self

    def __exit__(self, *_: object) -> None:
        with self._runner:
            self._runner.run(self.services.close())

    def perform(self, work: Work, entries: Sequence[DueEntry]) -> None:
        self._runner.run(self._perform(work, entries))

    async def _perform(self, work: Work, entries: Sequence[DueEntry]) -> None:
        if time.monotonic() >= self._upkeep_at:
            await self.services.keep_up()
            self._upkeep_at = time.monotonic() + _UPKEEP_SECONDS
        began = time.process_time()
        # They move in step, so that their reads share a round trip, and their appends a sync.
        await asyncio.gather(*(self._attend(work, entry) for entry in entries))
        share = math.ceil((time.process_time() - began) * 1000 / len(entries))
        for entry in entries:
            self.services.budgets.charge_work(entry.caller, share)
        with suppress(*REDIS_FAILURES):
            await asyncio.gather(self.services.usage.flush(), self.services.metrics.flush())

    async def _attend(self, work: Work, entry: DueEntry) -> None:
        try:
            with self.services.budgets.charging(entry.caller):
                await work(self, entry)
            self._last_trouble = ""
        except Unavailable as error:
            if str(error) != self._last_trouble:
                log.warning("work is left until its lease ends: %s", error)
            self._last_trouble = str(error)
        except Exception:
            log.exception("work from the agenda %r failed, and waits out its lease", entry.agenda)


def perform(work: Work, entries: Sequence[object]) -> None:
    """Does `work` for each of a job's entries. One that fails is due again when its lease ends."""
    current.get().perform(work, msgspec.convert(entries, list[DueEntry]))
