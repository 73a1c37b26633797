"""The one middleware: a request id, the headers of every answer, metrics and the log."""

import asyncio
import logging
import re
import time
from typing import Any

from litestar import Litestar

from drey.api.http import cors
from drey.api.http.answer import Header, empty_answer
from drey.api.http.call import Call
from drey.api.http.problem_handler import problem_answer
from drey.api.http.problems import ProblemError
from drey.api.http.services import Resources
from drey.api.http.waits import STOPPING

log = logging.getLogger("drey.api")

_PREFIX = re.compile(rb"((?:/[A-Za-z0-9._~%-]+)+)/?")


class Gateway:
    """The ASGI app."""

    def __init__(self, app: Litestar, services: Resources) -> None:
        self._app = app
        self._services = services
        self.connected = services.connected

    def drain(self) -> None:
        """Ends every open stream and long poll, which would otherwise hold up a shutdown."""
        self._services.waits.end_all()

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        call = Call(scope, receive, self._services)
        # Litestar reads an ASGI route's path parameters only from a scope that names no method.
        routed: Any = {**scope, "call": call}
        del routed["method"]

        async def answer(message: Any) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *call.answer_headers]
                if prefix := call.headers.get(b"x-forwarded-prefix"):
                    message["headers"] = [_under(prefix, header) for header in message["headers"]]
                call.is_answered = True
                self._record(call, message["status"], time.perf_counter() - call.began)
            await send(message)

        if call.method == "OPTIONS" and b"access-control-request-method" in call.headers:
            call.operation = "preflight"
            await empty_answer(204, *cors.PREFLIGHT)(scope, receive, answer)
            return
        try:
            await self._app(routed, receive, answer)
        except asyncio.CancelledError:
            # The server's patience with a stop has run out. It would answer with a plain 500.
            if not call.is_answered:
                stopping = problem_answer(call, ProblemError("server_busy", STOPPING))
                await stopping(scope, receive, answer)

    def _record(self, call: Call, status: int, seconds: float) -> None:
        metrics = call.store.metrics
        metrics.count("drey_http_requests_total", route=call.operation, status=str(status))
        metrics.observe("drey_http_request_seconds", seconds, route=call.operation)
        if status >= 500 or self._services.settings.access_log:
            # Never the path, a header or a body: a table's id is its invitation.
            fields = {
                "request_id": call.request_id,
                "operation": call.operation,
                "status": status,
                "code": call.problem,
                "ms": round(seconds * 1000, 2),
            }
            log.log(logging.WARNING if status >= 500 else logging.INFO, "request", extra=fields)


def _under(prefix: bytes, header: Header) -> Header:
    """A proxy's word for its prefix needs no trust: only the same caller hears it back."""
    name, value = header
    if name == b"location" and value.startswith(b"/") and (found := _PREFIX.fullmatch(prefix)):
        return name, found[1] + value
    return header
