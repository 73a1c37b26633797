"""Cards that are known to be in rivals' hands, and how that knowledge fades as they are played."""

from collections.abc import Iterator
from typing import NamedTuple

from drey.domain.games.bits import NOTHING, excluding, holds, including, only, size_of
from drey.domain.terms import Seat


class Trace(NamedTuple):
    """One copy of `card` is in the hand of one of the set of seats `holders`, since `turn`."""

    card: int
    holders: int
    turn: int


class Traces:
    """Each trace stands for a card of its own. A trace is widened or dropped rather than wrong."""

    def __init__(self) -> None:
        self._traces: list[Trace] = []

    def __iter__(self) -> Iterator[Trace]:
        """The narrowest first, since those are the hardest to fit into a deal."""
        return iter(sorted(self._traces, key=lambda trace: size_of(trace.holders)))

    def add(self, card: int, holders: int, turn: int) -> None:
        self._traces.append(Trace(card, holders, turn))

    def shown(self, seat: Seat, card: int) -> None:
        """The card has left this seat's hand, and may be any copy that could have been there."""
        suspects = [trace for trace in self if trace.card == card and holds(trace.holders, seat)]
        if not suspects:
            return
        gone = suspects[0]
        self._traces.remove(gone)
        # If it was really another suspect that left, that one's trace now stands for this card.
        self._traces = [
            trace._replace(holders=trace.holders | gone.holders) if trace in suspects else trace
            for trace in self._traces
        ]

    def swapped(self, seat: Seat, other: Seat) -> None:
        """Two rivals have traded unseen cards."""
        both = including(only(seat), other)
        self._traces = [
            trace._replace(holders=trace.holders | both)
            if trace.holders & both != NOTHING
            else trace
            for trace in self._traces
        ]

    def emptied(self, seat: Seat) -> None:
        """This seat holds no card."""
        self._traces = [
            trace._replace(holders=excluding(trace.holders, seat)) for trace in self._traces
        ]
