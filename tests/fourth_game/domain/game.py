"""Pebbles, as the table sees it."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from msgspec import UNSET, Meta, UnsetType

from drey.domain.games.game import Game
from drey.domain.games.pebbles.rules import KEEP, REDRAW, Bag
from drey.domain.games.position import CHANCE, Note
from drey.domain.games.words import Words
from drey.domain.shapes import Fact, Move, OpenMove, Options, State
from drey.domain.terms import Names, Seat, Viewer


class PebblesOptions(Options, frozen=True):
    """The components of Pebbles."""

    pebbles: Annotated[int, Meta(ge=8, le=50, description="How many the bag holds.")] = 9


class KeepPebble(OpenMove, frozen=True, tag="keep_pebble"):
    """Stay with the pebble in hand."""


# Another game has a move of this name and tag.
class GoAgain(OpenMove, frozen=True, tag="go_again"):
    """Put the pebble aside, and draw another."""


class PebbleDrawn(Fact, frozen=True):
    """A seat drew a pebble, whose weight it alone feels."""

    kind = "cards_drawn"  # As in another game, which has other fields.
    seat: Seat
    weight: int | UnsetType = UNSET

    def seen_by(self, viewer: Viewer) -> "PebbleDrawn":
        return PebbleDrawn(self.seat, self.weight if viewer == self.seat else UNSET)


class PebblesState(State, frozen=True, tag="pebbles"):
    """The viewer's own pebble, if any."""

    weight: int | None


MOVES: dict[int, Move] = {KEEP: KeepPebble(), REDRAW: GoAgain()}


class PebblesWords(Words[PebblesOptions, PebblesState]):
    def deed(self, move: Move) -> str:
        return "keep the pebble" if isinstance(move, KeepPebble) else "put the pebble aside"

    def sentence(self, fact: Fact) -> str:
        match fact:
            case PebbleDrawn(seat, weight):
                felt = "" if weight is UNSET else f" of weight {weight}"
                return self.voice.does(seat, f"draw a pebble{felt}")
        raise NotImplementedError(fact)

    def board(self, state: PebblesState) -> list[str]:
        return [f"In hand: {state.weight or 'nothing'}"]

    def goal(self, state: PebblesState | None) -> str:
        return "End with the heaviest pebble."

    def prompt(self, state: PebblesState, legal: Sequence[Move]) -> str:
        return "Keep your pebble, or draw another."

    def lesson(self, state: PebblesState) -> str:
        return "A pebble that is put aside is gone for good."


class Pebbles(Game[PebblesOptions, Bag]):
    id = "pebbles"
    name = "Pebbles"
    credit = "The Drey contributors"
    rules_version = 1
    min_seats = 2
    max_seats = 3
    options_type = PebblesOptions
    state_type = PebblesState
    move_types = seen_move_types = (KeepPebble, GoAgain)
    fact_types = (PebbleDrawn,)
    words = PebblesWords

    def setup(self, first_seat: Seat) -> Bag:
        return Bag(self.seats, first_seat, self.options.pebbles)

    def pile_name(self, position: Bag) -> str:
        return "pebbles"

    def item_name(self, position: Bag, item: int) -> str:
        return str(item)

    def code_of(self, move: Move) -> int:
        return KEEP if isinstance(move, KeepPebble) else REDRAW

    def move_of(self, code: int) -> Move:
        return MOVES[code]

    def objection(self, position: Bag, move: Move) -> str:
        raise AssertionError("both moves are always legal")

    def narrate(self, position: Bag, notes: Sequence[Note]) -> Iterator[Fact]:
        return (PebbleDrawn(seat, weight) for _, seat, weight, _, _ in notes)

    def state(self, position: Bag, viewer: Viewer) -> PebblesState:
        if viewer is None or position.to_move == CHANCE:
            return PebblesState(None)
        return PebblesState(position.score(viewer))

    def secrets(self, position: Bag, names: Names) -> list[str]:
        return [f"The bag, in order: {list(position.pebbles)}"]
