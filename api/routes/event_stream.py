"""Server-sent events. Litestar's have no keep-alive, and do not end when their client does."""

from collections.abc import Iterable
from contextlib import suppress

from litestar.types import Receive, Scope, Send
from msgspec import UnsetType

from drey.api.http.answer import NEVER_STORE, Answer, encode
from drey.api.http.call import Call
from drey.api.routes.viewing import eyes
from drey.domain.refusals import Refusal
from drey.domain.table.filter import SeenEvent, seen_by
from drey.domain.terms import Seat
from drey.store.errors import StoreError
from drey.store.tables.entries import StoredTable

HEADERS = (
    (b"content-type", b"text/event-stream; charset=utf-8"),
    NEVER_STORE,
    (b"x-accel-buffering", b"no"),
)

_EVENTS_AT_ONCE = 200
_LOOK_AGAIN_SECONDS = 120


def framed(events: Iterable[SeenEvent]) -> bytes:
    return b"".join([b"id: %d\ndata: %s\n\n" % (event.version, encode(event)) for event in events])


class EventStream(Answer):
    """The caller's events after a version, until the table's last."""

    __slots__ = ("_after", "_call", "_head", "_seat")

    def __init__(self, call: Call, after: int, seat: Seat | UnsetType) -> None:
        super().__init__(200, b"", None, HEADERS)
        self._call = call
        self._after = after
        self._head: str | None = None
        self._seat = seat

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def write(text: bytes = b": alive\n\n") -> None:
            await send({"type": "http.response.body", "body": text, "more_body": True})

        call = self._call
        async with call.services.waits.held(call.address, receive, write):
            await send({"type": "http.response.start", "status": 200, "headers": self.headers})
            await write()
            # It is too late for a problem. The client resumes, and is told then.
            with suppress(Refusal, StoreError):
                while not call.is_head and (news := await self._news()):
                    await write(news)
        await send({"type": "http.response.body", "body": b"", "more_body": False})

    async def _news(self) -> bytes:
        """Nothing only at the end, or if a failover has lost events that were already sent."""
        call, tables = self._call, self._call.store.tables
        while True:
            stored = await tables.wait(
                call.path("id"), self._after, _LOOK_AGAIN_SECONDS, self._head
            )
            if not await self._has_what_was_sent(stored):
                return b""
            if stored.table.version > self._after or stored.table.is_over:
                break
        # Asked anew each time, because the token's seat may have been given up.
        viewer, _ = eyes(stored, call.token, self._seat)
        events = await tables.events(stored, self._after, _EVENTS_AT_ONCE)
        if events:
            self._after, self._head = events[-1].version, events[-1].hash
        return framed(seen_by(viewer, event) for event in events)

    async def _has_what_was_sent(self, stored: StoredTable) -> bool:
        if stored.table.version < self._after:
            return False
        if self._head is None:
            return True
        (last,) = await self._call.store.tables.events(stored, self._after - 1, 1)
        return last.hash == self._head
