"""A long body, sent as it is read."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing, suppress

from litestar.types import Receive, Scope, Send

from drey.api.http.answer import Answer, Header
from drey.api.http.call import Call
from drey.api.http.problems import ProblemError
from drey.api.http.waits import STOPPING
from drey.store.errors import StoreError


class Download(Answer):
    """It counts as an open stream. If it is cut short it has no last chunk, as clients notice."""

    __slots__ = ("_call", "_parts")

    def __init__(self, call: Call, parts: AsyncGenerator[bytes], headers: Sequence[Header]) -> None:
        super().__init__(200, b"", None, headers)
        self._call = call
        self._parts = parts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with self._call.waiting(), aclosing(self._parts):
            part = await anext(self._parts)
            await send({"type": "http.response.start", "status": 200, "headers": self.headers})
            with suppress(StoreError):
                while part and not self._call.is_head:
                    await send({"type": "http.response.body", "body": part, "more_body": True})
                    part = await anext(self._parts, b"")
                await send({"type": "http.response.body", "body": b"", "more_body": False})
        if not self._call.is_answered:
            raise ProblemError("server_busy", STOPPING)
