"""Coroutines for callers who have no event loop. They run on one loop in a background thread."""

import asyncio
import os
import threading
from collections.abc import AsyncGenerator, Coroutine, Generator
from typing import Any, TypeVar

T = TypeVar("T")

_starting = threading.Lock()
# By process, since a fork does not copy the thread.
_loops: dict[int, asyncio.AbstractEventLoop] = {}


def wait_for(coroutine: Coroutine[Any, Any, T]) -> T:
    future = asyncio.run_coroutine_threadsafe(coroutine, _loop())
    try:
        return future.result()
    finally:
        future.cancel()  # After Ctrl-C.


def each_of(items: AsyncGenerator[T, None]) -> Generator[T, None, None]:
    async def next_item() -> list[T]:
        async for item in items:
            return [item]
        return []

    # If the caller stops early, asyncio closes `items` on its loop once nothing refers to it.
    while found := wait_for(next_item()):
        yield found[0]


def _loop() -> asyncio.AbstractEventLoop:
    with _starting:
        if os.getpid() not in _loops:
            loop = _loops[os.getpid()] = asyncio.new_event_loop()
            threading.Thread(target=loop.run_forever, name="drey", daemon=True).start()
        return _loops[os.getpid()]
