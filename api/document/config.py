"""How Litestar is asked for the document, and how that is served."""

import json
from collections.abc import Sequence
from functools import cache
from typing import Any

from litestar import Controller, Litestar, Request, Router
from litestar.enums import MediaType
from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import JsonRenderPlugin
from litestar.openapi.spec import Components, License, SecurityScheme, Server, Tag

from drey.api import pages
from drey.api.document.examples import examples
from drey.api.document.operations import complete_operations
from drey.api.document.schemas import SchemaPlugin
from drey.api.http.decoding import BODY_BYTES, NESTING

_INTRODUCTION = f"""\
Drey referees tabletop games with hidden information. A **game** is a rule set, and a **table** is
one playing of it. **ply** counts a table's moves, and **version** its events.

To play, with no knowledge of the rules:

1. `create_table` with a `game`, `seats`, your `name` and `"cut": true`, and keep the `token`.
2. `start_table`. Every empty seat gets a bot.
3. `cut_deal` with a `pledge`, and again with its `entropy`, which proves that nobody chose the
   deal. A table with no `cut` skips this, and its deal cannot be proved.
4. While the view's `legal_moves` is empty, `get_table` with `after` set to the view's `version`.
5. `make_move` with the view's `ply` and one item of `legal_moves`, unchanged.
6. Go on from 4 while `status` is `playing`.

To play many tables, `register_player` and send that token with every call. `get_feed` then tells of
each invitation, turn and ending, and `seek_table` finds company.

A token goes in `Authorization: Bearer TOKEN`. A guest's is good for one table. With none you are a
spectator. A move is always safe to send again, and so is any other POST that has an
`Idempotency-Key`. A refused call changes nothing, and is answered with RFC 9457 problem details.

Bodies are `application/json` of at most {BODY_BYTES} bytes and {NESTING} levels. Unknown fields and
query parameters are refused.

Answers may gain fields, values of an `enum` and types of event at any time. Pass over what you do
not know.
"""
_TOKEN = SecurityScheme(
    type="http",
    scheme="bearer",
    description="A player's, from `register_player`, or one for a single table, from "
    "`create_table`, `join_table` or `rematch`. A player's may be held to the scopes `read`, "
    "`play`, `chat` and `account`, and each operation names the one that it needs. A program that "
    "acts for somebody else gets its token from `ask_device_code`.",
)


def openapi_config(controllers: Sequence[type[Controller]]) -> OpenAPIConfig:
    """A tag is described by the docstring of its controller."""
    described = [each for each in map(vars, controllers) if each["__doc__"]]
    return OpenAPIConfig(
        title="Drey",
        version="1",
        description=_INTRODUCTION,
        license=License(name="MIT", identifier="MIT"),
        servers=[Server(url=".")],
        tags=[Tag(each["tags"][0], each["__doc__"]) for each in described],
        components=Components(security_schemes={"token": _TOKEN}),
        use_handler_docstrings=True,
        operation_id_creator=lambda handler, *_: handler.handler_name,
        render_plugins=[_Renderer(path=["/", "/openapi.json"], media_type=MediaType.JSON)],
        openapi_router=Router(
            "/openapi.json",
            route_handlers=[],
            middleware=[pages.revalidated, pages.COMPRESSED],
            include_in_schema=False,
        ),
    )


@cache
def document(app: Litestar) -> bytes:
    whole, shown = app.openapi_schema.to_schema(), examples()
    complete_operations(whole, app, shown)
    whole["components"]["schemas"] = app.plugins.get(SchemaPlugin).components()
    whole["components"]["examples"] = {
        f"{shape}.{name}": {"value": value}
        for shape, named in shown.items()
        for name, value in named.items()
    }
    return json.dumps(whole, indent=1, ensure_ascii=False).encode() + b"\n"


class _Renderer(JsonRenderPlugin):
    def render(self, request: Request[Any, Any, Any], openapi_schema: dict[str, Any]) -> bytes:
        return document(request.app)
