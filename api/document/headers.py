"""The headers of requests and responses, as the document describes them."""

from typing import Any

from drey.api.http.credentials import KEY_LENGTH, KEY_PATTERN, SECRET_KEY_LENGTH
from drey.store.players.feeds import CURSOR_PATTERN

_TEXT = {"type": "string"}


def _sent(description: str, schema: dict[str, Any] = _TEXT) -> dict[str, Any]:
    return {"description": description, "required": True, "schema": schema}


def _key(least: int, more: str = "") -> dict[str, Any]:
    return {
        "description": (
            f"{least} to {KEY_LENGTH} visible ASCII characters, bare or in double quotes; a random "
            "UUID is ideal. For 24 hours a repeat of the call with this key gets the first answer "
            f"and changes nothing. The same key with another body is 422.{more}"
        ),
        "schema": {"type": "string", "pattern": KEY_PATTERN % {"least": least}},
    }


_SECRET_KEY = _key(SECRET_KEY_LENGTH, " Keep it secret: it fetches your token again.")
IDEMPOTENCY_KEY = {
    "required": _key(1),
    "optional": _key(1),
    "player": _key(1),
    "none": _SECRET_KEY,
    "player_or_guest": _SECRET_KEY,
}
"""By whether the call takes a token."""

REQUEST_HEADERS = {
    "If-None-Match": {"description": "An `ETag` that you hold. 304 if it stands.", "schema": _TEXT},
    "Last-Event-ID": {
        "description": "The last version that you have. It goes before `after`.",
        "schema": {"type": "string", "pattern": "^[0-9]{0,16}$"},
    },
    "Last cursor": {
        "name": "Last-Event-ID",
        "description": "The last cursor that you have. It goes before `after`.",
        "schema": {"type": "string", "pattern": f"^$|{CURSOR_PATTERN}"},
    },
}

RESPONSE_HEADERS = {
    "Cache-Control": _sent("Keeps a seat's secrets out of shared caches."),
    "Content-Disposition": _sent("A name for the file."),
    "ETag": _sent("Differs by version and by viewer."),
    "Location": _sent("The path at which to read it."),
    "RateLimit": {
        "description": 'What is left (`r`) and for how many seconds (`t`): `"requests";r=99;t=42`.',
        "schema": _TEXT,
    },
    "RateLimit-Policy": {
        "description": 'The quota (`q`) and its window (`w`): `"requests";q=6000;w=60`.',
        "schema": _TEXT,
    },
    "Retry-After": _sent("Seconds to wait.", {"type": "integer", "minimum": 1}),
    "WWW-Authenticate": _sent("The `Bearer` challenge."),
    "X-Request-Id": _sent("Finds this call in the server's log. Yours, if you sent a plain one."),
}

PROBLEM_HEADERS = {401: ("WWW-Authenticate",), 429: ("Retry-After",), 503: ("Retry-After",)}
