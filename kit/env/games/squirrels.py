"""Sneaky Squirrels as numbers.

Each field of an observation is a count or, where it says "which", a 1 among zeros. Shapes are in
brackets.

- `phase`, `winter`, `rounds_left` (phases; 1; 1): which decision is open, the season, and the
  rounds left of fall.
- `steps_and_actions` (2): what is left of the turn.
- `cards`, `fox_edge` (rows x columns): where a card lies, and the cells that the fox threatens.
- `squirrels` (seats x rows x columns): where each stands.
- `woods`, `fox`, `fox_cards` (sides; sides; kinds of fox card): cards left in each wood, which side
  the fox is on, and the fox cards turned up.
- `hand` (kinds of food): the observer's cards.
- `nutrition`, `eaten` (seats; kinds of food): what each has eaten, and the cards eaten by all.
- `last_dug` (rows x columns): memory: the cell of the last dig.
- `buried_by` (seats x rows x columns): memory: who buried the card that lies there.
- `known_food` (kinds x rows x columns): memory: the observer's caches that nobody has dug up.
- `last_buried` (kinds x rows x columns): memory: what the observer last buried there, even if a
  rival has dug since.
- `discarded`, `forages` (kinds; seats): memory: the observer's discards, and how many cards each
  has foraged.
"""

from itertools import combinations_with_replacement, product
from typing import get_args

from msgspec import UNSET

from drey.ai.games.squirrels.observer import ParkObserver
from drey.domain.games.squirrels import facts, moves
from drey.domain.games.squirrels.game import Squirrels
from drey.domain.games.squirrels.options import FALL_ROUNDS, FOX_CARDS
from drey.domain.games.squirrels.pieces import ENOUGH
from drey.domain.games.squirrels.state import ParkSpace, Phase, SquirrelsState
from drey.domain.record.facts import MoveMade
from drey.domain.shapes import Fact, Move
from drey.domain.terms import Seat
from drey.kit.env.encoding import Encoding

_PHASES = {phase: index for index, phase in enumerate(get_args(Phase))}
_SIDES = {side: index for index, side in enumerate(moves.SIDE_NAMES)}
_FOX_CARDS = {card: index for index, card in enumerate(get_args(facts.FoxCard))}
_A_TURN = 2
_LARGEST_HAND = 4


