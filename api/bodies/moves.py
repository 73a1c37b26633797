"""Moves in requests, which only their table's game can read, and what becomes of many."""

from functools import cache
from typing import Annotated, Any

from msgspec import UNSET, Meta, Raw, UnsetType, defstruct

from drey.api.bodies.requests import Ply, Signature
from drey.api.http.decoding import decode_body
from drey.api.http.problems import Problem, ProblemError
from drey.domain.catalog import GAMES
from drey.domain.games.game import AnyGame
from drey.domain.record.codec import union_of
from drey.domain.shapes import Move, Record

MOST_MOVES = 100


class TableMove(Record, frozen=True):
    """A move, as `make_move` takes it, and its table's id."""

    table: str
    ply: Ply
    move: Raw
    signature: Signature | UnsetType = UNSET


class MakeMoves(Record, frozen=True):
    """Moves at any of your tables."""

    moves: Annotated[list[TableMove], Meta(max_length=MOST_MOVES)]


class MoveOutcome(Record, frozen=True):
    """Has either a `version` or a `problem`."""

    status: Annotated[int, Meta(description="The HTTP status that the move would have had alone.")]
    version: Annotated[int, Meta(description="The table's, with the move made.")] | UnsetType = (
        UNSET
    )
    problem: Problem | UnsetType = UNSET


class MoveOutcomes(Record, frozen=True):
    """In the order of the moves."""

    items: list[MoveOutcome]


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
