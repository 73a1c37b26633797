# drey: compiled
"""What one seat has seen of the cards' comings and goings, in order."""

from typing import Final

from mypy_extensions import i64

from drey.domain.games.squirrels.cards import NO_CARD

# What a handling tells.
OWN_BURIAL: Final = 0
RIVAL_DIG: Final = 1
RIVAL_BURIAL: Final = 2
RIVAL_FORAGE: Final = 3
RIVAL_DISCARD: Final = 4


class Handling:
    """One handling of cards. Later events add to what is known of a rival's burial."""

    def __init__(self, deed: i64, seat: i64, cell: i64, ground: i64) -> None:
        self.deed: i64 = deed
        self.seat: i64 = seat
        self.cell: i64 = cell
        self.ground: i64 = ground
        self.card: i64 = NO_CARD
        # How much likelier the rival's later conduct is if it buried a treat here.
        self.lean = 1.0

    def copy(self) -> "Handling":
        twin = Handling(self.deed, self.seat, self.cell, self.ground)
        twin.card = self.card
        twin.lean = self.lean
        return twin
