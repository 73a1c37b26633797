"""Sneaky Squirrels in words. A cell is called as on a map: "B3" is row 2 of column 1."""

from collections.abc import Iterator, Sequence
from string import ascii_uppercase

from msgspec import UNSET

from drey.domain.games.squirrels import facts, moves
from drey.domain.games.squirrels.facts import FoodCard, ParkCell
from drey.domain.games.squirrels.options import SquirrelsOptions
from drey.domain.games.squirrels.pieces import ENOUGH
from drey.domain.games.squirrels.state import ParkSpace, SquirrelsState, SquirrelState
from drey.domain.games.words import Words
from drey.domain.shapes import Fact, Move
from drey.domain.voice import a, capitalised, counted, listed

_OFFERS = {
    moves.SquirrelStep: "go to a cell",
    moves.SquirrelDig: "dig",
    moves.SquirrelForage: "forage",
    moves.SquirrelEndTurn: "end your turn",
}
_LESSONS = {
    "place": "You dig in the cells next to your squirrel, and forage from the Park's edge.",
    "act": "A turn has two steps and two actions. Dig to swap a buried card for one of yours, or "
    "forage for new ones. Only what is buried lasts until winter.",
    "bury": "Bury good food where you will find it again, or leave a Rock as a decoy. Others see "
    "where you dug, but not what you left.",
    "discard": "You keep two cards. The others leave the game, unseen.",
}
_WINTER_LESSON = (
    "A winter turn has two steps and one dig, and you eat what you find. Step first if you like: "
    "the turn cannot end while you could still dig."
)


class SquirrelsWords(Words[SquirrelsOptions, SquirrelsState]):
    def deed(self, move: Move) -> str:
        match move:
            case moves.PlaceSquirrel():
                return f"start at {called(move)}"
            case moves.SquirrelStep():
                return f"go to {called(move)}"
            case moves.SquirrelDig():
                return f"dig at {called(move)}"
            case moves.SquirrelBury(card) | moves.SquirrelBurySeen(card):
                return f"bury {'a card' if card is UNSET else a(card)}"
            case moves.SquirrelForage(woods):
                return f"forage in the {woods} Woods"
            case moves.SquirrelDiscard(cards) | moves.SquirrelDiscardSeen(cards):
                return f"discard {'two cards' if cards is UNSET else listed(map(a, cards))}"
            case moves.SquirrelEndTurn():
                return "end the turn"
        raise NotImplementedError(move)

    def made(self, move: Move) -> str:
        return "dig" if isinstance(move, moves.SquirrelDig) else self.deed(move)

    def sentence(self, fact: Fact) -> str:
        does = self.voice.does
        match fact:
            case facts.ParkRoundBegan(season, number, rounds):
                return f"{capitalised(season)}, round {number} of {rounds}."
            case facts.FoodDug(seat, cell, card):
                found = "a card" if card is UNSET else a(card.name)
                return does(seat, f"find {found} at {called(cell)}")
            case facts.FoodForaged(seat, _, cards):
                found = "two cards" if cards is UNSET else listed(a(card.name) for card in cards)
                return does(seat, f"find {found}")
            case facts.FoxMoved(_, _, end):
                return f"The fox slinks to the {end} Woods."
            case facts.SquirrelPushed(seat, _, end):
                return does(seat, f"scurry away from the fox, to {called(end)}")
            case facts.ParkFallEnded():
                return "Snow falls. Hands are lost, and the fox is gone."
            case facts.FoodEaten(seat, cell, card, nutrition):
                worth = f"making {nutrition}" if card.nutrition else "worth nothing"
                return does(seat, f"find {a(card.name)} at {called(cell)}, {worth}")
            case facts.SquirrelSurvived(seat, _):
                return does(seat, "have enough to survive the winter")
        raise NotImplementedError(fact)

    def board(self, state: SquirrelsState) -> list[str]:
        heading = capitalised(state.season)
        if state.round:
            heading += f", round {state.round} of {state.rounds}"
        if state.phase in ("act", "bury", "discard"):
            action = "action" if state.season == "fall" else "dig"
            left = counted(state.moves_left, "step"), counted(state.actions_left, action)
            heading += f": {listed(left)} left"
        marks = [_mark(space, state) for space in state.park]
        lines = [heading, *drawn_grid(marks, state.columns)]
        lines.append("# card   . empty   x fox's edge   a, b... squirrels")
        if state.fox.side is not None:
            lines.append(f"Woods: {', '.join(f'{w.side} {w.cards}' for w in state.woods)}")
            moves_left = counted(state.fox.cards_left, "move")
            lines.append(f"Fox: in the {state.fox.side}, with {moves_left} to come")
        for squirrel in state.squirrels:
            who = f"{_letter(squirrel)}  {self.voice.label(squirrel.seat)}"
            lines.append(f"{who}: {_belongings(squirrel, state)}")
        return lines

    def goal(self, state: SquirrelsState | None) -> str:
        if state is not None and state.season == "winter":
            return f"It is winter. Dig once a turn, and eat {ENOUGH} nutrition to survive."
        variant = " Shorter Fall: it has a round less." if self.options.shorter_fall else ""
        return f"Bury food in the fall, to eat {ENOUGH} nutrition in winter.{variant}"

    def prompt(self, state: SquirrelsState, legal: Sequence[Move]) -> str:
        if state.phase == "place":
            return "Pick a cell for your squirrel to start on."
        if state.hole is not None:
            return f"Pick a card from your hand to bury at {called(state.hole)}."
        if state.phase == "discard":
            return "Pick two cards to discard."
        kinds = {type(move) for move in legal}
        if kinds == {moves.SquirrelEndTurn}:
            return "There is nothing left to do but end your turn."
        offers = listed((offer for kind, offer in _OFFERS.items() if kind in kinds), "or")
        forced = "" if moves.SquirrelEndTurn in kinds else " In winter you must dig if you can."
        return f"You can {offers}.{forced}"

    def lesson(self, state: SquirrelsState) -> str:
        return _WINTER_LESSON if state.season == "winter" else _LESSONS[state.phase]

    def within_reach(self, state: SquirrelsState) -> Iterator[Move]:
        if state.phase == "place":
            yield from (moves.PlaceSquirrel(space.row, space.column) for space in state.park)
        here = None if self.voice.you is None else state.squirrels[self.voice.you].cell
        if state.phase != "act" or here is None:
            return
        for space in state.park:
            steps = abs(space.row - here.row) + abs(space.column - here.column)
            if steps:
                yield moves.SquirrelStep(space.row, space.column)
            if steps <= 1:
                yield moves.SquirrelDig(space.row, space.column)
        if state.season == "fall":
            yield from map(moves.SquirrelForage, moves.SIDE_NAMES)
        yield moves.SquirrelEndTurn()


