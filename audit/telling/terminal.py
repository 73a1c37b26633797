"""Other people's text, made harmless to print."""

import json
import re

import msgspec

# Controls, line breaks, whatever reorders text, and the surrogates of undecodable file names.
# Joiners stay, since emoji and several scripts need them.
_ACTIVE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)


def inert(text: str) -> str:
    """One line, with each character that a terminal would obey spelled as an escape."""
    return _ACTIVE.sub(lambda found: ascii(found[0])[1:-1], text)


def inert_json(value: object) -> str:
    """One line of JSON in printable ASCII, which reads back as the same value."""
    return json.dumps(msgspec.to_builtins(value), separators=(",", ":"))
