"""Downloads from a server that may be slow, may lie, and may send too much."""

import io
import re
import ssl
import threading
import time
from concurrent.futures import Future
from contextlib import closing
from functools import cache
from typing import NamedTuple

import httpx
import msgspec

from drey.audit.reading.unpacking import gunzipped, read_within_limit
from drey.audit.report import Unreadable

SILENT_SECONDS = 30.0
DOWNLOAD_SECONDS = 300.0
_ATTEMPTS = 4
_MOST_REDIRECTS = 10
_MOST_PAUSE_SECONDS = 60
_ERROR_BYTES = 4096
_ALLOWANCE = re.compile(r";\s*r=(\d{1,9});\s*t=(\d{1,9})")


class Unfetched(Unreadable):
    """A download that failed. `status` is None if the server gave no refusal of its own."""

    def __init__(self, detail: str, status: int | None = None) -> None:
        super().__init__(detail)
        self.status = status


class _Answer(NamedTuple):
    body: bytes
    pause: int


def fetch(
    url: str,
    most_bytes: int | None = None,
    seconds: float | None = None,
    *,
    redirects: bool = True,
    reserve: int = 0,
) -> bytes:
    """The body. Once the rate limit has fewer than `reserve` requests left, waits for more."""
    attempt, seconds = 1, seconds or DOWNLOAD_SECONDS
    while True:
        answer: Future[_Answer] = Future()
        # A socket's timeout starts anew with each byte, so only another thread can keep a deadline.
        arguments = answer, url, most_bytes, redirects, reserve
        threading.Thread(target=_ask, args=arguments, daemon=True).start()
        try:
            body, pause = answer.result(seconds)
        except TimeoutError:
            answer.cancel()
            raise Unfetched(f"the download took more than {seconds:g} s") from None
        except _Busy as busy:
            if attempt == _ATTEMPTS:
                raise
            attempt += 1
            time.sleep(min(busy.pause, _MOST_PAUSE_SECONDS))
        else:
            time.sleep(min(pause, _MOST_PAUSE_SECONDS))
            return body


class _Busy(Unfetched):
    def __init__(self, detail: str, status: int, pause: float) -> None:
        super().__init__(detail, status)
        self.pause = pause


def _ask(
    answer: Future[_Answer], url: str, most_bytes: int | None, redirects: bool, reserve: int
) -> None:
    try:
        body, headers = _download(url, most_bytes, redirects, answer)
        # An answer from a cache has the allowance of whoever asked first.
        allowances = [] if "Age" in headers else _ALLOWANCE.findall(headers.get("RateLimit", ""))
        pause = max((int(reset) for left, reset in allowances if int(left) < reserve), default=0)
        if answer.set_running_or_notify_cancel():
            answer.set_result(_Answer(body, pause))
    except Exception as error:
        if answer.set_running_or_notify_cancel():
            answer.set_exception(error)


def _download(
    url: str, most_bytes: int | None, redirects: bool, awaited: Future[_Answer]
) -> tuple[bytes, httpx.Headers]:
    try:
        with closing(_opened(url, _MOST_REDIRECTS * redirects)) as answer:
            if not answer.is_success:
                raise _refusal(answer)
            # Raw, since httpx would unpack a piece whole, however large it becomes.
            pieces = answer.iter_raw()
            body = read_within_limit(
                lambda _: b"" if awaited.cancelled() else next(pieces, b""), most_bytes
            )
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise Unfetched(f"cannot fetch it: {error}") from error
    if answer.headers.get("Content-Encoding", "").lower() == "gzip":
        body = gunzipped(io.BytesIO(body), most_bytes)
    return body, answer.headers


def _opened(url: str, redirects: int) -> httpx.Response:
    """Follows redirects itself, since httpx would read each one's body, however long it is."""
    client = _client()
    answer = client.send(client.build_request("GET", url, timeout=SILENT_SECONDS), stream=True)
    for _ in range(redirects):
        if answer.next_request is not None:
            answer.close()
            answer = client.send(answer.next_request, stream=True)
    return answer


def _refusal(answer: httpx.Response) -> Unfetched:
    status = answer.status_code
    detail = f"the server answered {status}: {_reason(answer)!s:.200}"
    if location := answer.headers.get("Location"):
        detail += f", and points to {location:.200}"
    pause = answer.headers.get("Retry-After", "")
    if status in (429, 503) and pause.isdecimal():
        return _Busy(detail, status, float(pause))
    return Unfetched(detail, status)


def _reason(answer: httpx.Response) -> object:
    try:
        return msgspec.json.decode(next(answer.iter_raw(_ERROR_BYTES), b""))["detail"]
    except (httpx.HTTPError, ValueError, LookupError, TypeError, RecursionError):
        return answer.reason_phrase


@cache
def _client() -> httpx.Client:
    """Trusts the machine's certificates, as curl and a browser do."""
    return httpx.Client(headers={"Accept-Encoding": "gzip"}, verify=ssl.create_default_context())
