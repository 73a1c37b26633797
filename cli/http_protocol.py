"""What real clients need and uvicorn's httptools protocol leaves undone.

Java's client and `curl --http2` offer an `Upgrade`, which makes uvicorn lose the request's body.
Nor does it bound the size of a request's head, or the time that a request takes to arrive.
This leans on uvicorn's internals, so pyproject.toml allows only the minor version that is tested.
"""

import asyncio
import os

import httptools
from msgspec.json import encode
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from drey.api.http.problems import MEDIA_TYPE, ProblemError

HEAD_BYTES = 65_536
ARRIVAL_SECONDS = 30.0

_AROUND_A_HEADER = len(b": \r\n")


class BoundedProtocol(HttpToolsProtocol):
    """A request that comes in one read sets no timer."""

    _head_bytes: int | None = None
    _is_arriving = False
    _is_refused = False
    _declined = b""
    """The head of a request that offered another protocol, without the offer."""
    _cut_off: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_clock()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_clock()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if self._is_refused:
            return
        # Blank lines begin no request, yet they stop uvicorn's clock of an idle connection.
        self._is_arriving |= self.timeout_keep_alive_task is not None
        self._unset_keepalive_if_required()
        was_in_head = self._head_bytes is not None
        try:
            self._parse(data)
            if was_in_head and self._head_bytes is not None:
                self._head_bytes += len(data)
                self._require_short(self._head_bytes)
        except ProblemError as problem:
            self._refuse(problem)
        if self._is_arriving:
            self._start_clock()

    def on_message_begin(self) -> None:
        self._head_bytes, self._is_arriving = 0, True
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        size = len(self.url)
        for name, value in self.headers:
            size += len(name) + len(value) + _AROUND_A_HEADER
        self._require_short(size)
        if self.parser.should_upgrade() and self.parser.get_method() != b"CONNECT":
            self._declined = self._head_without_upgrade()
            return
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        if not self._declined:
            self._is_arriving = False
            self._stop_clock()
            super().on_message_complete()

    def _parse(self, data: bytes) -> None:
        while data:
            try:
                self.parser.feed_data(data)
                return
            except httptools.HttpParserUpgrade as upgrade:
                # The parser takes the body for the other protocol's, so the request is read again.
                data = self._declined and self._declined + data[upgrade.args[0] :]
                self._declined = b""
                self.parser = httptools.HttpRequestParser(self)
                self.parser.set_dangerous_leniencies(lenient_data_after_close=True)
            except httptools.HttpParserError as error:
                if isinstance(error.__context__, ProblemError):
                    raise error.__context__ from None
                raise ProblemError("malformed_request", "this is not an HTTP/1 request") from None

    def _head_without_upgrade(self) -> bytes:
        version = self.parser.get_http_version().encode()
        lines = [b"%s %s HTTP/%s" % (self.parser.get_method(), self.url, version)]
        lines += [b"%s: %s" % header for header in self.headers if header[0] != b"upgrade"]
        return b"\r\n".join([*lines, b"\r\n"])

    def _require_short(self, size: int) -> None:
        if size > HEAD_BYTES:
            code = "target_too_long" if len(self.url) > size // 2 else "headers_too_large"
            raise ProblemError(code, f"the target and headers may have {HEAD_BYTES} bytes in all")

    def _refuse(self, error: ProblemError) -> None:
        if self.cycle is not None and not self.cycle.response_complete:
            self.cycle.disconnected = True
            self.cycle.message_event.set()
            if self.cycle.response_started or self.pipeline:
                self.transport.close()
                return
        problem = error.problem(os.urandom(8).hex())
        body = encode(problem)
        headers = [
            *self.server_state.default_headers,
            (b"content-type", MEDIA_TYPE.encode()),
            (b"content-length", b"%d" % len(body)),
            (b"x-request-id", problem.request_id.encode()),
            (b"connection", b"close"),
        ]
        head = STATUS_LINE[problem.status] + b"".join(b"%s: %s\r\n" % one for one in headers)
        self.transport.write(head + b"\r\n" + body)
        # Closing on a client that is still sending would reset the line, and lose it the answer.
        self.transport.write_eof()
        self._is_refused = self._is_arriving = True

    def _start_clock(self) -> None:
        if self._cut_off is None:
            self._cut_off = self.loop.call_later(ARRIVAL_SECONDS, self.transport.close)

    def _stop_clock(self) -> None:
        if self._cut_off is not None:
            self._cut_off.cancel()
            self._cut_off = None
