"""Calls that are sent again while their trouble may pass, and that keep to the rate limit."""

import asyncio
import random
import re
import ssl
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import aclosing, asynccontextmanager, suppress
from functools import cache
from typing import TypeVar

import httpx
from msgspec import Struct
from socksio import SOCKSError

from drey.transport.allowance import Allowance
from drey.transport.bodies import read_body, read_messages, read_problem
from drey.transport.errors import BadProxy, ClientError, Closed, Unreachable
from drey.transport.proxies import PORTS, proxy_for

T = TypeVar("T")

SILENT_STREAM_SECONDS = 20.0
"""A stream has a comment every 15 seconds."""
_FIRST_PAUSE_SECONDS = 0.1
_LONGEST_PAUSE_SECONDS = 2.0
_LONGEST_ASKED_PAUSE_SECONDS = 60
_ASKED_PAUSES = 3
_DROPPED = (httpx.RequestError, SOCKSError, ssl.SSLError)


class Call(Struct, frozen=True):
    """One request, which must be safe to send twice, and the limits on its answer."""

    method: str
    url: str
    headers: Mapping[str, str] = {}
    body: bytes | None = None
    patience: float | None = 30
    """For how many seconds it is tried again. None is for ever."""
    silent_seconds: float = 15
    seconds: float = 300
    """For one try, however steadily the answer drips."""
    most_bytes: int = 64 * 2**20
    redirects: int = 0
    reserve: int = 1
    """Later calls wait once the rate limit has fewer than this left."""
    paced_as: int = 0
    """The requests that it counts as, for a caller who would rather go slowly than stand still."""


