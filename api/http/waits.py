"""Open streams and long polls: how many there may be, and what ends them early."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress
from functools import partial
from typing import Any

from litestar import Request

from drey.api.http.authentication import Caller
from drey.api.http.problems import STOPPING, ProblemError
from drey.api.settings import ApiSettings
from drey.services.container import Services
from drey.store.counters.metrics import Metrics

Watcher = Callable[[], Coroutine[Any, Any, None]]
"""Runs beside a wait, and ends it by returning."""

_RETRY_SECONDS = 5


@asynccontextmanager
async def held_open(request: Request[Any, Caller, Any], *watchers: Watcher) -> AsyncIterator[None]:
    """Counts as an open stream. Cut short, with no error, if the token or the server goes."""
    caller, services, waits = request.auth, request.app.state.services, request.app.state.waits
    with ExitStack() as stack:
        if caller.account is not None:
            watchers += (partial(services.accounts.until_refused, caller.token),)
            stack.enter_context(services.presence.connected(caller.account.handle))
        async with waits.held(caller.address, watchers):
            yield


@asynccontextmanager
async def long_poll(
    request: Request[Any, Caller, Any], seconds: int | None = None
) -> AsyncIterator[None]:
    """Is `held_open`, and also cut short after `seconds` or when the client goes."""

    async def until_gone() -> None:
        await _until_disconnected(request)
        note_hang_up(request)

    async with held_open(request, until_gone):
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                yield


@asynccontextmanager
async def while_connected(request: Request[Any, Caller, Any]) -> AsyncIterator[None]:
    """For a read that may take a while. It stops when the client goes."""
    try:
        async with asyncio.timeout(None) as work:
            watcher = asyncio.create_task(_end_after(work, partial(_until_disconnected, request)))
            try:
                yield
            finally:
                watcher.cancel()
    except TimeoutError:
        if not work.expired():
            raise
        raise ProblemError("malformed_request", "the connection ended before its answer") from None


async def _until_disconnected(request: Request[Any, Caller, Any]) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


def note_hang_up(request: Request[Any, Caller, Any]) -> None:
    services: Services = request.app.state.services
    if account := request.auth.account:
        services.presence.hung_up(account.handle)


class Waits:
    """All those of one process."""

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
    async def held(self, caller: str, watchers: Iterable[Watcher]) -> AsyncIterator[None]:
        """Cut short, with no error, when a watcher returns or the server stops."""
        async with self._until_stopped() as wait:
            with self.counted(caller):
                tasks = [asyncio.create_task(_end_after(wait, watcher)) for watcher in watchers]
                try:
                    yield
                finally:
                    for task in tasks:
                        task.cancel()

    @contextmanager
    def counted(self, caller: str) -> Iterator[None]:
        """Raises a problem if the caller or the process has too many open."""
        self._admit(caller)
        self._count(caller, 1)
        try:
            yield
        finally:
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


async def _end_after(wait: asyncio.Timeout, watcher: Watcher) -> None:
    await watcher()
    _end(wait)


def _end(wait: asyncio.Timeout) -> None:
    if not wait.expired():
        wait.reschedule(0)
