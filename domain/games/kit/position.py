# drey: compiled
"""The one compiled position behind every kit game, which plain Python could not subclass."""

from typing import Any

from librt.vecs import vec
from mypy_extensions import i64

from drey.domain.games.dice import Dice
from drey.domain.games.position import Position


class KitPosition(Position):
    """Hands each step to a `Play`."""

    def __init__(self, play: Any) -> None:
        super().__init__(play.rules.seats, play.rules.first_seat)
        self.play = play
        self._follow()

    def copy(self) -> "KitPosition":
        return KitPosition(self.play.copy())

    def legal_moves(self) -> vec[i64]:
        codes: list[int] = self.play.legal_codes()
        return vec[i64](codes)

    def random_move(self, dice: Dice) -> i64:
        codes: list[int] = self.play.legal_codes()
        return codes[dice.below(len(codes))]

    def apply(self, move: i64) -> None:
        self.play.apply(move, self.notes is not None)
        self._follow()

    def pile(self) -> vec[i64]:
        items: list[int] = self.play.draw.items
        return vec[i64](items)

    def settle(self, order: vec[i64]) -> None:
        self.play.settle([item for item in order])  # noqa: C416
        self._follow()

    def has_won(self, seat: i64) -> bool:
        return seat in self.play.winners

    def score(self, seat: i64) -> i64:
        score: int = self.play.rules.scores[seat]
        return score

    def _follow(self) -> None:
        self.to_move = self.play.to_move
        self.turn = self.play.turn
        # The play keeps its facts itself, so one note stands for them all.
        self.note(0, 0, 0, 0, 0)
