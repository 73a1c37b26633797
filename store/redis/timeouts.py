"""A timeout that does not count the time in which this process was too busy to listen."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

_TICKS = 8


@asynccontextmanager
async def silence_timeout(seconds: float) -> AsyncIterator[Callable[[], None]]:
    """Raises `TimeoutError`, and gives what to call on a sign of life.

    It counts timer ticks, so that time in which this process was busy is not taken for silence.
    """
    loop, left = asyncio.get_running_loop(), _TICKS
    timer: asyncio.TimerHandle

    def renew() -> None:
        nonlocal left
        left = _TICKS

    def tick() -> None:
        nonlocal left, timer
        left -= 1
        if left:
            timer = loop.call_later(seconds / _TICKS, tick)
        else:
            silence.reschedule(0)

    async with asyncio.timeout(None) as silence:
        timer = loop.call_later(seconds / _TICKS, tick)
        try:
            yield renew
        finally:
            timer.cancel()
