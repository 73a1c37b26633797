"""What a client was shown and what it did at one table, to which the history is held at the end."""

import time
import zlib
from collections.abc import Iterable, Sequence
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from drey.audit.reading.kept import Saved
from drey.audit.reading.links import TABLE_ID
from drey.audit.report import Unsound
from drey.domain.players.handles import HANDLE_PATTERN
from drey.domain.record.events import Event, canonical
from drey.domain.record.facts import MoveMade
from drey.domain.table.evolve import evolve
from drey.domain.table.views import view_of
from drey.kit.client.records import Place
from drey.kit.memory import Memory
from drey.kit.plain import Json, plain
from drey.transport.errors import BadAnswer

# The rest of a view is wording, or depends on the server's clock.
_OF_THE_TABLE = "head", "commitment", "game", "options", "you", "result", "ending"
_OF_PLAY = "ply", "to_move", "legal_moves", "state"
_OF_A_SEAT = "name", "controller", "player", "public_key"
_OF_AN_EVENT = "version", "at", "type", "data", "hash"


class _Player(Struct):
    handle: Annotated[str, Meta(pattern=HANDLE_PATTERN)]


class _Seat(Struct):
    player: _Player | None = None
    public_key: Annotated[str, Meta(pattern="^[0-9a-f]{64}$")] | None = None


class _Outline(Struct):
    """The parts of a view that name files and records."""

    id: Annotated[str, Meta(pattern=rf"^{TABLE_ID}\Z")]
    version: Annotated[int, Meta(ge=1)]
    head: str
    you: Annotated[int, Meta(ge=0)] | None
    seats: list[_Seat]


def check_shape(view: object) -> None:
    try:
        outline = msgspec.convert(view, _Outline)
    except msgspec.ValidationError as error:
        raise BadAnswer(f"the server sent a view that is malformed: {error}") from None
    if (outline.you or 0) >= len(outline.seats):
        raise BadAnswer("the server sent a view for a seat that the table does not have")


class Witness:
    def __init__(self, place: Place) -> None:
        self.place = place
        self.seat: int | None = None
        self.public_key: str | None = None
        """The key with which this client took the seat."""
        self.in_play_at = 0.0
        """When the table was last seen dealt and not over."""
        self.has_started = False
        self.is_over = False
        self.memory: Memory | None = None
        self.memory_head = ""
        self.events: set[Saved] = set()
        self.moves: set[tuple[int, bytes]] = set()
        """Each move that the server took, with its ply."""
        self._views: dict[int, set[bytes]] = {}

    def see(self, view: Json) -> None:
        self.seat = view["you"]
        self.has_started |= view["status"] != "waiting"
        self.is_over |= view["ending"] is not None
        if view["to_move"] is not None:
            self.in_play_at = time.time()
        # Whole and not as a hash, since a later server may add to what this client knows.
        packed = zlib.compress(canonical(_essence(view)), 1)
        self._views.setdefault(view["version"], set()).add(packed)

    def has_gone_by(self, seatless: Json) -> bool:
        """Whether this view shows that the seat was given up before the start."""
        return not self.has_started and seatless["version"] > max(self._views, default=0)

    def hear(self, events: Iterable[Json]) -> None:
        for event in events:
            text = canonical({name: event[name] for name in _OF_AN_EVENT})
            self.events.add(Saved(event["version"], event["version"], text))

    def check(self, events: Sequence[Event], seat: int) -> None:
        """Raises `Unsound` unless a sound history has all of it."""
        if (last := max(self._views, default=0)) > len(events):
            raise Unsound(last, "seen", f"a view was of this version, and it ends at {len(events)}")
        table, made = None, set()
        for event in events:
            if isinstance(move := event.data, MoveMade) and (move.seat, move.by) == (seat, "human"):
                made.add((move.ply, canonical(move.move)))
            table = evolve(table, event)
            for packed in self._views.get(event.version, ()):
                shown = msgspec.json.decode(zlib.decompress(packed))
                viewer = shown["you"] if table.status == "waiting" else seat
                for name, true in _essence(plain(view_of(table, viewer))).items():
                    if not _is_within(true, shown[name]):
                        detail = f"the `{name}` that the server showed is not the history's"
                        raise Unsound(event.version, "seen", detail)
        if lost := self.moves - made:
            detail = f"the server took a move at ply {min(lost)[0]} that the history does not have"
            raise Unsound(len(events), "seen", detail)
        if table and self.public_key and table.seats[seat].public_key != self.public_key:
            raise Unsound(
                len(events), "player_key", "the seat lacks the key that it was taken with"
            )


def _essence(view: Json) -> Json:
    seats = [{name: seat.get(name) for name in _OF_A_SEAT} for seat in view["seats"]]
    for kept, seat in zip(seats, view["seats"], strict=True):
        if seat.get("claimed"):  # A guest may claim a seat after its history is signed.
            kept["player"] = None
    return {name: view[name] for name in (*_OF_THE_TABLE, *_OF_PLAY)} | {"seats": seats}


def _is_within(true: Any, shown: Any) -> bool:
    if true == shown:
        return True
    if isinstance(true, dict) and isinstance(shown, dict):
        return all(_is_within(value, shown.get(name)) for name, value in true.items())
    are_lists = isinstance(true, list) and isinstance(shown, list)
    return are_lists and len(true) == len(shown) and all(map(_is_within, true, shown))
