import asyncio
from contextlib import suppress

import pytest

from drey.store.cancelling import stop

pytestmark = pytest.mark.anyio


async def test_a_loop_is_stopped_though_an_error_takes_the_place_of_its_cancellation():
    async def outlast_errors():
        while True:
            with suppress(ConnectionError):
                try:
                    await asyncio.Event().wait()
                finally:
                    if errors:
                        raise errors.pop()

    errors, task = [ConnectionError()], asyncio.create_task(outlast_errors())
    await asyncio.sleep(0)
    await stop(task)
    assert (errors, task.cancelled()) == ([], True)
