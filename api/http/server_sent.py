"""Server-sent events.

Litestar's have no keep-alive, count against no limit, and hold up a server that is stopping.
"""

from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress

from litestar.types import Receive, Scope, Send

from drey.api.http.answer import NEVER_STORE, Answer, encode
from drey.api.http.call import Call
from drey.api.http.problems import ProblemError
from drey.domain.refusals import Refusal
from drey.store.errors import StoreError

MEDIA_TYPE = "text/event-stream"

_HEADERS = (
    (b"content-type", f"{MEDIA_TYPE}; charset=utf-8".encode()),
    NEVER_STORE,
    (b"x-accel-buffering", b"no"),
)


def message(identifier: int | str, data: object) -> bytes:
    """A client that reconnects sends the last `identifier` back as `Last-Event-ID`."""
    return b"id: %s\ndata: %s\n\n" % (str(identifier).encode(), _on_one_line(encode(data)))


def asks_for_stream(call: Call) -> bool:
    return MEDIA_TYPE.encode() in call.headers.get(b"accept", b"").lower()


def last_event_id(call: Call) -> str:
    """Empty on a first connection."""
    return call.headers.get(b"last-event-id", b"").decode("latin-1")


def come_back_later(code: str, seconds: int) -> Answer:
    """A 503 for an `EventSource`, which never reconnects after any status but 200."""
    return Answer(200, f": {code}\nretry: {seconds * 1000}\n\n".encode(), None, _HEADERS)


class EventStream(Answer):
    """Sends what `messages` yields, until that ends, the client goes or the server stops."""

    __slots__ = ("_call", "_messages")

    def __init__(self, call: Call, messages: AsyncGenerator[bytes]) -> None:
        super().__init__(200, b"", None, _HEADERS)
        self._call = call
        self._messages = messages

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def write(text: bytes = b": alive\n\n") -> None:
            await send({"type": "http.response.body", "body": text, "more_body": True})

        async with self._call.waiting(write), aclosing(self._messages):
            await send({"type": "http.response.start", "status": 200, "headers": self.headers})
            await write()
            # It is too late for a problem. The client resumes, and is told then.
            with suppress(Refusal, StoreError, ProblemError):
                if not self._call.is_head:
                    async for text in self._messages:
                        await write(text)
        await send({"type": "http.response.body", "body": b"", "more_body": False})


def _on_one_line(text: bytes) -> bytes:
    """The same JSON, without the characters at which some readers of lines would split it."""
    if not text.isascii():
        for separator in "\x85\u2028\u2029":
            text = text.replace(separator.encode(), b"\\u%04x" % ord(separator))
    return text
