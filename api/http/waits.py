"""Open streams and long polls: how many there may be, and what ends them early."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from drey.api.http.problems import ProblemError
from drey.api.settings import ApiSettings
from drey.store.counters.metrics import Metrics

Step = Callable[[], Awaitable[None]]

STOPPING = "this server is stopping"

_RETRY_SECONDS = 5


class Waits:
    def __init__(self, settings: ApiSettings, metrics: Metrics) -> None:
        self._settings = settings
        self._metrics = metrics
        self._running: set[asyncio.Timeout] = set()
        self._open = 0
        self._by_caller: Counter[str] = Counter()
        self._stopping = False

    def end_all(self) -> None:
        self._stopping = True
        for wait in self._running:
            _end(wait)

    @asynccontextmanager
    async def held(
        self, caller: str, gone: Step, pulse: Step | None, refused: Step | None = None
    ) -> AsyncIterator[None]:
        """Cut short, with no error, when `gone` or `refused` returns, or the server stops."""
        async with self._until_stopped() as wait:
            self._admit(caller)
            watchers = [asyncio.create_task(self._watch(wait, gone, pulse))]
            if refused is not None:
                watchers.append(asyncio.create_task(_end_after(wait, refused)))
            self._count(caller, 1)
            try:
                yield
            finally:
                for watcher in watchers:
                    watcher.cancel()
                self._count(caller, -1)

    @asynccontextmanager
    async def unless_stopped(self) -> AsyncIterator[None]:
        """For a wait that has no answer to give early, and so ends in 503."""
        async with self._until_stopped() as wait:
            yield
        if wait.expired():
            raise ProblemError("server_busy", STOPPING)

    @asynccontextmanager
    async def _until_stopped(self) -> AsyncIterator[asyncio.Timeout]:
        if self._stopping:
            raise ProblemError("server_busy", STOPPING)
        wait = asyncio.timeout(None)
        self._running.add(wait)
        try:
            async with wait:
                yield wait
        except TimeoutError:
            if not wait.expired():
                raise
        finally:
            self._running.remove(wait)

    def _admit(self, caller: str) -> None:
        settings = self._settings
        if self._open >= settings.max_streams:
            detail = f"this server holds at most {settings.max_streams} streams and long polls"
            raise ProblemError("server_busy", detail, retry_after=_RETRY_SECONDS)
        if settings.rate_limit and self._by_caller[caller] >= settings.stream_limit:
            detail = f"one address may hold {settings.stream_limit} streams and long polls"
            raise ProblemError("too_many_streams", detail, retry_after=_RETRY_SECONDS)

    def _count(self, caller: str, change: int) -> None:
        self._open += change
        self._metrics.adjust("drey_open_streams", change)
        self._by_caller[caller] += change
        if not self._by_caller[caller]:
            del self._by_caller[caller]

    async def _watch(self, wait: asyncio.Timeout, gone: Step, pulse: Step | None) -> None:
        while True:
            try:
                async with asyncio.timeout(self._settings.keep_alive):
                    await gone()
                return _end(wait)
            except TimeoutError:
                if pulse is not None:
                    await pulse()


async def _end_after(wait: asyncio.Timeout, step: Step) -> None:
    await step()
    _end(wait)


def _end(wait: asyncio.Timeout) -> None:
    if not wait.expired():
        wait.reschedule(0)
