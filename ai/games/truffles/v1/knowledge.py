"""What a seat remembers of the forest."""

from typing import cast

from msgspec import UNSET

from drey.ai.games.truffles.v1.worlds import ForestWorlds, imagined
from drey.ai.search.knowledge import Knowledge
from drey.domain.games.bits import NOTHING, including
from drey.domain.games.dice import Dice
from drey.domain.games.truffles import facts, moves, rules
from drey.domain.games.truffles.board import SLOTS
from drey.domain.games.truffles.game import Truffles
from drey.domain.record.facts import MoveMade
from drey.domain.shapes import Fact, Move
from drey.domain.terms import Seat

_TURNS_LOST_IN_A_SWAP = 2
"""A swap ages the memory of both piles, which matters only to a level that forgets."""


class ForestKnowledge(Knowledge[Truffles]):
    """Follows the game by its own rules, in a forest whose guesses are put right as tiles show."""

    def __init__(self, game: Truffles, seat: Seat, first_seat: Seat) -> None:
        super().__init__(game, seat, first_seat)
        self._forest = game.setup(first_seat)
        # The turn in which the tile that is now in a slot was last in sight.
        self._last_seen: list[int | None] = [None] * SLOTS

    def observe(self, fact: Fact) -> None:
        forest = self._forest
        match fact:
            case facts.TrufflesDealt(oaks):
                forest.settle_listed([dots for oak in oaks for dots in oak])
            case facts.AcornRevealed(slot, acorns):
                self._revealed(slot, acorns)
            case facts.TruffleTaken(_, oak, True, dots):
                if dots is not UNSET:
                    forest.roots[oak * rules.TILES_PER_OAK + forest.left[oak] - 1] = dots
                forest.apply(rules.TAKE_FACE_DOWN)
            case MoveMade():
                self._moved(fact.move)

    def worlds(self, recall: float, dice: Dice) -> ForestWorlds:
        remembered = including(NOTHING, self._forest.open_slot)
        for slot, turn in enumerate(self._last_seen):
            if turn is not None and _lasts(self._forest.turn - turn, recall, dice):
                remembered = including(remembered, slot)
        return ForestWorlds(imagined(self._forest, remembered), self.seat)

    def shown(self) -> set[int]:
        """The slots whose tiles have been in sight, as against being known by elimination."""
        return {slot for slot, turn in enumerate(self._last_seen) if turn is not None}

    def _moved(self, move: Move) -> None:
        if isinstance(move, moves.LiftPile | moves.TakeHiddenTruffle):
            return  # Played when the next fact tells what came to light.
        if isinstance(move, moves.SwapPiles):
            seen = self._last_seen
            first, second = (_blurred(seen[slot]) for slot in (move.first, move.second))
            seen[move.first], seen[move.second] = second, first
        self._forest.apply(cast("int", self.game.code_of(move)))

    def _revealed(self, slot: int, acorns: int) -> None:
        forest = self._forest
        if forest.phase == rules.DEALING:
            forest.settle_listed(list(forest.pile()))  # Face down, so any deal will do as a guess.
        if forest.acorns[slot] != acorns:
            unseen = (other for other, turn in enumerate(self._last_seen) if turn is None)
            forest.swap_piles(slot, next(s for s in unseen if forest.acorns[s] == acorns))
        self._last_seen[forest.open_slot] = self._last_seen[slot] = forest.turn
        if forest.phase == rules.MIXING:
            forest.settle_listed(list(forest.pile()))
        else:
            forest.apply(rules.LIFT_PILE + slot)


def _blurred(last_seen: int | None) -> int | None:
    return None if last_seen is None else last_seen - _TURNS_LOST_IN_A_SWAP


def _lasts(turns: int, recall: float, dice: Dice) -> bool:
    return recall >= 1.0 or all(dice.fraction() < recall for _ in range(turns))
