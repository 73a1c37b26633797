"""The document's operations, with their parameters, responses and links."""

import inspect
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec

from drey.api.bodies.json_schema import Schema
from drey.api.bodies.requests import MOST_SEATS, Nothing
from drey.api.document import headers
from drey.api.document.schemas import has_text, ref, schemas, tidy
from drey.api.http import problems
from drey.api.routes.operation import Operation, Success
from drey.domain.catalog import GAMES
from drey.domain.ledger import tiles

Examples = Mapping[str, Mapping[str, Any]]
"""By a schema's name or a media subtype, and then by the example's."""

_PATH_PARAMETERS = {
    "id": ("The table's id, which is also the invitation to it.", {"type": "string"}),
    "game": ("A game's id.", {"type": "string", "enum": list(GAMES)}),
    "seat": ("A seat.", {"type": "integer", "minimum": 0, "maximum": MOST_SEATS - 1}),
    "level": (
        "`entries`, or a level of hashes from 0.",
        {"type": "string", "pattern": f"^({tiles.LEVEL_PATTERN})$"},
    ),
    "index": (
        "The tile's number, as `067` or `x001/x234/067`, and `.p/WIDTH` if it is not full.",
        {"type": "string", "pattern": f"^{tiles.INDEX_PATTERN}$"},
    ),
    "tournament_id": ("The tournament's id.", {"type": "string"}),
    "handle": ("A player's handle, in any letter case.", {"type": "string"}),
    "token_id": ("The `id` of one of your tokens.", {"type": "string"}),
    "code": ("A problem's `code`.", {"type": "string", "enum": list(problems.KINDS)}),
}
_SECURITY: dict[str, list[dict[str, list[str]]]] = {
    "none": [],
    "optional": [{"token": []}, {}],
    "required": [{"token": []}],
    "player": [{"token": []}],
    "player_or_guest": [{"token": []}, {}],
}
_WHERE_THE_TABLE_IS = {"Admission": "/table", "TableView": "", "LobbyPage": "/items/0"}


def paths(operations: Iterable[Operation], examples: Examples) -> dict[str, Schema]:
    described: dict[str, Schema] = defaultdict(dict)
    for operation in operations:
        described[operation.path][operation.method.lower()] = _operation(operation, examples)
    return dict(described)


def _operation(operation: Operation, examples: Examples) -> Schema:
    summary, _, description = (inspect.getdoc(operation.handler) or "").partition("\n\n")
    responses = {
        answer.status: _answer(operation, answer, examples) for answer in operation.answers
    }
    codes = [code for code in problems.KINDS if code in operation.codes]
    for status in {problems.KINDS[code].status for code in codes}:
        these = [code for code in codes if problems.KINDS[code].status == status]
        responses[status] = _problem(operation, status, these, examples["Problem"])
    described = {
        "operationId": operation.id,
        "tags": [operation.tag],
        "summary": summary.removesuffix("."),
        "description": description or summary,
        "security": _SECURITY[operation.token],
        "parameters": _parameters(operation),
        "responses": {str(status): responses[status] for status in sorted(responses)},
    }
    if operation.body is not Nothing:
        described["requestBody"] = {
            "required": operation.needs_body or "required" in schemas()[operation.body.__name__],
            "content": {"application/json": _json(operation.body.__name__, examples)},
        }
    return described


def _parameters(operation: Operation) -> list[Schema]:
    parameters: list[Schema] = []
    for name in re.findall("{(.*?)}", operation.path):
        description, schema = _PATH_PARAMETERS[name]
        parameters.append(
            {"name": name, "in": "path", "required": True}
            | {"description": description, "schema": schema}
        )
    shape = operation.query_with_text if has_text(operation) else operation.query
    (query,) = msgspec.json.schema(shape)["$defs"].values()
    for name, field in query["properties"].items():
        description = field.pop("description")
        tidy(field)
        parameters.append(
            {"name": name, "in": "query", "description": description, "schema": field}
        )
    for name in operation.headers:
        parameters.append({"name": name, "in": "header", **headers.REQUEST_HEADERS[name]})
    if operation.keyed:
        key = headers.IDEMPOTENCY_KEY[operation.token]
        parameters.append({"name": "Idempotency-Key", "in": "header", **key})
    return parameters


def _answer(operation: Operation, answer: Success, examples: Examples) -> Schema:
    described = {"description": answer.description, "headers": _headers(operation, answer.headers)}
    if answer.shape is not None or answer.media_types != Success.JSON:
        described["content"] = {
            kind: _json(answer.shape, examples)
            if answer.shape and kind in Success.JSON
            else _text(kind, answer, examples)
            for kind in answer.media_types
        }
    if answer.links:
        described["links"] = {target: _link(answer, target) for target in answer.links}
    return described


def _json(shape: str, examples: Examples) -> Schema:
    return {"schema": ref(shape), "examples": _shown(shape, examples[shape])}


def _shown(shape: str, names: Iterable[str]) -> Schema:
    return {name: {"$ref": f"#/components/examples/{shape}.{name}"} for name in names}


def _text(media_type: str, answer: Success, examples: Examples) -> Schema:
    described: Schema = {}
    if (kind := media_type.partition("/")[2]) in examples and answer.item is None:
        described["examples"] = _shown(kind, examples[kind])
    if media_type == "application/octet-stream":
        described["schema"] = {"type": "string", "format": "binary"}
    elif answer.shape is None:
        described["schema"] = {"type": "string"}
    else:
        # Generators take a stream's `schema` for that of each `data`. OpenAPI 3.2 has `itemSchema`.
        described["schema"] = {
            "description": "Each `data`.",
            "allOf": [ref(answer.item or answer.shape)],
        }
        data = {
            "contentMediaType": "application/json",
            "contentSchema": ref(answer.item or answer.shape),
        }
        described["x-oai-itemSchema"] = {
            "type": "object",
            "required": ["id", "data"],
            "properties": {
                "id": {"type": "string", "pattern": "^[0-9-]+$"},
                "data": {"type": "string", **data},
            },
        }
    return described


def _problem(
    operation: Operation, status: int, codes: list[str], examples: Mapping[str, Any]
) -> Schema:
    content: Schema = {"schema": ref("Problem")}
    if shown := [code for code in codes if code in examples and code in operation.problems.split()]:
        content["examples"] = _shown("Problem", shown)
    return {
        "description": "\n".join(f"- `{code}`: {problems.KINDS[code].title}." for code in codes),
        "x-codes": codes,
        "headers": _headers(operation, headers.PROBLEM_HEADERS.get(status, ())),
        "content": {problems.MEDIA_TYPE: content},
    }


def _headers(operation: Operation, own: tuple[str, ...]) -> Schema:
    limit = ("RateLimit", "RateLimit-Policy") if operation.is_versioned else ()
    names = (*own, *limit, "X-Request-Id")
    return {name: {"$ref": f"#/components/headers/{name}"} for name in names}


def _link(answer: Success, target: str) -> Schema:
    body = "$response.body#"
    table = body + _WHERE_THE_TABLE_IS.get(answer.shape or "", "")
    has_table = answer.shape in _WHERE_THE_TABLE_IS
    parameters = {"id": f"{table}/id" if has_table else "$request.path.id"}
    link: Schema = {"operationId": target, "parameters": parameters}
    match answer.shape, target:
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
