"""The state of a table's cut: each seat that asked pledges its entropy, and then reveals it."""

import hashlib
from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from drey.domain import limits
from drey.domain.terms import CutStep, Millis, Seat


def pledge_of(entropy: str) -> str:
    return hashlib.sha256(entropy.encode()).hexdigest()


class Cut(Struct, frozen=True):
    seats: tuple[Seat, ...]
    """Those that asked to cut."""
    step_began_at: Millis
    step: CutStep | None = "pledge"
    """None once it is over."""
    pledges: Mapping[Seat, str] = {}
    reveals: Mapping[Seat, str] = {}
    heads: tuple[str, ...] = ()
    """The table's heads during the reveal step. Each binds all else that feeds a shuffle."""

    @property
    def unpledged(self) -> list[Seat]:
        return [seat for seat in self.seats if seat not in self.pledges]

    @property
    def unrevealed(self) -> list[Seat]:
        return [seat for seat in sorted(self.pledges) if seat not in self.reveals]

    @property
    def awaited(self) -> list[Seat]:
        if self.step is None:
            return []
        return self.unpledged if self.step == "pledge" else self.unrevealed

    @property
    def deadline(self) -> Millis:
        return self.step_began_at + limits.CUT_STEP_MILLIS

    @property
    def entropy(self) -> tuple[str, ...]:
        """In seat order, since the server could choose the order in which it records reveals."""
        return tuple(self.reveals[seat] for seat in sorted(self.reveals))

    def next_step(self, at: Millis) -> "Cut":
        has_reveals = self.step == "pledge" and self.pledges
        return replace(self, step="reveal" if has_reveals else None, step_began_at=at)
