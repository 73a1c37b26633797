"""The Litestar application."""

import re
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from contextlib import asynccontextmanager
from typing import Any

from litestar import Litestar, route
from litestar.handlers import HTTPRouteHandler
from litestar.types import Scope

from drey.api import pages
from drey.api.document.build import document
from drey.api.document.schemas import has_text
from drey.api.http.answer import JSON, Answer
from drey.api.http.call import Call
from drey.api.http.decoding import decode_body, decode_query, require_json
from drey.api.http.gateway import Gateway
from drey.api.http.problem_handler import answer_problem
from drey.api.http.services import Services
from drey.api.routes.catalog import OPERATIONS
from drey.api.routes.operation import Operation
from drey.api.settings import ApiSettings
from drey.domain.record.signing import ServerKey
from drey.store.settings import StoreSettings
from drey.store.store import Store


def create_app(store_settings: StoreSettings, api_settings: ApiSettings, key: ServerKey) -> Gateway:
    store = Store(store_settings, key)

    @asynccontextmanager
    async def connected(_: Litestar) -> AsyncIterator[None]:
        async with (
            store,
            store.uptime.serving(),
            store.following.running(store.intake.run(), store.director.run()),
        ):
            yield

    app = Litestar(
        [
            *map(_routed, {operation.path for operation in OPERATIONS}),
            _file("/", pages.web_page),
            _file("/web/{name:path}", pages.web_file),
            _file("/docs", pages.reference_page),
            _file("/docs/{name:str}", pages.reference_file),
            _file("/openapi.json", _document),
        ],
        lifespan=[connected],
        exception_handlers={Exception: answer_problem},
        openapi_config=None,
        logging_config=None,
        debug=False,
        pdb_on_exception=False,  # Neither is left to a variable that another program set.
    )
    return Gateway(app, Services(store, api_settings))


def _routed(path: str) -> HTTPRouteHandler:
    """One handler for all of a path's methods, or Litestar's `Allow` would name only the first."""
    methods: dict[Any, Operation] = {op.method: op for op in OPERATIONS if op.path == path}

    async def handle(scope: Scope) -> Answer:
        call = Call.of(scope)
        return await _perform(methods[call.scope["method"]], call)

    typed = re.sub("{(.*?)}", r"{\1:str}", path)
    if any(operation.ends_in_path for operation in methods.values()):
        typed = typed.removesuffix("str}") + "path}"
    return route(typed, http_method=_with_head(methods), status_code=200)(handle)


def _with_head(methods: Collection[str]) -> list[Any]:
    """For `Allow`. The gateway hands each HEAD on as a GET."""
    return [*methods, "HEAD"] if "GET" in methods else [*methods]


async def _perform(operation: Operation, call: Call) -> Answer:
    """Decodes for itself, since Litestar would take "1" for 1, and JSON under any media type."""
    call.operation, call.streams = operation.id, operation.streams
    if operation.is_versioned:
        await call.spend(call.services.requests)
    if operation.token != "none":
        await call.authenticate(is_required=operation.token == "player")
    given = _query(operation, call)
    if operation.method == "POST":
        if body := await call.body():
            require_json(call.headers.get(b"content-type", b""))
        elif not operation.needs_body:
            body = b"{}"
        given = decode_body(body, operation.body)
    return await operation.handler(call, given)


def _query(operation: Operation, call: Call) -> Any:
    if not (query := call.scope["query_string"]):
        return operation.query()
    if not has_text(operation):
        return decode_query(query, operation.query)
    given = decode_query(query, operation.query_with_text)
    call.wants_text = given.text
    return given


def _file(path: str, handler: Callable[[Call], Awaitable[Answer]]) -> HTTPRouteHandler:
    async def handle(scope: Scope) -> Answer:
        call = Call.of(scope)
        call.operation = "file"
        return await handler(call)

    return route(path, http_method=_with_head(["GET"]))(handle)


async def _document(call: Call) -> Answer:
    return pages.revalidated(call, document(), JSON)
