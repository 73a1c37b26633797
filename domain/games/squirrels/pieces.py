# drey: compiled
"""What is taken out of the box for one table, and each seat's squirrel."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from drey.domain.games.squirrels.cards import EMPTY_BAG
from drey.domain.games.squirrels.grid import NOWHERE, Grid

ENOUGH: Final = 6
"""The nutrition that sees a squirrel through the winter."""

# A fox card is how many sides clockwise it sends the fox.
CLOCKWISE: Final = 1
ACROSS: Final = 2
COUNTERCLOCKWISE: Final = 3


class Box:
    """All that stays the same for a whole game. `food` is the bag left once hands are dealt."""

    def __init__(
        self,
        grid: Grid,
        woods_size: i64,
        nutrition: list[int],
        starting_hand: i64,
        food: i64,
        fox_cards: list[int],
        fall_rounds: i64,
    ) -> None:
        self.grid = grid
        self.woods_size: i64 = woods_size
        self.nutrition = vec[i64](nutrition)
        self.kinds: i64 = len(nutrition)
        self.starting_hand: i64 = starting_hand
        self.food: i64 = food
        self.fox_cards = vec[i64](fox_cards)
        self.fall_rounds: i64 = fall_rounds


@mypyc_attr(acyclic=True)
class Squirrel:
    """One seat's piece, and its three bags of cards."""

    def __init__(self, hand: i64) -> None:
        self.cell: i64 = NOWHERE
        self.hand: i64 = hand
        self.discards: i64 = EMPTY_BAG
        self.eaten: i64 = EMPTY_BAG
        self.nutrition: i64 = 0

    def take_after(self, other: "Squirrel") -> None:
        self.cell = other.cell
        self.hand = other.hand
        self.discards = other.discards
        self.eaten = other.eaten
        self.nutrition = other.nutrition

    def has_survived(self) -> bool:
        return self.nutrition >= ENOUGH
