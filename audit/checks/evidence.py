"""What an auditor knows from outside the history: keys, receipts, and the events a player saved."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Self, cast

import msgspec

from drey.audit.checks.chain import is_hex
from drey.audit.reading.history import STREAM, error_told
from drey.audit.reading.scanning import MOST_OBJECTS, scan
from drey.audit.reading.unpacking import unpacked
from drey.audit.report import SeenMatch, Unreadable, Unsound
from drey.domain.record.events import Event, canonical
from drey.domain.record.facts import TableCreated, TableEnded
from drey.domain.record.signing import KEY_BYTES
from drey.domain.table.filter import seen_by
from drey.domain.terms import Seat, Viewer

MOST_PAGE_BYTES = 8 * 2**20

_RECEIPT = re.compile(r"([1-9][0-9]{0,15}):([0-9a-f]{64})")
_STREAM_FRAMING = re.compile(
    rb"^(?:\xef\xbb\xbf)?(?:data:|(?:id|event|retry|):[^\n]*+)", re.MULTILINE
)


class Receipt(NamedTuple):
    """The `version` and `head` of a view that was seen during play."""

    version: int
    hash: str

    @classmethod
    def parse(cls, text: str) -> Self:
        found = _RECEIPT.fullmatch(text.strip().lower())
        if not found:
            raise ValueError(
                "a receipt is VERSION:HASH, a view's `version` and its 64-digit `head`"
            )
        return cls(int(found[1]), found[2])


class Saved(NamedTuple):
    """One filtered event that a player kept, in canonical form."""

    version: int
    line: int
    text: bytes


def parse_key(text: str) -> str:
    key = text.strip().lower()
    if not is_hex(key, KEY_BYTES):
        raise ValueError(f"a key is {2 * KEY_BYTES} hex digits, as GET /v1/keys lists them")
    return key


def read_seen(content: bytes) -> list[Saved]:
    """Takes filtered events, pages of them, or a capture of the event stream."""
    content = unpacked(content)
    if STREAM.match(content):
        content = _without_framing(content)
    saved = []
    for line, text in scan(content, MOST_PAGE_BYTES):
        for event in _events_in(msgspec.json.decode(text), line):
            saved.append(Saved(event["version"], line, canonical(event)))
    if not saved:
        raise Unreadable("the file holds no events", 1)
    return sorted(saved)


def _without_framing(stream: bytes) -> bytes:
    """Leaves the data of server-sent events, each on the line where it stood."""
    return _STREAM_FRAMING.sub(b"", stream, count=4 * MOST_OBJECTS)


def _events_in(value: dict[str, Any], line: int) -> Iterator[dict[str, Any]]:
    if error := error_told(value):
        raise Unreadable(f"{error}, not a list of events", line)
    items = value.get("items")
    for event in items if isinstance(items, list) else [value]:
        version = event.get("version") if isinstance(event, dict) else None
        if type(version) is not int or version < 1 or not event.keys() >= {"type", "data", "hash"}:
            raise Unreadable("this is not an event with a version, type, data and hash", line)
        if "salt" in event:
            raise Unreadable("this is a history, not the filtered events that a player saw", line)
        yield event


def check_key(events: Sequence[Event], keys: Collection[str]) -> None:
    last = events[-1]
    if keys and isinstance(last.data, TableEnded) and last.data.public_key not in keys:
        detail = f"it is signed by {last.data.public_key}, which is not a key that was given"
        raise Unsound(last.version, "key", detail)


def check_receipts(events: Sequence[Event], receipts: Iterable[Receipt]) -> None:
    for version, head in sorted(receipts):
        if version > len(events):
            detail = f"a receipt is for this version, and the history ends at {len(events)}"
            raise Unsound(version, "receipt", detail)
        if events[version - 1].hash != head:
            detail = f"the receipt has {head} and the history {events[version - 1].hash}"
            why = "it was rewritten at or before this version, or is another table's"
            raise Unsound(version, "receipt", f"{detail}: {why}")


def check_seen(events: Sequence[Event], saved: Sequence[Saved], seat: Seat | None) -> SeenMatch:
    """With no `seat`, the saved events must all be one viewer's, whichever that is."""
    seats = range(cast("TableCreated[Any]", events[0].data).seats)
    if seat is not None and seat not in seats:
        raise Unsound(1, "seen", f"this table has no seat {seat}")
    viewers: list[Viewer] = [*seats, None] if seat is None else [seat]
    for version, line, text in saved:
        if version > len(events):
            detail = f"a player saw this version, and the history ends at {len(events)}"
            raise Unsound(version, "seen", detail)
        event = events[version - 1]
        matching = [viewer for viewer in viewers if canonical(seen_by(viewer, event)) == text]
        if not matching:
            whom = "any one viewer" if viewers[1:] else viewer_called(viewers[0])
            detail = f"the event saved on line {line} is not what this history shows {whom}"
            raise Unsound(version, "seen", detail)
        viewers = matching
    return SeenMatch(len({each.version for each in saved}), viewers)


def viewer_called(viewer: Viewer) -> str:
    return "a spectator" if viewer is None else f"seat {viewer}"
