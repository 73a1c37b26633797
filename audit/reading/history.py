"""Reads histories, and tells them from the other things that get saved in their place."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

import msgspec

from drey.audit.reading.scanning import Scanned, scan
from drey.audit.report import Unreadable
from drey.domain.record.codec import Undecodable, check_format
from drey.domain.record.facts import TableCreated, TableEnded

_FETCH = "the history is at /v1/tables/ID/history once the table is over"
_FILTERED = f"this is a filtered event list, with no salts, which only --seen takes; {_FETCH}"
_NO_EVENT = "an event has version, at, type, data, salt and hash"
# Told by their first bytes, since a page may be larger than any event and a stream is not JSON.
_PAGE = re.compile(rb'[\s\[]*+\{\s*+(?:"next"[^,]*+,\s*+)?"items"[\s:\[{]*+"?(?P<member>\w*)')
_PAGE_OF = {
    b"public_key": "this is a server's list of keys, which --key takes, and no history",
    **dict.fromkeys((b"version", b"at", b"data", b"type", b"hash"), _FILTERED),
}
STREAM = re.compile(rb"\s*+(?:id|event|data|retry|):")


def read_history(content: bytes) -> list[Scanned]:
    """Raises `Unreadable` unless the first object is an event, in a format that is known."""
    return list(_events(content))


def read_histories(content: bytes) -> Iterator[list[Scanned]]:
    """Like `read_history`, for a file that may have been joined from several."""
    history: list[Scanned] = []
    for event in _events(content):
        if history and _is(TableCreated.kind, event) and _begins_another(event, history):
            yield history
            history = []
        history.append(event)
    yield history


def error_told(answer: dict[str, Any]) -> str | None:
    """What a server's problem document says, if this is one."""
    if "status" not in answer or not answer.keys() & {"title", "detail"}:
        return None
    said = answer.get("detail") or answer.get("title")
    return f"this is a server's error answer ({answer['status']!s:.20}: {said!s:.200})"


def _events(content: bytes) -> Iterator[Scanned]:
    if page := _PAGE.match(content):
        raise Unreadable(_PAGE_OF.get(page["member"], f"this is a page of a list; {_FETCH}"), 1)
    if STREAM.match(content):
        raise Unreadable(_FILTERED, 1)
    events = scan(content)
    first = next(events)
    if objection := _named(msgspec.json.decode(first.text)):
        raise Unreadable(objection, first.line)
    opening = [first, *islice(events, 1)]
    # One damaged event does not make a history something else: the audit will name it.
    members = {member for event in opening for member in msgspec.json.decode(event.text)}
    if not members >= {"version", "type", "data", "hash"}:
        raise Unreadable(f"this is JSON but no history: {_NO_EVENT}", first.line)
    if "salt" not in members:
        raise Unreadable(_FILTERED, first.line)
    return chain(opening, events)


def _named(first: dict[str, Any]) -> str | None:
    """What a file is, if its first object shows that it is no history of a known format."""
    if error := error_told(first):
        return f"{error}, not a history"
    if "legal_moves" in first or first.keys() >= {"token", "table"}:
        return f"this is a view of a table; {_FETCH}"
    if first.get("type") == "drey_backup":
        return (
            "this is a backup from `drey export`, not a history; `drey import` verifies each of its"
            " tables, and `drey archive` writes the ended ones as histories"
        )
    if first.get("type") == "drey_evidence":
        return "this is an audit's evidence, which `drey evidence` checks, and no history"
    if "verifier_key" in first:
        what, flag = ("a proof", "--proof") if "opened" in first else ("a ledger's key", "--key")
        return f"this is {what}, which {flag} takes, and no history"
    data = first.get("data")
    if first.get("type") == TableCreated.kind and isinstance(data, dict) and "format" in data:
        try:
            check_format(data["format"])
        except Undecodable as error:
            return str(error)
    return None


def _begins_another(created: Scanned, history: list[Scanned]) -> bool:
    """A first event that is only repeated or moved is a fault of the history that it is in."""
    first, last = history[0], history[-1]
    return _is(TableEnded.kind, last) or (
        _is(TableCreated.kind, first) and first.text != created.text
    )


def _is(kind: str, event: Scanned) -> bool:
    return kind.encode() in event.text and msgspec.json.decode(event.text).get("type") == kind
