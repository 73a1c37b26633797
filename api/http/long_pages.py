"""Renders a long page in steps, so that whoever reads many keeps nobody else waiting."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import TypeVar
from weakref import WeakValueDictionary

from drey.api.http.request import ApiRequest
from drey.services.pacing import Pacer

ItemT = TypeVar("ItemT")
ShownT = TypeVar("ShownT")

_STEP_SECONDS = 0.001

_pacers: WeakValueDictionary[str, Pacer] = WeakValueDictionary()
"""One an address, so that a backlog delays only those who made it."""


async def rendered(
    request: ApiRequest,
    render: Callable[[ItemT], ShownT],
    items: Sequence[ItemT],
    *,
    in_stream: bool = False,
) -> list[ShownT]:
    """A page that takes one step is never put off. A longer one counts as an open stream."""
    state, address = request.app.state, request.auth.address
    if len(items) <= 1 or not state.settings.rate_limit:
        return [*map(render, items)]
    done: list[ShownT] = []

    def step() -> bool:
        until = time.thread_time() + _STEP_SECONDS
        while len(done) < len(items):
            done.append(render(items[len(done)]))
            if time.thread_time() >= until:
                break
        return len(done) == len(items)

    if not (is_done := step()):
        pacer = _pacers.setdefault(address, Pacer())
        with nullcontext() if in_stream else state.waits.counted(address):
            await asyncio.sleep(_STEP_SECONDS)
            while not is_done:
                async with pacer.step():
                    is_done = step()
    return done
