"""Sneaky Squirrels, as the table sees it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import ClassVar

from msgspec.structs import replace

from drey.domain.games.bits import holds
from drey.domain.games.game import Game
from drey.domain.games.position import Note
from drey.domain.games.squirrels import codes, facts, moves, objections, rules
from drey.domain.games.squirrels.cards import NO_CARD, cards_in
from drey.domain.games.squirrels.codes import coded
from drey.domain.games.squirrels.facts import FOX_CARD_NAMES, FoodCard, ParkCell, Season
from drey.domain.games.squirrels.grid import NOWHERE, cell_at, column_of, row_of
from drey.domain.games.squirrels.moves import SIDE_NAMES
from drey.domain.games.squirrels.options import (
    SquirrelsOptions,
    box_for,
    check_food,
    check_fox,
    food_of,
)
from drey.domain.games.squirrels.pieces import ENOUGH
from drey.domain.games.squirrels.rules import Park
from drey.domain.games.squirrels.state import (
    FoodHand,
    FoxState,
    ParkSpace,
    ParkWoods,
    Phase,
    SquirrelsState,
    SquirrelState,
)
from drey.domain.games.squirrels.words import SquirrelsWords, drawn_grid, spelled
from drey.domain.shapes import Fact, Move
from drey.domain.terms import Names, Seat, Viewer

_PHASES: dict[int, Phase] = {
    rules.DEALING_FOOD: "setup",
    rules.DEALING_FOX: "setup",
    rules.PLACING: "place",
    rules.ACTING: "act",
    rules.BURYING: "bury",
    rules.DISCARDING: "discard",
    rules.ENDED: "over",
}


class Squirrels(Game[SquirrelsOptions, Park]):
    id = "squirrels"
    name = "Sneaky Squirrels"
    credit = "Joe Kell"
    rules_version = 1
    min_seats = 2
    max_seats = 5
    options_type = SquirrelsOptions
    state_type = SquirrelsState
    move_types = moves.MOVE_TYPES
    seen_move_types = moves.SEEN_MOVE_TYPES
    fact_types = facts.FACT_TYPES
    words = SquirrelsWords
    bots = "drey.ai.games.squirrels"
    bot_version = 2
    level_ratings: ClassVar = {
        1: {"easy": 1179, "medium": 1500, "hard": 1776, "master": 1988},
        2: {"easy": 1289, "medium": 1500, "hard": 1753, "master": 2106},
    }
    encoding = "drey.kit.env.games.squirrels"

    def __init__(self, seats: int, options: SquirrelsOptions) -> None:
        super().__init__(seats, options)
        self.box = box_for(seats, options)
        self.food = food_of(seats, options)
        self.card_named = {kind.name: card for card, kind in enumerate(self.food)}
        self._faces = tuple(FoodCard(kind.name, kind.nutrition) for kind in self.food)
        grid = self.box.grid
        self._cells = [cell_at(r, c) for r in range(grid.rows) for c in range(grid.columns)]

    @classmethod
    def complete(cls, seats: int, options: SquirrelsOptions) -> SquirrelsOptions:
        food = food_of(seats, options)
        check_food(seats, food)
        check_fox(options.fox)
        return replace(options, food=food)

    def setup(self, first_seat: Seat) -> Park:
        return Park(self.seats, first_seat, self.box)

    def pile_name(self, position: Park) -> str:
        return "food" if position.phase == rules.DEALING_FOOD else "fox"

    def item_name(self, position: Park, item: int) -> str:
        is_food = position.phase == rules.DEALING_FOOD
        return self.food[item].name if is_food else FOX_CARD_NAMES[item]

    def code_of(self, move: Move) -> int | None:
        named = self.card_named
        match move:
            case moves.PlaceSquirrel(row, column):
                return self._at_cell(codes.PLACE, row, column)
            case moves.SquirrelStep(row, column):
                return self._at_cell(codes.STEP, row, column)
            case moves.SquirrelDig(row, column):
                return self._at_cell(codes.DIG, row, column)
            case moves.SquirrelForage(woods):
                return coded(codes.FORAGE, SIDE_NAMES.index(woods))
            case moves.SquirrelBury(card) if card in named:
                return coded(codes.BURY, named[card])
            case moves.SquirrelDiscard((first, second)) if first in named and second in named:
                return coded(codes.DISCARD, codes.pair_of(named[first], named[second]))
            case moves.SquirrelEndTurn():
                return codes.END_TURN
        return None

    def _at_cell(self, verb: int, row: int, column: int) -> int | None:
        exists = 0 <= row < self.box.grid.rows and 0 <= column < self.box.grid.columns
        return coded(verb, cell_at(row, column)) if exists else None

    def move_of(self, code: int) -> Move:
        target = codes.target_of(code)
        match codes.verb_of(code):
            case codes.PLACE:
                return moves.PlaceSquirrel(row_of(target), column_of(target))
            case codes.STEP:
                return moves.SquirrelStep(row_of(target), column_of(target))
            case codes.DIG:
                return moves.SquirrelDig(row_of(target), column_of(target))
            case codes.FORAGE:
                return moves.SquirrelForage(SIDE_NAMES[target])
            case codes.BURY:
                return moves.SquirrelBury(self.food[target].name)
            case codes.DISCARD:
                first, second = codes.cards_of(target)
                return moves.SquirrelDiscard((self.food[first].name, self.food[second].name))
        return moves.SquirrelEndTurn()

    def objection(self, position: Park, move: Move) -> str:
        return objections.objection(position, move)

    def narrate(self, position: Park, notes: Sequence[Note]) -> Iterator[Fact]:
        for note in notes:
            match note:
                case rules.ROUND_BEGAN, number, _, _, _:
                    yield facts.ParkRoundBegan(_season(position), number, position.rounds())
                case rules.DUG, seat, cell, card, _:
                    yield facts.FoodDug(seat, _cell(cell), self._faces[card])
                case rules.FORAGED, seat, side, first, second:
                    yield facts.FoodForaged(seat, SIDE_NAMES[side], self._shown([first, second]))
                case rules.FOX_MOVED, card, start, end, _:
                    yield facts.FoxMoved(FOX_CARD_NAMES[card], SIDE_NAMES[start], SIDE_NAMES[end])
                case rules.PUSHED, seat, start, end, _:
                    yield facts.SquirrelPushed(seat, _cell(start), _cell(end))
                case rules.FALL_ENDED, _, _, _, _:
                    yield facts.ParkFallEnded()
                case rules.ATE, seat, cell, card, nutrition:
                    yield facts.FoodEaten(seat, _cell(cell), self._faces[card], nutrition)
                case rules.SURVIVED, seat, nutrition, _, _:
                    yield facts.SquirrelSurvived(seat, nutrition)

    def state(self, position: Park, viewer: Viewer) -> SquirrelsState:
        filled, off_edge = position.filled, position.open_cells()
        revealed = list(position.fox_cards)[: position.fox_moves]
        return SquirrelsState(
            phase=_PHASES[position.phase],
            season=_season(position),
            round=position.round,
            rounds=position.rounds(),
            moves_left=position.moves_left,
            actions_left=position.actions_left,
            goal=ENOUGH,
            rows=position.grid.rows,
            columns=position.grid.columns,
            park=_park(position.grid.rows, position.grid.columns, filled, off_edge),
            hole=None if position.hole == NOWHERE else _cell(position.hole),
            woods=list(map(ParkWoods, SIDE_NAMES, position.woods_left)),
            fox=FoxState(
                None if position.winter else SIDE_NAMES[position.fox],
                len(self._fox_deck(position)),
                [FOX_CARD_NAMES[card] for card in revealed],
            ),
            squirrels=[self._squirrel(position, seat, viewer) for seat in range(self.seats)],
            food=list(self.food),
        )

    def _squirrel(self, position: Park, seat: Seat, viewer: Viewer) -> SquirrelState:
        squirrel = position.squirrels[seat]
        bags = squirrel.hand, squirrel.discards, squirrel.eaten
        survived = squirrel.has_survived()
        return _squirrel(self._faces, seat, seat == viewer, squirrel.cell, bags, survived)

    def has_finished(self, position: Park, seat: Seat) -> bool:
        return position.has_won(seat)

    def secrets(self, position: Park, names: Names) -> list[str]:
        buried = (position.buried[cell] for cell in self._cells)
        marks = ["." if card == NO_CARD else self.food[card].name for card in buried]
        lines = ["Buried:", *drawn_grid(marks, position.grid.columns)]
        if position.winter:
            return lines
        for side, name in enumerate(SIDE_NAMES):
            heights = reversed(range(position.woods_left[side]))
            pile = self._shown(position.woods[position.woods_place(side, h)] for h in heights)
            lines.append(f"{name.title()} Woods, top first: {spelled(pile)}")
        fox_deck = ", ".join(FOX_CARD_NAMES[card] for card in self._fox_deck(position))
        lines.append(f"Fox deck, top first: {fox_deck or 'nothing'}")
        for seat, squirrel in enumerate(position.squirrels):
            hand = spelled(self._shown(cards_in(squirrel.hand)))
            discards = spelled(self._shown(cards_in(squirrel.discards)))
            lines.append(f"{names[seat]} holds {hand}; has discarded {discards}")
        return lines

    def _fox_deck(self, position: Park) -> list[int]:
        """The fox moves between the rounds of fall, so its deck has one card fewer than those."""
        return list(position.fox_cards)[position.fox_moves : self.box.fall_rounds - 1]

    def _shown(self, cards: Iterable[int]) -> list[FoodCard]:
        return [self._faces[card] for card in cards]


def _season(position: Park) -> Season:
    return "winter" if position.winter else "fall"


# Most of the table is as it was a move ago.
@lru_cache(maxsize=256)
def _park(rows: int, columns: int, filled: int, off_edge: int) -> list[ParkSpace]:
    cells = (cell_at(row, column) for row in range(rows) for column in range(columns))
    return [
        ParkSpace(row_of(c), column_of(c), holds(filled, c), not holds(off_edge, c)) for c in cells
    ]


@lru_cache(maxsize=1024)
def _squirrel(
    faces: tuple[FoodCard, ...],
    seat: Seat,
    is_own: bool,
    cell: int,
    bags: tuple[int, int, int],
    survived: bool,
) -> SquirrelState:
    hand, discards, eaten = ([faces[card] for card in cards_in(bag)] for bag in bags)
    return SquirrelState(
        seat=seat,
        cell=None if cell == NOWHERE else _cell(cell),
        hand=FoodHand(len(hand), hand if is_own else None),
        discarded=len(discards),
        eaten=eaten,
        nutrition=sum(card.nutrition for card in eaten),
        survived=survived,
    )


@cache
def _cell(cell: int) -> ParkCell:
    return ParkCell(row_of(cell), column_of(cell))


GAME = Squirrels
