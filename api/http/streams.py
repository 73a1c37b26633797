"""Litestar's streaming responses, counted against the limits on open streams."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import aclosing, suppress
from functools import partial
from typing import Any, Generic, TypeVar

from litestar import Request
from litestar.handlers import HTTPRouteHandler
from litestar.response import ServerSentEvent, ServerSentEventMessage, Stream
from litestar.types import Receive, Scope, Send
from msgspec.json import encode

from drey.api.http.middleware import exchange_of
from drey.api.http.problems import ProblemError
from drey.api.http.waits import held_open, note_hang_up
from drey.domain.refusals import Refusal
from drey.store.errors import StoreError

T = TypeVar("T")

EVENT_STREAM = "text/event-stream"

_ALIVE = ServerSentEventMessage(data=None, comment="alive", sep="\n")


class _Together(ServerSentEventMessage):
    """Messages that go out in one write."""

    def __init__(self, messages: list[ServerSentEventMessage]) -> None:
        self._messages = messages

    def encode(self) -> bytes:
        return b"".join([each.encode() for each in self._messages])


class EventStream(ServerSentEvent, Generic[T]):
    """Sends batches of `(id, data)` until there are no more, the client goes or the server stops.

    A client that reconnects sends the last `id` back as `Last-Event-ID`. While nothing happens, a
    comment keeps the connection alive.
    """

    def __init__(self, items: AsyncGenerator[Sequence[tuple[int | str, T]]]) -> None:
        super().__init__(self._messages(), headers={"Cache-Control": "no-store"})
        del self.headers["Connection"]  # That is for the server to say.
        self._items = items
        self._is_head = self._has_ended = False

    def to_asgi_response(self, app: Any, request: Request[Any, Any, Any], **options: Any) -> Any:
        options["media_type"] = self.media_type
        response = super().to_asgi_response(app, request, **options)
        self._is_head = exchange_of(request.scope).is_head

        async def respond(scope: Scope, receive: Receive, send: Send) -> None:
            keep_alive = partial(self._keep_alive, send, request.app.state.settings.keep_alive)
            async with held_open(request, keep_alive), aclosing(self._items):
                await response(scope, receive, send)
                if not self._has_ended:
                    note_hang_up(request)
            if not self._has_ended:
                await send({"type": "http.response.body", "body": b"", "more_body": False})

        return respond

    async def _messages(self) -> AsyncIterator[ServerSentEventMessage]:
        yield _ALIVE
        # It is too late for a problem. The client resumes, and is told then.
        with suppress(Refusal, StoreError, ProblemError):
            if not self._is_head:
                async for batch in self._items:
                    yield _Together([message(identifier, data) for identifier, data in batch])
        self._has_ended = True

    async def _keep_alive(self, send: Send, seconds: float) -> None:
        while True:
            await asyncio.sleep(seconds)
            if not self._has_ended:
                body = _ALIVE.encode()
                await send({"type": "http.response.body", "body": body, "more_body": True})


class Download(Stream):
    """A long body, sent as it is read. If it is cut short it has no last chunk, as clients notice.

    The first part is read before the status is sent, so that a failure there is a problem.
    """

    def __init__(self, parts: AsyncGenerator[bytes], media_type: str, filename: str) -> None:
        headers = {"Content-Disposition": f'attachment; filename="{filename}"'}
        super().__init__(self._all_parts(), headers=headers, media_type=media_type)
        self._parts = parts
        self._first = b""

    def to_asgi_response(self, app: Any, request: Request[Any, Any, Any], **options: Any) -> Any:
        options["media_type"] = self.media_type
        response = super().to_asgi_response(app, request, **options)

        async def respond(scope: Scope, receive: Receive, send: Send) -> None:
            async with held_open(request), aclosing(self._parts):
                self._first = await anext(self._parts)
                if exchange_of(scope).is_head:
                    await self._parts.aclose()
                try:
                    await response(scope, receive, send)
                except* StoreError:
                    pass

        return respond

    async def _all_parts(self) -> AsyncIterator[bytes]:
        yield self._first
        async for part in self._parts:
            yield part


def message(identifier: int | str, data: object) -> ServerSentEventMessage:
    """The JSON is without the characters at which some readers of lines would split it."""
    text = encode(data).decode()
    if not text.isascii():
        for separator in "\x85\u2028\u2029":
            text = text.replace(separator, f"\\u{ord(separator):04x}")
    return ServerSentEventMessage(text, id=identifier, sep="\n")


def asks_for_stream(request: Request[Any, Any, Any]) -> bool:
    return EVENT_STREAM in request.headers.get("accept", "").lower()


def streamed_by(handler: HTTPRouteHandler) -> Any:
    """`T`, for a handler that may return an `EventStream[T]`, and otherwise None."""
    returned = handler.parsed_return_field
    answers = returned.inner_types if returned.is_union else [returned]
    return next((answer.args[0] for answer in answers if answer.origin is EventStream), None)
