"""Where histories come from: files, folders, URLs and standard input."""

import http.client
import os
import sys
import time
import urllib.error
import urllib.request
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from drey.audit.reading.unpacking import read_within_limit
from drey.audit.report import Unreadable

STDIN = "-"
SILENT_SECONDS = 30
DOWNLOAD_SECONDS = 300
_ATTEMPTS = 4
_MOST_RETRY_SECONDS = 60
_ERROR_BYTES = 4096


def is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def is_inherited(source: str) -> bool:
    """Whether only this process can read it: standard input, or what a shell's `<(...)` gives."""
    return source == STDIN or source.startswith(("/dev/stdin", "/dev/fd/", "/proc/self/"))


def expanded(sources: Iterable[str]) -> Iterator[str]:
    """Puts the files under each folder in its place. A folder with none stays, to be reported."""
    for source in sources:
        files = iter(()) if source == STDIN or is_url(source) else _files_under(source)
        yield next(files, source)
        yield from files


def _files_under(folder: str) -> Iterator[str]:
    """By name, without hidden files, and not through links to folders, which may form a loop."""
    try:
        with os.scandir(folder) as entries:
            names = sorted(entry.name for entry in entries if _counts(entry))
    except OSError:
        yield folder  # A file, or something that reading will report and so not pass over.
        return
    for name in names:
        # A `Path` would intern every name, and memory would grow with their number.
        yield from _files_under(os.path.join(folder, name))  # noqa: PTH118


def _counts(entry: os.DirEntry[str]) -> bool:
    """A broken link counts, to be reported. A pipe does not, since reading might never end."""
    if entry.name.startswith("."):
        return False
    is_broken = entry.is_symlink() and not Path(entry.path).exists()
    return is_broken or entry.is_dir(follow_symlinks=False) or entry.is_file()


def read_source(source: str) -> bytes:
    if source != STDIN:
        return _download(source) if is_url(source) else read_file(Path(source))
    if sys.stdin is None:
        raise Unreadable("cannot read it: it is closed")
    with _reading():
        return read_within_limit(sys.stdin.buffer.read)


def read_file(path: Path) -> bytes:
    with _reading(), path.open("rb") as file:
        return read_within_limit(file.read)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except IsADirectoryError as error:
        raise Unreadable("this is a folder, with no history to read") from error
    except OSError as error:
        raise Unreadable(f"cannot read it: {error.strerror}") from error


def _download(url: str, attempt: int = 1) -> bytes:
    try:
        request = urllib.request.Request(url, headers={"Accept-Encoding": "gzip"})
        with _opener().open(request, timeout=SILENT_SECONDS) as answer:
            return _body(answer)
    except urllib.error.HTTPError as error:
        with closing(error):
            pause = error.headers.get("Retry-After", "")
            if error.code not in (429, 503) or not pause.isdecimal() or attempt == _ATTEMPTS:
                raise Unreadable(f"the server answered {error.code}: {_reason(error)}") from error
    except Unreadable:
        raise
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise Unreadable(f"cannot fetch it: {getattr(error, 'reason', error)}") from error
    time.sleep(min(float(pause), _MOST_RETRY_SECONDS))
    return _download(url, attempt + 1)


def _opener() -> urllib.request.OpenerDirector:
    """Speaks HTTP alone, so that no redirect leads to another kind of address."""
    opener = urllib.request.OpenerDirector()
    for handler in (
        urllib.request.ProxyHandler,
        urllib.request.UnknownHandler,
        urllib.request.HTTPHandler,
        urllib.request.HTTPSHandler,
        urllib.request.HTTPDefaultErrorHandler,
        _Redirects,
        urllib.request.HTTPErrorProcessor,
    ):
        opener.add_handler(handler())
    return opener


class _Redirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, req, fp, *rest):  # type: ignore[no-untyped-def]
        fp.close()  # Or urllib would read a redirect's body whole, however long it is.
        return super().redirect_request(req, fp, *rest)


def _body(answer: http.client.HTTPResponse) -> bytes:
    deadline = time.monotonic() + DOWNLOAD_SECONDS

    def read(size: int) -> bytes:
        if time.monotonic() > deadline:
            raise TimeoutError(f"the download took more than {DOWNLOAD_SECONDS} s")
        return answer.read1(size)

    content = read_within_limit(read)
    if answer.length:
        raise Unreadable(f"the download was cut short, {answer.length:,} bytes before its end")
    return content


def _reason(error: urllib.error.HTTPError) -> str:
    try:
        return f"{msgspec.json.decode(error.read(_ERROR_BYTES))['detail']!s:.200}"
    except (OSError, ValueError, LookupError, TypeError, RecursionError, http.client.HTTPException):
        return f"{error.reason!s:.200}"
