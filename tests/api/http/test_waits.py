import asyncio
from types import SimpleNamespace

import pytest

from drey.api.http.problems import ProblemError
from drey.api.http.waits import while_connected


def test_a_read_stops_when_its_caller_hangs_up():
    async def read_for_ever():
        messages = asyncio.Queue()
        messages.put_nowait({"type": "http.request"})
        async with while_connected(SimpleNamespace(receive=messages.get)):
            await asyncio.sleep(0)
            messages.put_nowait({"type": "http.disconnect"})
            await asyncio.Event().wait()

    with pytest.raises(ProblemError, match="connection ended"):
        asyncio.run(asyncio.wait_for(read_for_ever(), 60))
