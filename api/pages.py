"""The files that a browser loads: the page to play on, and the API's reference."""

import hashlib
import mimetypes
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from litestar import Request, Response, Router, get
from litestar.config.compression import CompressionConfig
from litestar.connection import ASGIConnection
from litestar.datastructures import Headers, MutableScopeHeaders
from litestar.exceptions import InternalServerException, NotFoundException
from litestar.handlers import BaseRouteHandler
from litestar.middleware import DefineMiddleware
from litestar.middleware.compression import CompressionMiddleware
from litestar.params import FromPath
from litestar.response import File, Redirect
from litestar.static_files import create_static_files_router
from litestar.types import ASGIApp, Receive, Scope, Send

from drey.api.http.exception_handler import answer_problem
from drey.api.http.headers import is_current
from drey.api.linking import linked_script, linked_styles
from drey.domain.catalog import GAMES

WEB = Path(__file__).parent / "web"
LINKED = {
    "main.js": linked_script,
    "check/worker.js": linked_script,
    "styles/page.css": linked_styles,
}
"""The files that are served together with all that they import."""

_STATIC = Path(__file__).parent / "static"
_SWAGGER_UI = Path(str(distribution("swagger-ui-py").locate_file("swagger_ui/static")))
_REFERENCE_FILES = "/start.js", "/swagger-ui.css", "/swagger-ui-bundle.js", "/favicon-32x32.png"
_PAGE_HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    # A page's address may hold a table's id, which is its invitation.
    "Referrer-Policy": "no-referrer",
}

# Left to itself, the standard library follows whatever the machine has registered.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("application/manifest+json", ".webmanifest")

# Only for files. In an answer that holds secrets, the compressed length could give them away.
COMPRESSED = DefineMiddleware(
    CompressionMiddleware, config=CompressionConfig("gzip", gzip_compress_level=3)
)


def pages() -> Router:
    web = create_static_files_router("/web", [WEB], name="web", middleware=[COMPRESSED])
    reference = create_static_files_router(
        "/docs", [_STATIC, _SWAGGER_UI], name="reference", guards=[_is_reference_file]
    )
    return Router(
        "/",
        route_handlers=[_web_page, _linked_file, _own_board, web, _reference_page, reference],
        middleware=[revalidated],
        # What a file system says of a name that no file could have.
        exception_handlers={ValueError: _no_such_file, InternalServerException: _no_such_file},
        include_in_schema=False,
    )


@get("/")
async def _web_page() -> File:
    return _page(WEB / "index.html")


@get([f"/web/{name}" for name in LINKED], middleware=[COMPRESSED])
async def _linked_file(request: Request[Any, Any, Any]) -> Response[str]:
    name = request.scope["path_template"].removeprefix("/web/")
    return Response(_linked(name), media_type=mimetypes.guess_type(name)[0])


@cache
def _linked(name: str) -> str:
    return LINKED[name](WEB / name)


@get("/web/boards/{name:str}")
async def _own_board(name: FromPath[str]) -> File:
    """The module that a game from outside draws itself with."""
    boards = {f"{game.id}.js": game.board for game in GAMES.values()}
    if (board := boards.get(name)) is None:
        raise NotFoundException
    return File(board, media_type="text/javascript", content_disposition_type="inline")


@get("/docs")
async def _reference_page(request: Request[Any, Any, Any]) -> File | Redirect:
    if request.scope["raw_path"].endswith(b"/"):  # Its files are named from where it stands.
        return Redirect("../docs", status_code=308)
    return _page(_STATIC / "docs.html")


def _page(path: Path) -> File:
    return File(path, filename=path.name, media_type="text/html", content_disposition_type="inline")


async def _is_reference_file(
    connection: ASGIConnection[Any, Any, Any, Any], handler: BaseRouteHandler
) -> None:
    if connection.path_params["file_path"] not in _REFERENCE_FILES:
        raise NotFoundException


def _no_such_file(request: Request[Any, Any, Any], error: Exception) -> Response[Any]:
    return answer_problem(request, NotFoundException())


def revalidated(app: ASGIApp) -> ASGIApp:
    """A middleware that adds the page's headers and answers `If-None-Match`, as Litestar does not.

    The tag is a hash of the body, since an installed file's time and size may outlast a change.
    """

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        messages: list[Any] = []

        async def collect(message: Any) -> None:
            messages.append(message)
            if message["type"] == "http.response.body" and not message.get("more_body"):
                await respond(messages[0], b"".join(each["body"] for each in messages[1:]))

        async def respond(start: Any, body: bytes) -> None:
            if start["status"] == 200:
                headers = MutableScopeHeaders(start)
                # A gzip header holds the time of compression.
                content = body[10:] if "content-encoding" in headers else body
                headers.update(
                    _PAGE_HEADERS, etag=f'W/"{hashlib.sha256(content).hexdigest()[:32]}"'
                )
                headers.pop("last-modified", None)
                if is_current(headers["etag"], Headers.from_scope(scope).get("if-none-match")):
                    start["status"], body = 304, b""
                    headers.pop("content-length", None)
            await send(start)
            await send({"type": "http.response.body", "body": body, "more_body": False})

        await app(scope, receive, collect)

    return serve
