"""Trüffeln Schnüffeln as numbers.

Each field of an observation is a count or, where it says "which", a 1 among zeros. Shapes are in
brackets.

- `phase`, `last_round`, `open_slot` (phases; 1; slots): which decision is open, whether the game is
  ending, and which slot has no pile.
- `pigs` (seats x spaces): where each stands.
- `oak_counts`, `oaks` (oaks; oaks x 4): truffles under each oak, and how many have 1 to 4 dots if
  they lie face up.
- `basket_counts`, `baskets` (seats; seats x 4): the same for those that each pig has found.
- `known_acorns` (slots x most acorns): memory: which number each slot was seen to hold, followed
  through swaps.
"""

from typing import get_args

from drey.ai.games.truffles.observer import ForestObserver
from drey.domain.games.truffles import moves
from drey.domain.games.truffles.board import OAKS, SLOTS
from drey.domain.games.truffles.facts import AcornRevealed
from drey.domain.games.truffles.game import Truffles
from drey.domain.games.truffles.rules import MOST_DOTS, TILES, TILES_PER_OAK
from drey.domain.games.truffles.state import Phase, TrufflesState
from drey.domain.record.facts import MoveMade
from drey.domain.shapes import Fact, Move
from drey.domain.terms import Seat
from drey.kit.env.encoding import Encoding

_PHASES = {phase: index for index, phase in enumerate(get_args(Phase))}


class TrufflesEncoding(Encoding[Truffles, TrufflesState]):
    observer = ForestObserver
    remembers = frozenset({moves.SwapPiles, AcornRevealed})

    def __init__(self, game: Truffles) -> None:
        super().__init__(game)
        seats, field = self.seats, self.field
        self.spaces, self.most_acorns = game.options.board.spaces, max(game.options.acorns)
        self.phase = field("phase", len(_PHASES))
        self.last_round = field("last_round", 1)
        self.open_slot = field("open_slot", SLOTS)
        self.pigs = field("pigs", seats, self.spaces)
        self.oak_counts = field("oak_counts", OAKS, high=TILES_PER_OAK)
        self.oaks = field("oaks", OAKS, MOST_DOTS, high=TILES_PER_OAK)
        self.basket_counts = field("basket_counts", seats, high=TILES)
        self.baskets = field("baskets", seats, MOST_DOTS, high=TILES // MOST_DOTS)
        self.known_acorns = field("known_acorns", SLOTS, self.most_acorns)

    def actions(self, seat: Seat) -> list[Move]:
        return list(moves.MOVES.values())

    def remember(self, cells: bytearray, seat: Seat, fact: Fact) -> None:
        if isinstance(fact, AcornRevealed):
            cells[self._row(fact.pile).start + fact.acorns - 1] = 1
        elif isinstance(fact, MoveMade):
            first, second = self._row(fact.move.first), self._row(fact.move.second)
            cells[first], cells[second] = cells[second], cells[first]

    def _row(self, slot: int) -> slice:
        start = self.known_acorns + slot * self.most_acorns
        return slice(start, start + self.most_acorns)

    def show(self, cells: bytearray, seat: Seat, state: TrufflesState) -> None:
        cells[self.phase + _PHASES[state.phase]] = 1
        cells[self.last_round] = state.last_round
        cells[self.open_slot + state.open_slot] = 1
        for oak, tiles in enumerate(state.oaks):
            cells[self.oak_counts + oak] = tiles.count
            for dots in tiles.dots or ():
                cells[self.oaks + oak * MOST_DOTS + dots - 1] += 1
        for pig in state.pigs:
            place = (pig.seat - seat) % self.seats
            if pig.space is not None:
                cells[self.pigs + place * self.spaces + pig.space] = 1
            cells[self.basket_counts + place] = pig.truffles.count
            for dots in pig.truffles.dots or ():
                cells[self.baskets + place * MOST_DOTS + dots - 1] += 1


ENCODING = TrufflesEncoding
