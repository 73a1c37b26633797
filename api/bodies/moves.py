"""The move in a request, which only the table's game can read."""

from functools import cache
from typing import Any

from msgspec import Raw, defstruct

from drey.api.http.decoding import decode_body
from drey.api.http.problems import ProblemError
from drey.domain.catalog import GAMES
from drey.domain.games.game import AnyGame
from drey.domain.record.codec import union_of
from drey.domain.shapes import Move


def decode_move(game: type[AnyGame], sent: Raw) -> Move:
    """A sound move of another game fits the document, so it is left for the table to refuse."""
    body = b'{"move":%b}' % bytes(sent)
    try:
        move: Move = decode_body(body, _body_of(game)).move
    except ProblemError:
        if (foreign := _foreign(game, body)) is None:
            raise
        return foreign
    return move


def _foreign(game: type[AnyGame], body: bytes) -> Move | None:
    own_tags = {move.__struct_config__.tag for move in game.move_types}
    for other in GAMES.values():
        try:
            move: Move = decode_body(body, _body_of(other)).move
        except ProblemError:
            continue
        if move.__struct_config__.tag not in own_tags:
            return move
    return None


@cache
def _body_of(game: type[AnyGame]) -> Any:
    return defstruct("Body", [("move", union_of(game.move_types))])
