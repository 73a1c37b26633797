"""Adds to Litestar's operations what it cannot know: tokens, problems, links and examples."""

from collections.abc import Iterator, Mapping
from typing import Any

from litestar import Litestar
from litestar.handlers import HTTPRouteHandler
from litestar.routes import HTTPRoute

from drey.api.bodies.json_schema import Schema
from drey.api.document.components import name_in, ref
from drey.api.document.schemas import REQUIRED_OF_GUESTS, SchemaPlugin, tidy
from drey.api.http import idempotency, problems
from drey.api.http.authentication import access_of, scope_of
from drey.api.http.request import inputs_of
from drey.api.http.streams import EVENT_STREAM, streamed_by

Examples = Mapping[str, Mapping[str, Any]]
"""By a schema's name or a media subtype, and then by the example's."""

_PROBLEMS_BY_PATH = {
    "/": "malformed_request invalid_parameter internal_error",
    "/v1/": "rate_limited store_unavailable server_busy",
    "/v1/tables": "game_failed",
    "{id}": "no_such_table table_damaged",
    "{tournament_id}": "no_such_tournament",
    "{handle}": "no_such_player",
    "{game}": "no_such_game",
}
_PROBLEMS_OF_A_POST = (
    "malformed_body nested_too_deeply unknown_field invalid_text body_too_large "
    "unsupported_media_type"
)
_HEADERS_BY_STATUS = {
    "202": ["Retry-After"],
    "304": ["ETag", "Cache-Control"],
    "401": ["WWW-Authenticate"],
    "429": ["Retry-After"],
    "503": ["Retry-After"],
}
_HEADERS: dict[str, Schema] = {
    "RateLimit": {
        "description": 'What is left (`r`) and for how many seconds (`t`): `"requests";r=99;t=42`.'
    },
    "RateLimit-Policy": {
        "description": 'The quota (`q`) and its window (`w`): `"requests";q=6000;w=60`.'
    },
    "Retry-After": {
        "description": "Seconds to wait.",
        "required": True,
        "schema": {"type": "integer", "minimum": 1},
    },
    "WWW-Authenticate": {"description": "The `Bearer` challenge.", "required": True},
    "X-Server-Time": {
        "description": "When this was sent, in Unix milliseconds on the clock that deadlines use.",
        "required": True,
        "schema": {"type": "integer"},
    },
    "X-Request-Id": {
        "description": "Finds this call in the server's log. Yours, if you sent a plain one.",
        "required": True,
    },
}
"""Those that no handler declares."""
_WHERE_THE_TABLE_IS = {"Admission": "/table", "TableView": "", "LobbyPage": "/items/0"}


def complete_operations(document: Schema, app: Litestar, examples: Examples) -> None:
    schemas, headers = app.plugins.get(SchemaPlugin), dict(_HEADERS)
    generated, document["paths"] = document["paths"], {}
    for path, method, handler in _handlers(app):
        operation = document["paths"].setdefault(path, {})[method] = generated[path][method]
        summary, _, description = operation["description"].partition("\n\n")
        access, scope = access_of(handler), scope_of(handler)
        needs = f"\n\nA player's token needs the scope `{scope}`." if access else ""
        operation.update(
            summary=summary.removesuffix("."),
            description=(description or summary) + needs,
            security=access.security(scope) if access else [],
            parameters=_parameters(operation.get("parameters", [])),
        )
        if not operation["deprecated"]:
            del operation["deprecated"]
        if body := operation.get("requestBody"):
            [content] = body["content"].values()
            shape = name_in(content["schema"])
            body["required"] = inputs_of(handler).needs_body or shape in REQUIRED_OF_GUESTS
            _add_examples(content, shape, examples)
        responses = operation["responses"]
        _complete_success(responses[str(handler.status_code)], handler, schemas)
        for status, refusal in _problems(
            _codes(path, operation, handler), handler, examples
        ).items():
            if int(status) in (handler.responses or ()):  # The route has a form of its own too.
                refusal["content"] = responses[status]["content"] | refusal["content"]
            responses[status] = refusal
        for status, response in responses.items():
            own = response.get("headers", {})
            headers.update(own)
            limits = ["RateLimit", "RateLimit-Policy"] if path.startswith("/v1/") else []
            names = [*sorted(own), *_HEADERS_BY_STATUS.get(status, ()), *limits]
            names += "X-Request-Id", "X-Server-Time"
            response["headers"] = {name: {"$ref": f"#/components/headers/{name}"} for name in names}
            for media_type, content in response.get("content", {}).items():
                if media_type == "application/json":
                    _add_examples(content, name_in(content["schema"]), examples)
                elif len(response["content"]) == 1 or media_type != EVENT_STREAM:
                    _add_examples(content, media_type.partition("/")[2], examples)
        operation["responses"] = dict(sorted(responses.items()))
    document["components"]["headers"] = {
        name: {"schema": {"type": "string"}} | {key: it for key, it in header.items() if it}
        for name, header in sorted(headers.items())
    }


