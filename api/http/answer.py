"""What a handler returns."""

from collections.abc import Sequence

import msgspec
from litestar.types import Receive, Scope, Send

Header = tuple[bytes, bytes]

JSON = b"application/json"
NEVER_STORE: Header = (b"cache-control", b"no-store")
REVALIDATE: Header = (b"cache-control", b"no-cache")

encode = msgspec.json.Encoder().encode


class Answer:
    """A whole response as an ASGI app, which Litestar passes on without working it over."""

    __slots__ = ("body", "headers", "status")

    def __init__(
        self, status: int, body: bytes, media_type: bytes | None, headers: Sequence[Header]
    ) -> None:
        self.status = status
        self.body = body
        self.headers = [*headers]
        if media_type is not None:
            self.headers += (b"content-type", media_type), (b"content-length", b"%d" % len(body))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await send({"type": "http.response.start", "status": self.status, "headers": self.headers})
        await send({"type": "http.response.body", "body": self.body, "more_body": False})


def json_answer(value: object, status: int = 200, *headers: Header) -> Answer:
    return Answer(status, encode(value), JSON, (NEVER_STORE, *headers))


def empty_answer(status: int, *headers: Header) -> Answer:
    return Answer(status, b"", None, headers)


def is_current(etag: bytes, if_none_match: bytes | None) -> bool:
    """Compares weakly, as RFC 9110 asks: a proxy that compresses weakens our tags."""
    if if_none_match is None:
        return False
    tags = [tag.strip().removeprefix(b"W/") for tag in if_none_match.split(b",")]
    return etag in tags or tags == [b"*"]
