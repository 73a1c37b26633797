"""The one middleware: a request id, the headers of every answer, metrics and the log."""

import logging
import time
from typing import Any

from litestar import Litestar

from drey.api.http import cors
from drey.api.http.answer import empty_answer
from drey.api.http.call import Call
from drey.api.http.services import Services

log = logging.getLogger("drey.api")


class Gateway:
    """The ASGI app."""

    def __init__(self, app: Litestar, services: Services) -> None:
        self._app = app
        self._services = services

    def drain(self) -> None:
        """Ends every open stream and long poll, which would otherwise hold up a shutdown."""
        self._services.waits.end_all()

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        began = time.perf_counter()
        is_head = scope["method"] == "HEAD"
        if is_head:
            # On a copy, so that the server still knows to leave the body out.
            scope = {**scope, "method": "GET"}
        call = scope["call"] = Call(scope, receive, self._services, is_head=is_head)

        async def answer(message: Any) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *call.answer_headers]
                self._record(call, message["status"], time.perf_counter() - began)
            await send(message)

        if scope["method"] == "OPTIONS" and b"access-control-request-method" in call.headers:
            call.operation = "preflight"
            await empty_answer(204, *cors.PREFLIGHT)(scope, receive, answer)
        else:
            await self._app(scope, receive, answer)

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
