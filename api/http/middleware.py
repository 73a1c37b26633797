"""What surrounds every request, routed or not: its id, common headers, metrics and the log."""

import asyncio
import logging
import random
import re
import time
from contextlib import suppress
from typing import Any

from litestar.types import ASGIApp, Receive, Scope, Send
from msgspec import Struct
from msgspec.json import encode

from drey.api.http.addresses import PATH_PREFIX
from drey.api.http.problems import MEDIA_TYPE, STOPPING, ProblemError
from drey.store import clock

log = logging.getLogger("drey.api")

Header = tuple[bytes, bytes]

_PLAIN_ID = re.compile(rb"[A-Za-z0-9._-]{8,64}")
# Litestar's CORS leaves out `Vary` where no `Origin` was sent, which would mislead a shared cache.
_ALWAYS = (b"x-content-type-options", b"nosniff"), (b"vary", b"Origin")


class Exchange(Struct):
    """What is noted about one request while it is handled."""

    request_id: str
    address: str
    is_head: bool
    headers: list[Header]
    """Added to the response, whether that is the handler's or a problem."""
    problem: str | None = None
    is_answered: bool = False


def exchange_of(scope: Scope) -> Exchange:
    exchange: Exchange = scope["state"]["exchange"]
    return exchange


class OutermostMiddleware:
    """It wraps the router, since Litestar's `middleware` sees no 404, 405 or CORS preflight."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Any, receive: Receive, send: Send) -> None:
        began, sent = time.perf_counter(), dict(scope["headers"])
        request_id = sent.get(b"x-request-id", b"")
        if not _PLAIN_ID.fullmatch(request_id):
            request_id = random.randbytes(8).hex().encode()
        headers = [(b"x-request-id", request_id), *_ALWAYS]
        addresses, (peer, _) = scope["litestar_app"].state["addresses"], scope["client"] or ("", 0)
        address = addresses.caller(peer, scope["headers"])
        exchange = Exchange(request_id.decode(), address, scope["method"] == "HEAD", headers)
        scope["state"]["exchange"] = exchange
        if exchange.is_head:  # The server drops the body, by the method in its own scope.
            scope = {**scope, "method": "GET"}

        async def respond(message: Any) -> None:
            if message["type"] == "http.response.start":
                own = message["headers"]
                if prefix := sent.get(b"x-forwarded-prefix"):
                    own = [_under(prefix, header) for header in own]
                if message["status"] == 405 or scope["method"] == "OPTIONS":
                    own = [_allowing(scope, header) for header in own]
                # `Date` is in whole seconds, and is stale after this process has been held up.
                message["headers"] = [*own, *headers, (b"x-server-time", b"%d" % clock.now())]
                exchange.is_answered = True
                _record(scope, exchange, message["status"], time.perf_counter() - began)
            await send(message)

        # A server that is stopping cancels what is left, and would answer that with a plain 500.
        with suppress(asyncio.CancelledError):
            await self._app(scope, receive, respond)
        if not exchange.is_answered:
            exchange.problem = "server_busy"
            body = encode(ProblemError("server_busy", STOPPING).problem(exchange.request_id))
            own = [(b"content-type", MEDIA_TYPE.encode()), (b"retry-after", b"1")]
            await respond({"type": "http.response.start", "status": 503, "headers": own})
            await respond({"type": "http.response.body", "body": body})


def _record(scope: Any, exchange: Exchange, status: int, seconds: float) -> None:
    handler, state = scope.get("route_handler"), scope["litestar_app"].state
    if scope["method"] == "OPTIONS":
        operation = "preflight"
    elif handler is None:
        operation = "other"
    else:
        operation = handler.fn.__name__ if handler.resolve_include_in_schema() else "file"
    metrics = state["services"].metrics
    metrics.count("drey_http_requests_total", route=operation, status=str(status))
    metrics.observe("drey_http_request_seconds", seconds, route=operation)
    if status >= 500 or state["settings"].access_log:
        # Never the path, a header or a body: a table's id is its invitation.
        fields = {
            "request_id": exchange.request_id,
            "operation": operation,
            "status": status,
            "code": exchange.problem,
            "ms": round(seconds * 1000, 2),
        }
        log.log(logging.WARNING if status >= 500 else logging.INFO, "request", extra=fields)


def _allowing(scope: Any, header: Header) -> Header:
    """Litestar knows nothing of HEAD, and its OPTIONS names only a path's first handler."""
    name, value = header
    if name != b"allow":
        return header
    methods = set(value.decode().split(", "))
    for route in scope["litestar_app"].routes:
        if route.path_format == scope.get("path_template"):
            methods |= route.methods
    return name, ", ".join(sorted(methods | {"HEAD"} if "GET" in methods else methods)).encode()


def _under(prefix: bytes, header: Header) -> Header:
    """A proxy's word for its prefix needs no trust: only the same caller hears it back."""
    name, value = header
    found = PATH_PREFIX.fullmatch(prefix.decode("latin-1"))
    if name == b"location" and value.startswith(b"/") and found:
        return name, found[1].encode() + value
    return header
