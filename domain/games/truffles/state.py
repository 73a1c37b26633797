"""What can be seen of a game of Trüffeln Schnüffeln."""

from typing import Literal

from drey.domain.games.truffles.facts import spelled
from drey.domain.games.truffles.moves import Dots, Slot
from drey.domain.games.truffles.options import Acorns, Space, TrufflesBoard
from drey.domain.shapes import Record, State
from drey.domain.terms import Names, Seat

Phase = Literal["setup", "place", "lift", "choose", "swap", "over"]


class TruffleTiles(Record, frozen=True):
    """Some truffles. `dots` is null while they lie face down for the viewer."""

    count: int
    dots: list[Dots] | None

    def __str__(self) -> str:
        return f"{self.count} face down" if self.dots is None else spelled(self.dots)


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

    def drawn(self, names: Names) -> str:
        ground = ["."] * self.board.spaces
        pigs = [" "] * self.board.spaces
        for space in self.board.clovers:
            ground[space] = "+"
        for space in self.board.leaves:
            ground[space] = "O"
        for pig in self.pigs:
            if pig.space is not None:
                pigs[pig.space] = str(pig.seat)
        slots = (f"[{self.open_acorns or '?'}]" if s == self.open_slot else "[#]" for s in range(6))
        lines = [
            f"Turn {self.turn}{', last round' if self.last_round else ''}: {self.phase}",
            f"Pigs   {' '.join(pigs)}".rstrip(),
            f"Path   {' '.join(ground)}",
            f"Slots  {' '.join(slots)}",
            f"Oaks   {' | '.join(map(str, self.oaks))}",
            *(f"Pig {pig.seat}, {names[pig.seat]}: {pig.truffles}" for pig in self.pigs),
        ]
        return "\n".join(lines)
