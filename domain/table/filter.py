"""The per-seat filter: the only way in which events leave a table that is not over."""

from msgspec import UNSET, Struct, UnsetType

from drey.domain.record.events import Event
from drey.domain.shapes import Fact
from drey.domain.terms import Millis, Viewer


class SeenEvent(Struct, frozen=True):
    """An event with its salt, and all that one viewer may not know, left out."""

    version: int
    at: Millis
    type: str
    data: Fact
    hash: str
    text: str | UnsetType = UNSET


def seen_by(viewer: Viewer, event: Event) -> SeenEvent:
    """Denies by default: a fact or a move that has no projection of its own raises."""
    return SeenEvent(event.version, event.at, event.type, event.data.seen_by(viewer), event.hash)
