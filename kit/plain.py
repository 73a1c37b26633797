"""The JSON of the HTTP API as dicts and lists, which is what other people's programs deal in."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import msgspec
from msgspec.json import Decoder

from drey.domain.games.game import AnyGame
from drey.domain.record.codec import union_of
from drey.domain.refusals import Cause, Refusal
from drey.domain.shapes import Move

Json = dict[str, Any]


def _builtin(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays, and those of its kin.
        return value.tolist()
    for kind in (str, int):
        if isinstance(value, kind):
            return kind(value)
    raise TypeError(f"a value of type {type(value).__name__} has no form in JSON")


_encode = msgspec.json.Encoder(enc_hook=_builtin).encode


def plain(value: object) -> Any:
    """A fresh copy, or `TypeError`."""
    return msgspec.json.decode(_encode(value))


def move_in(game: AnyGame, move: object) -> Move:
    try:
        return _move_decoder(game.move_types).decode(_encode(move))
    except (msgspec.ValidationError, TypeError, UnicodeError) as error:
        raise Refusal(Cause.ILLEGAL_MOVE, f"not a move of {game.name}: {error}") from error


@cache
def _move_decoder(types: tuple[type[Move], ...]) -> Decoder[Move]:
    return Decoder(union_of(types))
