"""The variants of Trüffeln Schnüffeln, and the components that an owner of the box can enter."""

from functools import lru_cache
from typing import Annotated

from msgspec import Meta

from drey.domain.games.truffles.board import ENDLESS, OAKS, SLOTS, Board
from drey.domain.refusals import Cause, Refusal
from drey.domain.shapes import Options, Record

MOST_SPACES = 60

Space = Annotated[int, Meta(ge=0, lt=MOST_SPACES, description="A space of the path, from 0.")]
Acorns = Annotated[int, Meta(ge=1, le=12, description="How many acorns a tile shows.")]


class TrufflesBoard(Record, frozen=True):
    """A closed path, numbered clockwise. The nth of `leaves` touches oak n."""

    spaces: Annotated[int, Meta(ge=8, le=MOST_SPACES)] = 32
    leaves: Annotated[tuple[Space, ...], Meta(min_length=OAKS, max_length=OAKS)] = (0, 8, 16, 24)
    clovers: Annotated[tuple[Space, ...], Meta(max_length=12)] = (4, 12, 20, 28)


class TrufflesOptions(Options, frozen=True):
    """Variants and components of Trüffeln Schnüffeln."""

    expert: Annotated[bool, Meta(description="Truffles lie face down; most dots wins.")] = False
    clever: Annotated[bool, Meta(description="After a take, two piles may be swapped.")] = False
    board: TrufflesBoard = TrufflesBoard()
    acorns: Annotated[
        tuple[Acorns, ...],
        Meta(min_length=SLOTS, max_length=SLOTS, description="The six acorn tiles."),
    ] = (1, 2, 3, 4, 5, 6)


@lru_cache(maxsize=64)
def laid_out(board: TrufflesBoard, acorns: tuple[int, ...]) -> Board:
    return Board(board.spaces, list(board.leaves), list(board.clovers), list(acorns))


@lru_cache(maxsize=64)
def check_playable(seats: int, board: TrufflesBoard, acorns: tuple[int, ...]) -> None:
    marked = [*board.leaves, *board.clovers]
    for space in marked:
        if space >= board.spaces:
            detail = f"`board` marks space {space}, and its last space is {board.spaces - 1}"
            raise Refusal(Cause.INVALID_OPTIONS, detail)
        if marked.count(space) > 1:
            raise Refusal(Cause.INVALID_OPTIONS, f"`board` marks space {space} more than once")
    if laid_out(board, acorns).longest_turn(seats - 1) == ENDLESS:
        detail = f"with {seats} seats, this `board` and these `acorns` allow a turn that never ends"
        raise Refusal(Cause.INVALID_OPTIONS, detail)
