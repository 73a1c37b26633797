"""Holds a history to what a player kept: keys, receipts and saved events."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, cast

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from drey.audit.reading.evidence import Evidence
from drey.audit.reading.kept import Receipt, Saved
from drey.audit.report import SeenMatch, Unsound
from drey.domain.record.events import Event, canonical
from drey.domain.record.facts import MoveMade, TableCreated, TableEnded
from drey.domain.record.signing import ServerKey
from drey.domain.table.filter import seen_by
from drey.domain.table.state import Table
from drey.domain.terms import Seat, Viewer


def check_key(events: Sequence[Event], keys: Collection[str]) -> None:
    last = events[-1]
    if keys and isinstance(last.data, TableEnded) and last.data.public_key not in keys:
        if last.data.public_key in (ServerKey(bytes.fromhex(key)).public_key for key in keys):
            detail = "the key given is the server's secret one; give the public one, from /v1/keys"
            raise Unsound(last.version, "unreadable", detail)
        detail = f"it is signed by {last.data.public_key}, which is not a key that was given"
        raise Unsound(last.version, "key", detail)


def check_player_keys(table: Table, keys: Iterable[str]) -> None:
    held = {occupant.public_key for occupant in table.seats}
    for key in keys:
        if key in held:
            continue
        public = Ed25519PrivateKey.from_private_bytes(bytes.fromhex(key)).public_key()
        if (own := public.public_bytes_raw().hex()) in held:
            detail = f"the key given is a player's secret one; give the public one, {own}"
            raise Unsound(table.version, "unreadable", detail)
        # It may be a secret all the same, and reports get passed around.
        detail = f"no seat was played under the key {key[:8]}..., so it vouches for nothing here"
        raise Unsound(table.version, "player_key", detail)


def check_receipts(events: Sequence[Event], receipts: Iterable[Receipt]) -> None:
    for version, head, *_ in sorted(receipts, key=lambda receipt: receipt.version):
        if version > len(events):
            detail = f"a receipt is for this version, and the history ends at {len(events)}"
            raise Unsound(version, "receipt", detail)
        if events[version - 1].hash != head:
            detail = f"the receipt has {head} and the history {events[version - 1].hash}"
            why = "it was rewritten at or before this version, or is another table's"
            raise Unsound(version, "receipt", f"{detail}: {why}")


def check_sent(table: Table, events: Sequence[Event], evidence: Evidence) -> None:
    """The pledge and the moves that the server accepted from a seat are that seat's."""
    seat, pledges = evidence.seat, table.cut.pledges if table.cut else {}
    if evidence.pledge and (seat is None or pledges.get(seat) != evidence.pledge):
        detail = f"the server took a pledge from seat {seat}, and the history does not have it"
        raise Unsound(table.version, "receipt", detail)
    made = {
        each.data.ply: (each.data.seat, each.data.by, canonical(each.data.move))
        for each in events
        if isinstance(each.data, MoveMade)
    }
    for sent in evidence.moves:
        if made.get(sent.ply) != (seat, "human", canonical(sent.move)):
            detail = f"the move that the server accepted at ply {sent.ply} is not the history's"
            raise Unsound(table.version, "seen", detail)


def check_seen(events: Sequence[Event], saved: Sequence[Saved], seat: Seat | None) -> SeenMatch:
    """With no `seat`, the saved events must all be one viewer's, whichever that is."""
    seats = range(cast("TableCreated[Any]", events[0].data).seats)
    if seat is not None and seat not in seats:
        raise Unsound(1, "unreadable", f"this table has no seat {seat}")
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
