"""One connection on which a whole process hears of news. News is a nudge, never the truth."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from redis.asyncio.connection import AbstractConnection
from redis.exceptions import RedisError

from drey.store.cancelling import stop
from drey.store.errors import Unavailable
from drey.store.redis.link import Link
from drey.store.redis.timeouts import silence_timeout

Hearer = Callable[[bytes | None], object]
"""Takes a message, or None when messages may have been missed and it should look for itself."""

_PING_SECONDS = 2.0
_RECONNECT_SECONDS = 0.25


class Listener:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._hearers: dict[bytes, set[Hearer]] = {}
        self._unsent: list[bytes] = []
        self._changed = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    def hear(self, channel: str, hearer: Hearer) -> None:
        name = self._link.channel(channel).encode()
        if name not in self._hearers:
            self._hearers[name] = set()
            self._unsent.append(name)
            self._changed.set()
        self._hearers[name].add(hearer)
        if self._task is None:
            self._task = asyncio.create_task(self._stay_connected())

    @contextmanager
    def hearing(self, channel: str, hearer: Hearer) -> Iterator[None]:
        """Enter first and look afterwards, and nothing can slip between the two."""
        self.hear(channel, hearer)
        try:
            yield
        finally:
            # The subscription lingers until the next ping, as most waiters come straight back.
            self._hearers[self._link.channel(channel).encode()].discard(hearer)

    async def close(self) -> None:
        if self._task is not None:
            await stop(self._task)

    async def _stay_connected(self) -> None:
        topology = self._link.topology
        while True:
            connection = topology.location.connection(topology.masters[0])
            try:
                async with silence_timeout(self._link.timeout):
                    await connection.connect_check_health(check_health=False)
                async with asyncio.TaskGroup() as both:
                    both.create_task(self._speak(connection))
                    both.create_task(self._hear(connection))
            except* (RedisError, OSError):
                pass
            finally:
                await connection.disconnect(nowait=True)
            await asyncio.sleep(_RECONNECT_SECONDS)
            with suppress(Unavailable):
                await topology.refresh()

    async def _speak(self, connection: AbstractConnection) -> None:
        self._unsent = list(self._hearers)
        node = self._link.topology.masters[0]
        ping_at = 0.0
        while True:
            self._changed.clear()
            if not connection.is_connected or node not in self._link.topology.masters:
                raise ConnectionResetError
            if self._unsent:
                wanted, self._unsent = self._unsent, []
                await connection.send_command("SUBSCRIBE", *wanted)
            elif time.monotonic() >= ping_at:
                ping_at = time.monotonic() + _PING_SECONDS
                await connection.send_command(*self._drop_unheard())
            else:
                with suppress(TimeoutError):
                    async with asyncio.timeout(ping_at - time.monotonic()):
                        await self._changed.wait()

    def _drop_unheard(self) -> list[str | bytes]:
        """A command that is sure to be answered, which shows that the connection lives."""
        unheard = [name for name, hearers in self._hearers.items() if not hearers]
        for name in unheard:
            del self._hearers[name]
        return ["UNSUBSCRIBE", *unheard] if unheard else ["PING"]

    async def _hear(self, connection: AbstractConnection) -> None:
        async with silence_timeout(_PING_SECONDS + self._link.timeout) as renew:
            while True:
                news: Any = await connection.read_response()
                renew()
                # A confirmed subscription wakes its hearers, which heals any gap, even the first.
                if news[0] in (b"message", b"subscribe"):
                    for hearer in list(self._hearers.get(news[1], ())):
                        hearer(news[2] if news[0] == b"message" else None)
