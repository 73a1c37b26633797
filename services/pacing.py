"""Lets an API process do long work without keeping its other callers waiting."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

_LONGEST_REST_SECONDS = 0.01


class Pacer:
    """Steps run one at a time, oldest first. A thread would not do, since it holds the GIL."""

    def __init__(self) -> None:
        self._turn = asyncio.Lock()

    @asynccontextmanager
    async def step(self) -> AsyncIterator[None]:
        """For a millisecond or two of work, after which the process is left alone for as long."""
        async with self._turn:
            began = time.thread_time()
            yield
            await asyncio.sleep(min(time.thread_time() - began, _LONGEST_REST_SECONDS))
