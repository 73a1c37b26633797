"""Stopping asyncio tasks that run in the background."""

import asyncio

_CANCEL_AGAIN_SECONDS = 0.1


async def stop(*tasks: asyncio.Task[None]) -> None:
    """Cancels until they end. A loop that outlasts errors misses a cancellation that meets one."""
    running = set(tasks)
    while running:
        for task in running:
            task.cancel()
        _, running = await asyncio.wait(running, timeout=_CANCEL_AGAIN_SECONDS)
