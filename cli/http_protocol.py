"""Bounds on a request that is still arriving. uvicorn's httptools protocol has none."""

import asyncio

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

HEAD_BYTES = 65_536
ARRIVAL_SECONDS = 30.0


class BoundedProtocol(HttpToolsProtocol):
    """A request that comes in one read is bounded by that, and sets no timer."""

    _head_bytes: int | None = None
    _is_arriving = False
    _cut_off: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_clock()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_clock()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        # Blank lines begin no request, yet they stop uvicorn's clock of an idle connection.
        self._is_arriving |= self.timeout_keep_alive_task is not None
        super().data_received(data)
        if self._head_bytes is not None:
            self._head_bytes += len(data)
            if self._head_bytes > HEAD_BYTES and not self.transport.is_closing():
                self.send_400_response(f"The request's headers are over {HEAD_BYTES} bytes.")
        if self._is_arriving:
            self._start_clock()

    def on_message_begin(self) -> None:
        self._head_bytes, self._is_arriving = 0, True
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._is_arriving = False
        self._stop_clock()
        super().on_message_complete()

    def _start_clock(self) -> None:
        if self._cut_off is None:
            self._cut_off = self.loop.call_later(ARRIVAL_SECONDS, self.transport.close)

    def _stop_clock(self) -> None:
        if self._cut_off is not None:
            self._cut_off.cancel()
            self._cut_off = None
