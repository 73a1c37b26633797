"""Following one table, which is read again only when there may be news of it."""

import asyncio
from collections.abc import Awaitable, Callable

from drey.store.tables.stored_table import StoredTable


class Watch:
    def __init__(self, load: Callable[[], Awaitable[StoredTable]]) -> None:
        self._load = load
        self._nudged = asyncio.Event()
        self._seen: StoredTable | None = None

    def nudge(self, _news: bytes | None = None) -> None:
        self._nudged.set()

    async def latest(self) -> StoredTable:
        if self._seen is None or self._nudged.is_set():
            self._nudged.clear()
            self._seen = await self._load()
        return self._seen

    async def wait(self, after: int, seconds: float, head: str | None = None) -> StoredTable:
        """The table as soon as it is past version `after` or over, or else after `seconds`.

        It also comes at once if it has lost event `after`, as it may in a failover. `head` is that
        event's hash, if the caller knows it.
        """
        loop = asyncio.get_running_loop()
        deadline = loop.time() + seconds
        while True:
            stored = await self.latest()
            table = stored.table
            if table.version > after or table.is_over or loop.time() >= deadline:
                return stored
            if head not in (None, table.head):
                return stored
            if table.version == after:
                head = table.head
            alarm = loop.call_at(deadline, self.nudge)
            try:
                await self._nudged.wait()
            finally:
                alarm.cancel()
