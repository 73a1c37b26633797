"""Lets pages on other origins call the API. There are no cookies for them to borrow."""

from collections.abc import Collection

from drey.api.http.answer import Header

_EXPOSED: Header = (
    b"access-control-expose-headers",
    b"Content-Disposition, ETag, Location, RateLimit, RateLimit-Policy, Retry-After, "
    b"WWW-Authenticate, X-Request-Id",
)
PREFLIGHT: tuple[Header, ...] = (
    (b"access-control-allow-methods", b"GET, HEAD, POST, DELETE"),
    (
        b"access-control-allow-headers",
        b"Authorization, Cache-Control, Content-Type, Idempotency-Key, If-None-Match, "
        b"Last-Event-ID, X-Request-Id",
    ),
    (b"access-control-max-age", b"7200"),
)
_VARY: Header = (b"vary", b"Origin")


def cors_headers(origin: bytes | None, allowed: Collection[str]) -> tuple[Header, ...]:
    if origin is None:
        return (_VARY,)
    if "*" in allowed:
        return _VARY, (b"access-control-allow-origin", b"*"), _EXPOSED
    if origin.decode("latin-1") in allowed:
        return _VARY, (b"access-control-allow-origin", origin), _EXPOSED
    return (_VARY,)
