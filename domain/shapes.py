"""What the typed options, moves, facts and states of every game are made from."""

from functools import cache
from typing import ClassVar, Self, TypeVar

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from drey.domain.terms import Viewer


class Record(Struct, frozen=True, forbid_unknown_fields=True):
    """A plain part of something larger."""


class Options(Record, frozen=True):
    """A game's variants and components. Every field has a default."""


class Move(Record, frozen=True, tag_field="type"):
    """One decision by one seat. Its tag is unique within its game."""

    def seen(self, *, own: bool) -> "Move":
        """The move as the seat that made it sees it (`own`), or as anyone else does."""
        raise NotImplementedError(f"{type(self).__name__} does not say who may see it")


class OpenMove(Move, frozen=True):
    """A move that is made in plain sight, as far as the fields named in `shown` go."""

    shown: ClassVar[str] = ""

    def seen(self, *, own: bool) -> Self:
        return self if own else _shown_part(self)


class Fact(Record, frozen=True):
    """The `data` of an event. A field that some may not know is `UNSET` for them."""

    kind: ClassVar[str]
    """The event's `type`, in the past tense. Two games may use the same one."""

    def seen_by(self, viewer: Viewer) -> "Fact":
        """Built up from what the viewer may know, so that a new field starts out hidden."""
        raise NotImplementedError(f"{type(self).__name__} does not say who may see it")


class PublicFact(Fact, frozen=True):
    """A fact that happens in plain sight, as far as the fields named in `shown` go."""

    shown: ClassVar[str] = ""

    def seen_by(self, viewer: Viewer) -> Self:
        return _shown_part(self)


class State(Record, frozen=True, tag_field="game"):
    """What one viewer sees on the table right now. Its tag is the game's id."""


_Open = TypeVar("_Open", bound=OpenMove | PublicFact)


def _shown_part(record: _Open) -> _Open:
    hidden = _hidden(record.__struct_fields__, record.shown)
    return replace(record, **hidden) if hidden else record


@cache
def _hidden(fields: tuple[str, ...], shown: str) -> dict[str, UnsetType]:
    return {name: UNSET for name in fields if name not in shown.split()}
