"""Open streams and long polls: how many there may be, and what ends them early."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from litestar.types import Receive

from drey.api.http.problems import ProblemError
from drey.api.settings import ApiSettings
from drey.store.counters.metrics import Metrics

Pulse = Callable[[], Awaitable[None]]

_RETRY_SECONDS = 5


class Waits:
    def __init__(self, settings: ApiSettings, metrics: Metrics) -> None:
        self._settings = settings
        self._metrics = metrics
        self._open: set[asyncio.Timeout] = set()
        self._by_caller: Counter[str] = Counter()
        self._stopping = False

    def end_all(self) -> None:
        self._stopping = True
        for wait in self._open:
            _end(wait)

    @asynccontextmanager
    async def held(
        self, caller: str, receive: Receive, pulse: Pulse | None = None
    ) -> AsyncIterator[None]:
        """The block is cut short, with no error, when its client goes or the server stops."""
        self._admit(caller)
        wait = asyncio.timeout(None)
        watcher = asyncio.create_task(self._watch(wait, receive, pulse))
        self._by_caller[caller] += 1
        self._open.add(wait)
        self._metrics.adjust("drey_open_streams", 1)
        try:
            async with wait:
                yield
        except TimeoutError:
            if not wait.expired():
                raise
        finally:
            watcher.cancel()
            self._metrics.adjust("drey_open_streams", -1)
            self._open.remove(wait)
            self._by_caller[caller] -= 1
            if not self._by_caller[caller]:
                del self._by_caller[caller]

    def _admit(self, caller: str) -> None:
        settings = self._settings
        if self._stopping:
            raise ProblemError("server_busy", "this server is stopping")
        if len(self._open) >= settings.max_streams:
            detail = f"this server holds at most {settings.max_streams} streams and long polls"
            raise ProblemError("server_busy", detail, retry_after=_RETRY_SECONDS)
        if settings.rate_limit and self._by_caller[caller] >= settings.stream_limit:
            detail = f"one address may hold {settings.stream_limit} streams and long polls"
            raise ProblemError("too_many_streams", detail, retry_after=_RETRY_SECONDS)

    async def _watch(self, wait: asyncio.Timeout, receive: Receive, pulse: Pulse | None) -> None:
        while True:
            try:
                async with asyncio.timeout(self._settings.keep_alive):
                    if (await receive())["type"] == "http.disconnect":
                        return _end(wait)
            except TimeoutError:
                if pulse is not None:
                    await pulse()


def _end(wait: asyncio.Timeout) -> None:
    if not wait.expired():
        wait.reschedule(0)
