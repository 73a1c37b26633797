"""Other people's text, made harmless to print."""

import json

import msgspec


def inert_json(value: object) -> str:
    """One line of JSON in printable ASCII, which reads back as the same value."""
    return json.dumps(msgspec.to_builtins(value), separators=(",", ":"))
