"""Reads a history, and tells it from the other things that get saved in its place."""

import re
from itertools import islice
from typing import Any

import msgspec

from drey.audit.reading.scanning import RawEvent, scan
from drey.audit.reading.unpacking import unpacked
from drey.audit.report import Unreadable
from drey.domain.record.codec import Undecodable, check_format
from drey.domain.record.facts import TableCreated

_FETCH = "the history is at /v1/tables/ID/history once the table is over"
_FILTERED = f"this is a filtered event list, with no salts, which only --seen takes; {_FETCH}"
# Told by their first bytes, since a page may be larger than any event and a stream is not JSON.
_PAGE = re.compile(rb'(?:\xef\xbb\xbf)?[\s\[]*+\{\s*+"(?:items|next)"')
STREAM = re.compile(rb"(?:\xef\xbb\xbf)?\s*+(?:id|event|data|retry|):")


def read_history(content: bytes) -> list[RawEvent]:
    """Raises `Unreadable` unless the first object is an event, in a format that is known."""
    content = unpacked(content)
    if _PAGE.match(content) or STREAM.match(content):
        raise Unreadable(_FILTERED, 1)
    raw_events = scan(content)
    opening = list(islice(raw_events, 2))
    if objection := _objection(*(msgspec.json.decode(raw.text) for raw in opening)):
        raise Unreadable(objection, opening[0].line)
    return [*opening, *raw_events]


def error_told(answer: dict[str, Any]) -> str | None:
    """What a server's problem document says, if this is one."""
    if "status" not in answer or not answer.keys() & {"title", "detail"}:
        return None
    said = answer.get("detail") or answer.get("title")
    return f"this is a server's error answer ({answer['status']!s:.20}: {said!s:.200})"


def _objection(first: dict[str, Any], second: dict[str, Any] | None = None) -> str | None:
    if error := error_told(first):
        return f"{error}, not a history"
    if "legal_moves" in first:
        return f"this is a view of a table; {_FETCH}"
    data = first.get("data")
    if first.get("type") == TableCreated.kind and isinstance(data, dict) and "format" in data:
        try:
            check_format(data["format"])
        except Undecodable as error:
            return str(error)
    # One damaged event does not make a history something else: the audit will name it.
    keys = {*first, *(second or ())}
    if not keys >= {"version", "type", "data", "hash"}:
        return "this is JSON but no history: an event has version, at, type, data, salt and hash"
    return None if "salt" in keys else _FILTERED
