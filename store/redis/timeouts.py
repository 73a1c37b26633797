"""A timeout that does not count the time in which this process was too busy to listen."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

_GLANCES = 8


@asynccontextmanager
async def patience(seconds: float) -> AsyncIterator[Callable[[], None]]:
    """Raises `TimeoutError`, and gives what to call on a sign of life.

    It counts glances, not seconds. However long the loop is held up, that costs one of them.
    """
    loop, left = asyncio.get_running_loop(), _GLANCES
    timer: asyncio.TimerHandle

    def renew() -> None:
        nonlocal left
        left = _GLANCES

    def glance() -> None:
        nonlocal left, timer
        left -= 1
        if left:
            timer = loop.call_later(seconds / _GLANCES, glance)
        else:
            silence.reschedule(0)

    async with asyncio.timeout(None) as silence:
        timer = loop.call_later(seconds / _GLANCES, glance)
        try:
            yield renew
        finally:
            timer.cancel()
