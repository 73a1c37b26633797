"""A kit game's moves: how an author declares them, and what others see of them."""

import re
from collections.abc import Iterator
from functools import cache
from threading import Lock
from typing import Annotated, Any, TypeVar, cast, get_args, get_type_hints

import msgspec
from msgspec import UNSET, Meta, UnsetType
from msgspec.structs import asdict, astuple, replace

from drey.domain import shapes
from drey.domain.games.kit.errors import RulesError
from drey.domain.games.kit.shapes import Face

_T = TypeVar("_T")
_FACE_DOWN = "face down"

FaceDown = Annotated[_T, _FACE_DOWN]
"""Marks a field of a move as a card that only the mover sees: `card: FaceDown[str]`."""


def between(least: int, most: int, description: str | None = None) -> Meta:
    """The bounds of a number in a move or an option: `Annotated[int, between(1, 6)]`."""
    return Meta(ge=least, le=most, description=description)


def snake_case(name: str) -> str:
    return re.sub("(?<=[a-z0-9])(?=[A-Z])", "_", name.rpartition(".")[2]).lower()


class Move(shapes.Move, frozen=True, tag=snake_case):
    """One decision. Everyone sees all of it, but for the fields that are `FaceDown`."""

    def words(self) -> str:
        """What the seat does, verb first: "bid three fours". Players read "seat 2" as its name."""
        verb, fields = verb_of(type(self)), asdict(self)
        parts = [
            spelled(value)
            if name in ("card", "cards") or (len(fields) == 1 and name != "seat")
            else f"{name.replace('_', ' ')} {spelled(value)}"
            for name, value in fields.items()
            if value is not None
        ]
        return f"{verb} {', '.join(parts)}".rstrip()

    def seen(self, *, own: bool) -> shapes.Move:
        hidden = face_down_fields(type(self))
        if not hidden:
            return self
        fields = {k: v for k, v in asdict(self).items() if own or k not in hidden}
        return seen_type(type(self))(**fields)


def verb_of(move_type: type[shapes.Move]) -> str:
    return str(move_type.__struct_config__.tag).replace("_", " ")


def spelled(value: object) -> str:
    """A field or a counter, for people."""
    if isinstance(value, dict):
        return ", ".join(f"{key} {spelled(item)}" for key, item in value.items())
    if isinstance(value, list | tuple):
        return " ".join(map(spelled, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else str(value)


class Sealed:
    """What `play` gets for a `FaceDown` field. It can be given from a hand, and not looked at."""

    __slots__ = ("_face", "_seat")

    def __init__(self, seat: int, face: Face | UnsetType) -> None:
        self._seat, self._face = seat, face

    def _refuse(self, *_: object) -> Any:
        raise RulesError("this card is face down: `give` it to a pile, and `show` it to read it")

    __eq__ = __lt__ = __gt__ = __le__ = __ge__ = __hash__ = __bool__ = __str__ = _refuse
    __getitem__ = __add__ = __radd__ = __sub__ = __rsub__ = __index__ = _refuse


@cache
def face_down_fields(move_type: type[Move]) -> tuple[str, ...]:
    hints = get_type_hints(move_type, include_extras=True)
    return tuple(f for f in move_type.__struct_fields__ if _FACE_DOWN in get_args(hints[f])[1:])


_SENT_TYPES: dict[type, type[Move]] = {}


@cache
def seen_type(move_type: type[Move]) -> type[shapes.Move]:
    """The same move with its face-down fields optional, or the type itself if it has none."""
    hidden, hints = face_down_fields(move_type), get_type_hints(move_type, include_extras=True)
    if not hidden:
        return move_type
    seen = msgspec.defstruct(
        f"Seen{move_type.__name__}",
        [
            (name, hints[name] | UnsetType, UNSET) if name in hidden else (name, hints[name])
            for name in move_type.__struct_fields__
        ],
        bases=(shapes.Move,),
        namespace={"__doc__": move_type.__doc__},
        tag=move_type.__struct_config__.tag,
        kw_only=True,
        frozen=True,
    )
    _SENT_TYPES[seen] = move_type
    return cast("type[shapes.Move]", seen)


def as_sent(move: shapes.Move, unseen: object = UNSET) -> Move:
    """A seen move in the author's own type, with `unseen` for each field that is hidden."""
    if isinstance(move, Move):
        return move
    fields = {name: unseen if value is UNSET else value for name, value in asdict(move).items()}
    return _SENT_TYPES[type(move)](**fields)


def sealed(move: Move, seat: int) -> Move:
    hidden = face_down_fields(type(move))
    return replace(move, **{f: Sealed(seat, getattr(move, f)) for f in hidden}) if hidden else move


def _ranked(values: tuple[object, ...]) -> Iterator[object]:
    """Each value follows its type's name, so that only those of one type are ever compared."""
    for value in values:
        yield type(value).__name__
        yield tuple(_ranked(value)) if isinstance(value, tuple) else value


class MoveCodes:
    """Numbers one game's moves as they come up. The numbers differ from process to process, so
    nothing may be stored or ordered by them.
    """

    def __init__(self, move_types: tuple[type[Move], ...]) -> None:
        self.codes: dict[shapes.Move, int] = {}
        self.moves: list[Move] = []
        self.ranks: list[tuple[object, ...]] = []
        """By code, what puts moves in one order everywhere: by their types, then their fields."""
        self._types = move_types
        self._lock = Lock()

    def code_of(self, move: Any) -> int:
        if type(move) not in self._types:
            raise RulesError(f"{move!r} is not an instance of one of the game's `moves`")
        if move not in self.codes:
            self._check(move)
            with self._lock:
                self.moves.append(move)
                self.ranks.append((self._types.index(type(move)), *_ranked(astuple(move))))
                self.codes.setdefault(move, len(self.moves) - 1)
        return self.codes[move]

    def _check(self, move: Move) -> None:
        try:
            sent = msgspec.json.decode(msgspec.json.encode(move), type=type(move))
        except msgspec.ValidationError as error:
            raise RulesError(f"{move!r} does not fit its own fields: {error}") from None
        if astuple(sent) != astuple(move):
            raise RulesError(f"{move!r} does not fit its own fields")
