"""Downloads from a server that may be slow, may lie, and may send too much."""

import base64
import http.client
import io
import re
import threading
import time
import urllib.error
import urllib.request
from concurrent.futures import Future
from contextlib import closing
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

import msgspec

from drey.audit.reading.links import without_login
from drey.audit.reading.unpacking import gunzipped, read_within_limit
from drey.audit.report import Unreadable

SILENT_SECONDS = 30.0
DOWNLOAD_SECONDS = 300.0
_ATTEMPTS = 4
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
        allowances = _ALLOWANCE.findall(headers.get("RateLimit", ""))
        pause = max((int(reset) for left, reset in allowances if int(left) < reserve), default=0)
        if answer.set_running_or_notify_cancel():
            answer.set_result(_Answer(body, pause))
    except Exception as error:
        if answer.set_running_or_notify_cancel():
            answer.set_exception(error)


def _download(
    url: str, most_bytes: int | None, redirects: bool, awaited: Future[_Answer]
) -> tuple[bytes, http.client.HTTPMessage]:
    try:
        with _opener(redirects).open(_request(url), timeout=SILENT_SECONDS) as answer:
            body = read_within_limit(
                lambda size: b"" if awaited.cancelled() else answer.read1(size), most_bytes
            )
            if answer.length:
                raise Unfetched(
                    f"the download was cut short, {answer.length:,} bytes before its end"
                )
        if answer.headers.get("Content-Encoding", "").lower() == "gzip":
            body = gunzipped(io.BytesIO(body), most_bytes)
        return body, answer.headers
    except urllib.error.HTTPError as error:
        with closing(error):
            raise _refusal(error) from error
    except Unreadable:
        raise
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise Unfetched(f"cannot fetch it: {getattr(error, 'reason', error)}") from error


def _request(url: str) -> urllib.request.Request:
    request = urllib.request.Request(without_login(url), headers={"Accept-Encoding": "gzip"})
    if login := urlsplit(url).netloc.rpartition("@")[0]:
        encoded = base64.b64encode(unquote(login).encode()).decode()
        request.add_unredirected_header("Authorization", f"Basic {encoded}")
    return request


def _refusal(error: urllib.error.HTTPError) -> Unfetched:
    detail = f"the server answered {error.code}: {_reason(error)}"
    if location := error.headers.get("Location"):
        detail += f", and points to {location:.200}"
    pause = error.headers.get("Retry-After", "")
    if error.code in (429, 503) and pause.isdecimal():
        return _Busy(detail, error.code, float(pause))
    return Unfetched(detail, error.code)


def _reason(error: urllib.error.HTTPError) -> str:
    try:
        return f"{msgspec.json.decode(error.read(_ERROR_BYTES))['detail']!s:.200}"
    except (OSError, ValueError, LookupError, TypeError, RecursionError, http.client.HTTPException):
        return f"{error.reason!s:.200}"


@cache
def _opener(redirects: bool) -> urllib.request.OpenerDirector:
    """Speaks HTTP alone, so that no redirect leads to another kind of address."""
    opener = urllib.request.OpenerDirector()
    for handler in (
        urllib.request.ProxyHandler,
        urllib.request.UnknownHandler,
        urllib.request.HTTPHandler,
        urllib.request.HTTPSHandler,
        urllib.request.HTTPDefaultErrorHandler,
        urllib.request.HTTPErrorProcessor,
        *([_Redirects] if redirects else []),
    ):
        opener.add_handler(handler())
    return opener


class _Redirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, req, fp, *rest):  # type: ignore[no-untyped-def]
        fp.close()  # Or urllib would read a redirect's body whole, however long it is.
        return super().redirect_request(req, fp, *rest)