def spelled(cards: list[FoodCard]) -> str:
    return ", ".join(f"{card.name} ({card.nutrition})" for card in cards) or "nothing"


def drawn_grid(marks: list[str], columns: int) -> list[str]:
    width = max(3, *map(len, marks))
    rows = [
        [" ", *ascii_uppercase[:columns]],
        *(
            [str(n + 1), *marks[n * columns : (n + 1) * columns]]
            for n in range(len(marks) // columns)
        ),
    ]
    return [f"  {row[0]}  {' '.join(m.ljust(width) for m in row[1:])}".rstrip() for row in rows]


def called(
    cell: ParkCell | moves.PlaceSquirrel | moves.SquirrelStep | moves.SquirrelDig,
) -> str:
    return f"{ascii_uppercase[cell.column]}{cell.row + 1}"


def _letter(squirrel: SquirrelState) -> str:
    return ascii_uppercase[squirrel.seat].lower()


def _mark(space: ParkSpace, state: SquirrelsState) -> str:
    cell = ParkCell(space.row, space.column)
    ground = "x" if space.fox_edge else "#" if space.has_card and cell != state.hole else "."
    return ground + "".join(_letter(each) for each in state.squirrels if each.cell == cell)


def _belongings(squirrel: SquirrelState, state: SquirrelsState) -> str:
    if state.season == "winter":
        score = "survived" if squirrel.survived else f"{squirrel.nutrition} of {state.goal}"
        return f"{score}, ate {spelled(squirrel.eaten)}"
    hand = squirrel.hand
    return counted(hand.count, "card") if hand.cards is None else spelled(hand.cards)