def _handlers(app: Litestar) -> Iterator[tuple[str, str, HTTPRouteHandler]]:
    """In the order of their controllers, and then as they are written."""
    by_module: dict[str, list[tuple[str, str, HTTPRouteHandler]]] = {}
    for route in app.routes:
        if isinstance(route, HTTPRoute):
            for method, (handler, _) in route.route_handler_map.items():
                if handler.resolve_include_in_schema():
                    found = route.path_format, method.lower(), handler
                    by_module.setdefault(handler.fn.__module__, []).append(found)
    for handlers in by_module.values():
        yield from sorted(handlers, key=lambda found: found[2].fn.__code__.co_firstlineno)


def _parameters(generated: list[Schema]) -> list[Schema]:
    """Litestar says that an optional parameter may be null, which no query can hold."""
    parameters = []
    for parameter in generated:
        schema = parameter["schema"]
        schema.update(schema.pop("oneOf", [{}])[0])
        schema.pop("description", None)
        if isinstance(schema.get("type"), list):
            del schema["type"]
            schema["enum"].remove(None)
        tidy(schema)
        parameters.append({key: value for key, value in parameter.items() if value})
    return sorted(parameters, key=lambda each: ["path", "query", "header"].index(each["in"]))


def _complete_success(response: Schema, handler: HTTPRouteHandler, schemas: SchemaPlugin) -> None:
    content = response.get("content", {})
    if other := handler.opt.get("other_media_type"):
        content[other] = {}
    for media_type in content.keys() - {"application/json"}:
        binary = {"format": "binary"} if media_type == "application/octet-stream" else {}
        content[media_type] = {"schema": {"type": "string", **binary}}
    if item := streamed_by(handler):
        content[EVENT_STREAM] = _stream_of(ref(schemas.add(item)))
    if targets := handler.opt.get("links", "").split():
        shape = name_in(content["application/json"]["schema"])
        response["links"] = {target: _link(shape, target) for target in targets}


def _stream_of(item: Schema) -> Schema:
    # Generators take a stream's `schema` for that of each `data`. OpenAPI 3.2 has `itemSchema`.
    data = {"type": "string", "contentMediaType": "application/json", "contentSchema": item}
    return {
        "schema": {"description": "Each `data`.", "allOf": [item]},
        "x-oai-itemSchema": {
            "type": "object",
            "required": ["id", "data"],
            "properties": {"id": {"type": "string", "pattern": "^[0-9-]+$"}, "data": data},
        },
    }


def _add_examples(content: Schema, shape: str, examples: Examples) -> None:
    if shape in examples:
        content["examples"] = {name: _example(shape, name) for name in examples[shape]}


def _example(shape: str, name: str) -> Schema:
    return {"$ref": f"#/components/examples/{shape}.{name}"}


def _codes(path: str, operation: Schema, handler: HTTPRouteHandler) -> list[str]:
    """The handler's own, and those that follow from its path, guard, body and headers."""
    groups = [handler.opt.get("problems", "")]
    groups += [codes for part, codes in _PROBLEMS_BY_PATH.items() if part in path]
    if access := access_of(handler):
        groups.append(access.problems)
    if "POST" in handler.http_methods:
        groups.append(_PROBLEMS_OF_A_POST)
    if "requestBody" in operation:
        groups.append("invalid_field" + " missing_field" * inputs_of(handler).needs_body)
    if any(parameter["name"] == idempotency.HEADER for parameter in operation["parameters"]):
        groups.append("invalid_idempotency_key idempotency_key_reused")
    # Raises for a code that is not one of `KINDS`.
    return sorted(set(" ".join(groups).split()), key=list(problems.KINDS).index)


def _problems(codes: list[str], handler: HTTPRouteHandler, examples: Examples) -> Schema:
    responses = {}
    for status in {problems.KINDS[code].status for code in codes}:
        these = [code for code in codes if problems.KINDS[code].status == status]
        content: Schema = {"schema": ref("Problem")}
        own = handler.opt.get("problems", "").split()
        if shown := [code for code in these if code in own and code in examples["Problem"]]:
            content["examples"] = {code: _example("Problem", code) for code in shown}
        responses[str(status)] = {
            "description": "\n".join(f"- `{c}`: {problems.KINDS[c].title}." for c in these),
            "x-codes": these,
            "content": {problems.MEDIA_TYPE: content},
        }
    return responses


def _link(shape: str, target: str) -> Schema:
    body = "$response.body#"
    table = body + _WHERE_THE_TABLE_IS.get(shape, "")
    parameters = {"id": f"{table}/id" if shape in _WHERE_THE_TABLE_IS else "$request.path.id"}
    link: Schema = {"operationId": target, "parameters": parameters}
    match shape, target:
        case "LobbyPage", "list_tables":
            link["parameters"] = {"cursor": f"{body}/next"}
        case "Tournament", _:
            link["parameters"] = {"tournament_id": f"{body}/id"}
        case "EventPage", "list_events":
            parameters["after"] = f"{body}/next"
        case "PendingReview", _:
            parameters["seat"] = f"{body}/seat"
        case "Hints", "make_move":
            link["requestBody"] = {"ply": f"{body}/ply", "move": f"{body}/moves/0/move"}
        case _, "make_move":
            link["requestBody"] = {"ply": f"{table}/ply", "move": f"{table}/legal_moves/0"}
        case "Admission", _:
            link["description"] = "Send this answer's `token` as the bearer token."
    return link
