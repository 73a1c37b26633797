"""The Litestar application."""

import re
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any

from litestar import Litestar, asgi
from litestar.handlers import ASGIRouteHandler
from litestar.types import Receive, Scope, Send

from drey.api import pages
from drey.api.document.build import document
from drey.api.document.schemas import has_text
from drey.api.http.answer import JSON, Answer, empty_answer
from drey.api.http.call import Call
from drey.api.http.decoding import decode_body, decode_query, require_json
from drey.api.http.gateway import Gateway
from drey.api.http.problem_handler import answer_problem
from drey.api.http.problems import ProblemError
from drey.api.http.services import Resources
from drey.api.routes.catalog import OPERATIONS
from drey.api.routes.operation import Operation
from drey.api.settings import ApiSettings
from drey.domain.record.signing import ServerKey
from drey.services.container import Services
from drey.store.settings import StoreSettings

Performer = Callable[[Call], Awaitable[Answer]]


def create_app(store_settings: StoreSettings, api_settings: ApiSettings, key: ServerKey) -> Gateway:
    services = Resources(Services(store_settings, key), api_settings)
    app = Litestar(
        [
            *map(_operations_at, {operation.path for operation in OPERATIONS}),
            _file("/", pages.web_page),
            _file("/web/{name:path}", pages.web_file),
            _file("/docs", pages.reference_page),
            _file("/docs/{name:str}", pages.reference_file),
            _file("/openapi.json", _document),
        ],
        lifespan=[lambda _: services.connected()],
        exception_handlers={Exception: answer_problem},
        openapi_config=None,
        logging_config=None,
        debug=False,
        pdb_on_exception=False,  # Neither is left to a variable that another program set.
    )
    return Gateway(app, services)


def _operations_at(path: str) -> ASGIRouteHandler:
    here = [operation for operation in OPERATIONS if operation.path == path]
    typed = re.sub("{(.*?)}", r"{\1:str}", path)
    if here[0].ends_in_path:
        typed = typed.removesuffix("str}") + "path}"
    return _routed(typed, {operation.method: partial(_perform, operation) for operation in here})


def _routed(path: str, by_method: Mapping[str, Performer]) -> ASGIRouteHandler:
    """An ASGI route, since an HTTP route's own request and response are a tenth of a move."""
    methods = sorted([*by_method, *["HEAD"] * ("GET" in by_method), "OPTIONS"])
    allow = b"allow", ", ".join(methods).encode()

    async def refuse(call: Call) -> Answer:
        call.answer_headers.append(allow)
        if call.method == "OPTIONS":
            return empty_answer(204)
        raise ProblemError("method_not_allowed", "`Allow` lists the methods that this path takes")

    async def handle(scope: Scope, receive: Receive, send: Send) -> None:
        call = Call.of(scope)
        call.path_parameters = scope["path_params"]
        answer = await by_method.get("GET" if call.is_head else call.method, refuse)(call)
        await answer(scope, receive, send)

    return asgi(path, copy_scope=False)(handle)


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


def _file(path: str, handler: Performer) -> ASGIRouteHandler:
    async def perform(call: Call) -> Answer:
        call.operation = "file"
        return await handler(call)

    return _routed(path, {"GET": perform})


async def _document(call: Call) -> Answer:
    return pages.revalidated(call, document(), JSON)
