"""The files that a browser loads: the page to play on, and the API's reference."""

import hashlib
from functools import lru_cache
from importlib.metadata import distribution
from pathlib import Path

from drey.api.http.answer import REVALIDATE, Answer, Header, empty_answer, is_current
from drey.api.http.call import Call
from drey.api.http.problems import ProblemError

WEB = Path(__file__).parent / "web"

_STATIC = Path(__file__).parent / "static"
_SWAGGER_UI = Path(str(distribution("swagger-ui-py").locate_file("swagger_ui/static")))
_REFERENCE = {
    "start.js": _STATIC,
    "swagger-ui.css": _SWAGGER_UI,
    "swagger-ui-bundle.js": _SWAGGER_UI,
    "favicon-32x32.png": _SWAGGER_UI,
}
# Our own table, because the standard library's follows whatever the machine has registered.
_MEDIA_TYPES = {
    ".css": b"text/css; charset=utf-8",
    ".html": b"text/html; charset=utf-8",
    ".ico": b"image/x-icon",
    ".js": b"text/javascript; charset=utf-8",
    ".json": b"application/json",
    ".png": b"image/png",
    ".svg": b"image/svg+xml",
    ".webmanifest": b"application/manifest+json",
    ".woff2": b"font/woff2",
}
_PAGE_HEADERS: tuple[Header, ...] = (
    (
        b"content-security-policy",
        b"default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
        b"form-action 'self'; frame-ancestors 'none'",
    ),
    # A page's address may hold a table's id, which is its invitation.
    (b"referrer-policy", b"no-referrer"),
)


async def web_page(call: Call) -> Answer:
    return _file_answer(call, WEB / "index.html")


async def web_file(call: Call) -> Answer:
    parts = call.path("name").strip("/").split("/")
    if any(part.startswith(".") or "\\" in part for part in parts):
        raise _not_found()
    return _file_answer(call, WEB.joinpath(*parts))


async def reference_page(call: Call) -> Answer:
    if call.scope["raw_path"].endswith(b"/"):  # Its files are named from where it stands.
        return empty_answer(308, (b"location", b"../docs"))
    return _file_answer(call, _STATIC / "docs.html")


async def reference_file(call: Call) -> Answer:
    name = call.path("name")
    if name not in _REFERENCE:
        raise _not_found()
    return _file_answer(call, _REFERENCE[name] / name)


def revalidated(call: Call, body: bytes, media_type: bytes, *headers: Header) -> Answer:
    etag = _etag(body)
    headers = (REVALIDATE, (b"etag", etag), *headers)
    if is_current(etag, call.headers.get(b"if-none-match")):
        return empty_answer(304, *headers)
    return Answer(200, body, media_type, headers)


def _file_answer(call: Call, path: Path) -> Answer:
    try:
        media_type = _MEDIA_TYPES[path.suffix]
        body = _contents(path, path.stat().st_mtime_ns)
    except (KeyError, OSError, ValueError):
        raise _not_found() from None
    return revalidated(call, body, media_type, *_PAGE_HEADERS)


@lru_cache(maxsize=256)
def _contents(path: Path, _modified: int) -> bytes:
    return path.read_bytes()


@lru_cache(maxsize=256)
def _etag(body: bytes) -> bytes:
    return b'"%s"' % hashlib.sha256(body).hexdigest()[:32].encode()


def _not_found() -> ProblemError:
    return ProblemError("not_found", "there is no such file")
