"""The whole document."""

import json
from functools import cache

from drey.api.document.examples import examples
from drey.api.document.headers import RESPONSE_HEADERS
from drey.api.document.paths import paths
from drey.api.document.schemas import schemas
from drey.api.http.decoding import BODY_BYTES, NESTING
from drey.api.routes.catalog import MODULES, OPERATIONS

_INTRODUCTION = f"""\
Drey referees tabletop games with hidden information. A **game** is a rule set, and a **table** is
one playing of it. **ply** counts a table's moves, and **version** its events.

To play, with no knowledge of the rules:

1. `create_table` with a `name`, and keep the `token`.
2. `start_table`. Every empty seat gets a bot.
3. While the view's `legal_moves` is empty, `get_table` with `after` set to the view's `version`.
4. `make_move` with the view's `ply` and one item of `legal_moves`, unchanged.
5. Go on from 3 until `status` is `finished`.

To play many tables, `register_player` and send that token with every call. `get_feed` then tells of
each invitation, turn and ending, and `seek_table` finds company.

A token goes in `Authorization: Bearer TOKEN`. A guest's is good for one table. With none you are a
spectator. A move is always safe to send again, and so is any other POST that has an
`Idempotency-Key`. A refused call changes nothing, and is answered with RFC 9457 problem details.

Bodies are `application/json` of at most {BODY_BYTES} bytes and {NESTING} levels. Unknown fields and
query parameters are refused.
"""


@cache
def document() -> bytes:
    shown = examples()
    whole = {
        "openapi": "3.1.0",
        "info": {
            "title": "Drey",
            "version": "1",
            "description": _INTRODUCTION,
            "license": {"name": "MIT", "identifier": "MIT"},
        },
        "servers": [{"url": "."}],
        "tags": [
            {"name": module.__name__.rpartition(".")[2], "description": module.__doc__}
            for module in MODULES
        ],
        "paths": paths(OPERATIONS, shown),
        "components": {
            "securitySchemes": {
                "token": {
                    "type": "http",
                    "scheme": "bearer",
                    "description": "A player's, from `register_player`, or one for a single "
                    "table, from `create_table`, `join_table` or `rematch`.",
                }
            },
            "headers": RESPONSE_HEADERS,
            "schemas": schemas(),
            "examples": {
                f"{shape}.{name}": {"value": value}
                for shape, named in shown.items()
                for name, value in named.items()
            },
        },
    }
    return json.dumps(whole, indent=1, ensure_ascii=False).encode() + b"\n"
