"""What a seat can do in Trüffeln Schnüffeln. Every move is made in plain sight."""

from typing import Annotated

from msgspec import Meta

from drey.domain.games.truffles import rules
from drey.domain.games.truffles.board import OAKS, SLOTS
from drey.domain.shapes import Move, OpenMove

Oak = Annotated[int, Meta(ge=0, lt=OAKS, description="An oak, from 0.")]
Slot = Annotated[int, Meta(ge=0, lt=SLOTS, description="An acorn slot. 5 is the centre.")]
Dots = Annotated[int, Meta(ge=1, le=rules.MOST_DOTS, description="A truffle's gold dots.")]


class PlacePig(OpenMove, frozen=True, tag="place_pig"):
    """Start on the orange leaf beside this oak."""

    shown = "oak"
    oak: Oak


class LiftPile(OpenMove, frozen=True, tag="lift_pile"):
    """Move this slot's leaf pile onto the open acorn tile, and run as far as it reveals."""

    shown = "pile"
    pile: Slot


class TakeTruffle(OpenMove, frozen=True, tag="take_truffle"):
    """Take a face-up truffle from the oak beside the pig."""

    shown = "dots"
    dots: Dots


class TakeHiddenTruffle(OpenMove, frozen=True, tag="take_hidden_truffle"):
    """Expert variant: take the top face-down truffle of the oak beside the pig."""


class GoAgain(OpenMove, frozen=True, tag="go_again"):
    """Leave the truffles, and lift another pile."""


class SwapPiles(OpenMove, frozen=True, tag="swap_piles"):
    """Clever variant: swap two covered slots, acorn tiles and all."""

    shown = "first second"
    first: Slot
    second: Slot


class KeepPiles(OpenMove, frozen=True, tag="keep_piles"):
    """Clever variant: swap nothing."""


MOVE_TYPES = (PlacePig, LiftPile, TakeTruffle, TakeHiddenTruffle, GoAgain, SwapPiles, KeepPiles)

_PAIRS = [(first, second) for second in range(SLOTS) for first in range(second)]

MOVES: dict[int, Move] = {
    **{rules.PLACE_PIG + oak: PlacePig(oak) for oak in range(OAKS)},
    **{rules.LIFT_PILE + slot: LiftPile(slot) for slot in range(SLOTS)},
    **{rules.TAKE_DOTS + dots: TakeTruffle(dots) for dots in range(1, rules.MOST_DOTS + 1)},
    rules.TAKE_FACE_DOWN: TakeHiddenTruffle(),
    rules.GO_AGAIN: GoAgain(),
    rules.KEEP_PILES: KeepPiles(),
    **{rules.swap_of(first, second): SwapPiles(first, second) for first, second in _PAIRS},
}
CODES = {move: code for code, move in MOVES.items()}
