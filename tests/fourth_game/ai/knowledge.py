"""What a seat knows in Pebbles: the moves so far, and the pebbles that it has held."""

from msgspec import UNSET

from drey.ai.games.pebbles.play import Bags
from drey.ai.search.knowledge import Knowledge
from drey.domain.games.dice import Dice
from drey.domain.games.pebbles.game import PebbleDrawn, Pebbles
from drey.domain.record.facts import MoveMade
from drey.domain.shapes import Fact
from drey.domain.terms import Seat


class PebblesKnowledge(Knowledge[Pebbles]):
    def __init__(self, game: Pebbles, seat: Seat, first_seat: Seat) -> None:
        super().__init__(game, seat, first_seat)
        self._public = game.setup(first_seat)
        self._public.settle_listed(list(self._public.pile()))
        self._felt: list[int] = []

    def observe(self, fact: Fact) -> None:
        if isinstance(fact, MoveMade):
            self._public.apply(self.game.code_of(fact.move))
        elif isinstance(fact, PebbleDrawn) and fact.weight is not UNSET:
            self._felt.append(fact.weight)

    def worlds(self, recall: float, dice: Dice) -> Bags:
        return Bags(self._public, self.seat, self._felt)
