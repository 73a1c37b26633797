"""Waiting for news that may never come."""

import asyncio
from collections.abc import Callable


async def wait_for_nudge(
    nudged: asyncio.Event, seconds: float, nudge: Callable[[], object] | None = None
) -> None:
    """After `seconds` it sets the event itself, by `nudge` if there is one."""
    if not nudged.is_set():
        # Cheaper than `asyncio.timeout`, which cancels a task. A player's every move waits here.
        alarm = asyncio.get_running_loop().call_later(seconds, nudge or nudged.set)
        try:
            await nudged.wait()
        finally:
            alarm.cancel()
