"""What can be seen of a game of Trüffeln Schnüffeln."""

from typing import Literal

from drey.domain.games.truffles.moves import Dots, Slot
from drey.domain.games.truffles.options import Acorns, Space, TrufflesBoard
from drey.domain.shapes import Record, State
from drey.domain.terms import Seat

Phase = Literal["setup", "place", "lift", "choose", "swap", "over"]


class TruffleTiles(Record, frozen=True):
    """Some truffles. `dots` is null while they lie face down for the viewer."""

    count: int
    dots: list[Dots] | None


class TrufflePig(Record, frozen=True):
    """A seat's pig, with no `space` until it is placed, and the truffles that it has found."""

    seat: Seat
    space: Space | None
    truffles: TruffleTiles


class TrufflesState(State, frozen=True, tag="truffles"):
    """The forest. Every slot but `open_slot` is under a leaf pile."""

    phase: Phase
    turn: int
    last_round: bool
    board: TrufflesBoard
    open_slot: Slot
    open_acorns: Acorns | None
    oaks: list[TruffleTiles]
    pigs: list[TrufflePig]