class Connection:
    """It may raise any `ClientError`. `warn` hears when the server goes away and comes back."""

    def __init__(self, warn: Callable[[str], object] = lambda _: None) -> None:
        self.trouble: ClientError | None = None
        """Why the server is being waited for, if it is."""
        self._warn = warn
        self._pools: dict[httpx.URL | None, httpx.AsyncClient] = {}
        self._routes: dict[tuple[str, bytes], httpx.URL | None] = {}
        self._has_answered = False
        self._allowance = Allowance()
        self._is_closed = False
        self._loop: asyncio.AbstractEventLoop | None = None

    async def aclose(self) -> None:
        self._is_closed = True
        while self._pools:
            await self._pools.popitem()[1].aclose()

    async def fetch(self, call: Call) -> bytes:
        async def whole() -> bytes:
            async with aclosing(await self._opened(call, {"Accept-Encoding": "gzip"})) as answer:
                return await read_body(answer, call.most_bytes)

        return await self._tried(call, whole)

    @asynccontextmanager
    async def stream(self, call: Call) -> AsyncIterator[AsyncIterator[bytes]]:
        """Server-sent events, which end when the line drops."""
        headers = {"Accept": "text/event-stream", "Accept-Encoding": "identity"}
        async with aclosing(await self._tried(call, lambda: self._opened(call, headers))) as answer:
            with suppress(*_DROPPED):
                yield read_messages(answer)

    async def _tried(self, call: Call, attempt: Callable[[], Awaitable[T]]) -> T:
        pause, asked_pauses, began = _FIRST_PAUSE_SECONDS, 0, time.monotonic()
        while True:
            if (held := self._allowance.book(call.paced_as)) > 0:
                await asyncio.sleep(held)
                began += held
            try:
                result = await self._once(call, attempt)
            except _Passing as passing:
                if self._is_closed:
                    raise Closed from None
                trouble, asked = passing.error, passing.asked_seconds
            else:
                self._note(None)
                return result
            if call.patience is not None:
                asked_pauses += asked > 0
                if (
                    asked > _LONGEST_ASKED_PAUSE_SECONDS
                    or time.monotonic() - began + asked * (asked_pauses > _ASKED_PAUSES)
                    >= call.patience
                ):
                    raise trouble
                # The first few waits that the server asks for use up no patience.
                began += asked * (asked_pauses <= _ASKED_PAUSES)
            self._note(trouble)
            # By chance, so that all of a server's clients do not come back at once.
            await asyncio.sleep(asked + pause * random.random())
            pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)

    async def _once(self, call: Call, attempt: Callable[[], Awaitable[T]]) -> T:
        try:
            async with asyncio.timeout(call.seconds):
                return await attempt()
        except TimeoutError:
            raise _Passing(Unreachable(f"the answer took more than {call.seconds:g} s")) from None
        except (httpx.InvalidURL, httpx.LocalProtocolError, UnicodeError) as error:
            raise Unreachable(f"the address or a header is malformed: {error}") from error
        except _DROPPED as error:
            raise self._unreachable(call, error) from error

    def _unreachable(self, call: Call, error: Exception) -> Exception:
        why = "timed out" if isinstance(error, httpx.TimeoutException) else str(error)
        why = why or "the connection was dropped"
        if not self._has_answered and "CERTIFICATE_VERIFY_FAILED" in why:
            return Unreachable(f"{why}; SSL_CERT_FILE names the certificates to trust")
        if not self._has_answered and (proxy := self._proxy_for(httpx.URL(call.url))):
            shown = f"{proxy.scheme}://{proxy.netloc.decode()}"
            return _Passing(BadProxy(f"no answer through the proxy {shown}: {why}"))
        return _Passing(Unreachable(why))

    async def _opened(self, call: Call, headers: Mapping[str, str]) -> httpx.Response:
        """Follows redirects itself, since httpx would read each one's body, however long it is."""
        url = httpx.URL(call.url)
        request = self._pool(url).build_request(
            call.method,
            url,
            headers={**headers, **call.headers},
            content=call.body,
            timeout=call.silent_seconds,
        )
        answer = await self._pool(url).send(request, stream=True)
        for _ in range(call.redirects):
            if (onward := answer.next_request) is not None:
                await answer.aclose()
                answer = await self._pool(onward.url).send(onward, stream=True)
        self._has_answered = True
        if answer.is_success:
            self._allowance.heed(answer.headers, call.reserve)
            return answer
        async with aclosing(answer):
            problem = await read_problem(answer)
        if problem.code != "table_damaged" and (
            answer.is_server_error or problem.status in (408, 429)
        ):
            asked = re.fullmatch("[0-9]{1,9}", answer.headers.get("Retry-After", ""))
            raise _Passing(problem, int(asked[0]) if asked else 0)
        self._note(None)
        raise problem

    def _pool(self, url: httpx.URL) -> httpx.AsyncClient:
        if self._is_closed:
            raise Closed
        self._loop = self._loop or asyncio.get_running_loop()
        if self._loop is not asyncio.get_running_loop():
            raise RuntimeError("a client works only in the process and loop of its first call")
        if url.scheme not in ("http", "https") or not url.host or (url.port or 0) not in PORTS:
            raise Unreachable("the address is not that of an http or https server")
        if (proxy := self._proxy_for(url)) not in self._pools:
            self._pools[proxy] = httpx.AsyncClient(
                proxy=proxy,
                verify=_certificates(),
                trust_env=False,
                # Long polls must not keep a move waiting for a connection.
                limits=httpx.Limits(max_connections=None, max_keepalive_connections=20),
            )
        return self._pools[proxy]

    def _proxy_for(self, url: httpx.URL) -> httpx.URL | None:
        if (origin := (url.scheme, url.netloc)) not in self._routes:
            self._routes[origin] = proxy_for(url)
        return self._routes[origin]

    def _note(self, trouble: ClientError | None) -> None:
        if (trouble is None) != (self.trouble is None):
            self._warn(f"Waiting for the server: {trouble}" if trouble else "The server is back.")
        self.trouble = trouble


class _Passing(Exception):
    """Trouble that may be over at the next try."""

    def __init__(self, error: ClientError, asked_seconds: int = 0) -> None:
        self.error = error
        self.asked_seconds = asked_seconds


@cache
def _certificates() -> ssl.SSLContext:
    """The machine's own, as curl and a browser trust them."""
    return ssl.create_default_context()