class SquirrelsEncoding(Encoding[Squirrels, SquirrelsState]):
    observer = ParkObserver
    remembers = frozenset(
        {
            moves.SquirrelBury,
            moves.SquirrelBurySeen,
            moves.SquirrelDiscard,
            moves.SquirrelDiscardSeen,
        }
        | {facts.FoodDug, facts.FoodForaged, facts.FoodEaten}
    )

    def __init__(self, game: Squirrels) -> None:
        super().__init__(game)
        seats, field, kinds = self.seats, self.field, len(game.food)
        park = self.rows, self.columns = game.box.grid.rows, game.box.grid.columns
        self.area = self.rows * self.columns
        self.kinds = game.card_named
        commonest = max(kind.count for kind in game.food)
        richest = max(kind.nutrition for kind in game.food)
        self._park: list[ParkSpace] = []
        self._planes = b""
        self.phase = field("phase", len(_PHASES))
        self.winter = field("winter", 1)
        self.rounds_left = field("rounds_left", 1, high=FALL_ROUNDS)
        self.left = field("steps_and_actions", 2, high=_A_TURN)
        self.cards = field("cards", *park)
        self.fox_edge = field("fox_edge", *park)
        self.squirrels = field("squirrels", seats, *park)
        self.woods = field("woods", len(_SIDES), high=game.box.woods_size)
        self.fox = field("fox", len(_SIDES))
        self.fox_cards = field("fox_cards", len(_FOX_CARDS), high=FOX_CARDS)
        self.hand = field("hand", kinds, high=_LARGEST_HAND)
        self.nutrition = field("nutrition", seats, high=ENOUGH - 1 + richest)
        self.eaten = field("eaten", kinds, high=commonest)
        self.last_dug = field("last_dug", *park)
        self.buried_by = field("buried_by", seats, *park)
        self.known_food = field("known_food", kinds, *park)
        self.last_buried = field("last_buried", kinds, *park)
        self.discarded = field("discarded", kinds, high=commonest)
        self.forages = field("forages", seats, high=_A_TURN * FALL_ROUNDS)

    def actions(self, seat: Seat) -> list[Move]:
        cells = list(product(range(self.rows), range(self.columns)))
        verbs = moves.PlaceSquirrel, moves.SquirrelStep, moves.SquirrelDig
        return [
            *(verb(*cell) for verb in verbs for cell in cells),
            *map(moves.SquirrelForage, moves.SIDE_NAMES),
            *map(moves.SquirrelBury, self.kinds),
            *map(moves.SquirrelDiscard, combinations_with_replacement(self.kinds, 2)),
            moves.SquirrelEndTurn(),
        ]

    def remember(self, cells: bytearray, seat: Seat, fact: Fact) -> None:
        if isinstance(fact, MoveMade):
            move = fact.move
            if isinstance(move, moves.SquirrelBurySeen):
                self._buried(cells, (fact.seat - seat) % self.seats, move)
            elif isinstance(move, moves.SquirrelDiscardSeen):
                for name in move.cards or ():
                    cells[self.discarded + self.kinds[name]] += 1
        elif isinstance(fact, facts.FoodForaged):
            cells[self.forages + (fact.seat - seat) % self.seats] += 1
        elif isinstance(fact, facts.FoodDug | facts.FoodEaten):
            cell = self._cell(fact.cell)
            cells[self.last_dug : self.last_dug + self.area] = bytes(self.area)
            cells[self.last_dug + cell] = 1
            self._clear(cells, self.buried_by + cell, self.seats)
            self._clear(cells, self.known_food + cell, len(self.kinds))

    def _buried(self, cells: bytearray, place: int, move: moves.SquirrelBurySeen) -> None:
        cell = cells.index(1, self.last_dug) - self.last_dug
        cells[self.buried_by + place * self.area + cell] = 1
        if move.card is not UNSET:
            self._clear(cells, self.last_buried + cell, len(self.kinds))
            for field in (self.known_food, self.last_buried):
                cells[field + self.kinds[move.card] * self.area + cell] = 1

    def _clear(self, cells: bytearray, start: int, planes: int) -> None:
        cells[start : start + planes * self.area : self.area] = bytes(planes)

    def _cell(self, cell: facts.ParkCell) -> int:
        return cell.row * self.columns + cell.column

    def show(self, cells: bytearray, seat: Seat, state: SquirrelsState) -> None:
        area, kinds = self.area, self.kinds
        cells[self.phase + _PHASES[state.phase]] = 1
        cells[self.winter] = state.season == "winter"
        cells[self.rounds_left] = state.rounds - state.round
        cells[self.left : self.left + 2] = state.moves_left, state.actions_left
        if state.park is not self._park:  # It seldom changes, and is then the very same list.
            planes = [s.has_card for s in state.park] + [s.fox_edge for s in state.park]
            self._park, self._planes = state.park, bytes(planes)
        cells[self.cards : self.fox_edge + area] = self._planes
        cells[self.woods : self.woods + len(_SIDES)] = [woods.cards for woods in state.woods]
        if state.fox.side is not None:
            cells[self.fox + _SIDES[state.fox.side]] = 1
        for fox_card in state.fox.revealed:
            cells[self.fox_cards + _FOX_CARDS[fox_card]] += 1
        for card in state.squirrels[seat].hand.cards or ():
            cells[self.hand + kinds[card.name]] += 1
        for squirrel in state.squirrels:
            place = (squirrel.seat - seat) % self.seats
            cells[self.nutrition + place] = squirrel.nutrition
            if squirrel.cell is not None:
                cells[self.squirrels + place * area + self._cell(squirrel.cell)] = 1
            for card in squirrel.eaten:
                cells[self.eaten + kinds[card.name]] += 1


ENCODING = SquirrelsEncoding
