# drey: compiled
"""A Park in which each seat has a memory of its own."""

from librt.vecs import vec
from mypy_extensions import i64

from drey.ai.games.squirrels.v1.instincts import GROUNDS, UNTOUCHED, Instincts, ground_of
from drey.domain.games.bits import NOTHING, excluding, holds, including, lowest, without_lowest
from drey.domain.games.squirrels.codes import STEP, verb_of
from drey.domain.games.squirrels.grid import NOWHERE
from drey.domain.games.squirrels.rules import Park


class ImaginedPark(Park):
    """A seat knows the card of a cell if it buried it there and nobody has dug there since.

    Of any other cell it knows what everybody does: when somebody last buried a card in it.
    `caches` has the known cells of each seat, and `grounds` the cells of each kind of ground.
    The seats in the set `thieves` play by the `thievish` instincts, and `drifters` at random.
    """

    def __init__(
        self, seats: i64, first_seat: i64, instincts: Instincts, thievish: Instincts
    ) -> None:
        super().__init__(seats, first_seat, instincts.box)
        self.instincts = instincts
        self._thievish = thievish
        self.thieves: i64 = NOTHING
        self.drifters: i64 = NOTHING
        self.caches = vec[i64]([NOTHING] * seats)
        self.grounds = vec[i64]([NOTHING] * GROUNDS)
        self.grounds[UNTOUCHED] = self.grid.cells
        # Where the seat to move stood before, if its last move was a step.
        self.came_from: i64 = NOWHERE
        self.dug_this_turn: i64 = NOWHERE

    def copy(self) -> "ImaginedPark":
        twin = ImaginedPark(self.seats, self.first_seat, self.instincts, self._thievish)
        twin.take_after(self)
        for seat in range(self.seats):
            twin.caches[seat] = self.caches[seat]
        for ground in range(i64(GROUNDS)):
            twin.grounds[ground] = self.grounds[ground]
        twin.thieves = self.thieves
        twin.drifters = self.drifters
        twin.came_from = self.came_from
        twin.dug_this_turn = self.dug_this_turn
        return twin

    def temper(self) -> Instincts:
        """The instincts of the seat to move."""
        return self._thievish if holds(self.thieves, self.to_move) else self.instincts

    def rounds_left(self) -> i64:
        """How many rounds of this season follow the present one."""
        return self.rounds() - self.round

    def worth_at(self, cell: i64) -> i64:
        """To be asked only about a cache of the seat to move."""
        return self.instincts.worth[self.buried[cell]]

    def caches_worth(self, least: i64) -> i64:
        """The caches of the seat to move that hold at least this much."""
        found: i64 = NOTHING
        caches = self.caches[self.to_move]
        while caches != NOTHING:
            cell = lowest(caches)
            if self.worth_at(cell) >= least:
                found = including(found, cell)
            caches = without_lowest(caches)
        return found

    def bring_up_fox_card(self, card: i64) -> None:
        """Moves one that is still in the fox deck to its top."""
        cards = self.fox_cards[:]
        place = self.fox_moves
        while cards[place] != card:
            place += 1
        while place > self.fox_moves:
            cards[place] = cards[place - 1]
            place -= 1
        cards[place] = card
        self.fox_cards = cards

    def apply(self, move: i64) -> None:
        self.came_from = self.mover().cell if verb_of(move) == STEP else i64(NOWHERE)
        super().apply(move)

    def unearth(self, cell: i64) -> i64:
        for seat in range(self.seats):
            self.caches[seat] = excluding(self.caches[seat], cell)
        for ground in range(i64(GROUNDS)):
            self.grounds[ground] = excluding(self.grounds[ground], cell)
        return super().unearth(cell)

    def bury(self, card: i64) -> None:
        ground = ground_of(self.rounds_left())
        self.caches[self.to_move] = including(self.caches[self.to_move], self.hole)
        self.grounds[ground] = including(self.grounds[ground], self.hole)
        self.dug_this_turn = self.hole
        super().bury(card)

    def end_turn(self) -> None:
        self.dug_this_turn = NOWHERE
        super().end_turn()
