"""What a seat remembers of the Park."""

from typing import cast

from msgspec import UNSET

from drey.ai.games.squirrels.v1 import diary
from drey.ai.games.squirrels.v1.diary import Handling
from drey.ai.games.squirrels.v1.imagined import ImaginedPark
from drey.ai.games.squirrels.v1.instincts import TREAT, UNTOUCHED, Instincts, ground_of
from drey.ai.games.squirrels.v1.worlds import ParkWorlds
from drey.ai.search.knowledge import Knowledge
from drey.domain.games.bits import NOTHING, holds, including
from drey.domain.games.dice import Dice
from drey.domain.games.position import CHANCE
from drey.domain.games.squirrels import codes, facts, moves
from drey.domain.games.squirrels.cards import bag_of
from drey.domain.games.squirrels.game import Squirrels
from drey.domain.games.squirrels.grid import NOWHERE, cell_at
from drey.domain.record.facts import MoveMade
from drey.domain.shapes import Fact, Move
from drey.domain.terms import Seat

_GUARDED = 4.0
"""How much likelier a rival is to end a turn on top of its cache if that holds a treat."""
_PASSED_OVER = 0.3
"""The same, for leaving it unguarded in winter and digging up something that is no treat."""

_THIEF_ODDS = 0.5
_ROBBED = 2.5
"""How much likelier a thief is than another squirrel to dig in a rival's cache in fall."""
_REFRAINED = 0.6
"""The same, for doing something else."""

_AIMLESS = 0.35
"""What is left of the belief that a rival has a plan, each time that it wastes a step or action."""


class ParkKnowledge(Knowledge[Squirrels]):
    """Follows the game by its own rules, with stand-ins for the cards that it has not seen."""

    def __init__(self, game: Squirrels, seat: Seat, first_seat: Seat) -> None:
        super().__init__(game, seat, first_seat)
        self._park = ImaginedPark(
            game.seats, first_seat, Instincts(game.box, False), Instincts(game.box, True)
        )
        while self._park.to_move == CHANCE:
            self._park.settle_listed(list(self._park.pile()))
        self._unseen = game.box.food
        self._thief_odds = [0.0 if other == seat else _THIEF_ODDS for other in range(game.seats)]
        self._has_plan = [1.0] * game.seats
        self._diary: list[Handling] = []
        # By cell: the burial of the card that lies there, and the round of the seat's own burial.
        self._burials: dict[int, Handling] = {}
        self._buried_in: dict[int, int] = {}

    def observe(self, fact: Fact) -> None:
        match fact:
            case MoveMade():
                self._moved(fact.move)
            case facts.FoodDug(seat, cell, card):
                self._dug(seat, cell_at(cell.row, cell.column), None if card is UNSET else card)
            case facts.FoodEaten(seat, cell, card):
                self._ate(seat, cell_at(cell.row, cell.column), card)
            case facts.FoodForaged(seat, woods, cards):
                self._foraged(seat, moves.SIDE_NAMES.index(woods), [] if cards is UNSET else cards)
            case facts.FoxMoved(card):
                self._fox_moved(card)

    def worlds(self, recall: float, dice: Dice) -> ParkWorlds:
        forgotten = NOTHING
        for cell, buried_in in self._buried_in.items():
            if recall < 1.0 and not _lasts(self._rounds_played() - buried_in, recall, dice):
                forgotten = including(forgotten, cell)
        entries = [handling.copy() for handling in self._diary]
        suspicion = [odds / (1.0 + odds) for odds in self._thief_odds]
        drifting = [1.0 - chance for chance in self._has_plan]
        park = self._park.copy()
        return ParkWorlds(
            park, self.seat, entries, self._unseen, forgotten, suspicion, drifting, dice
        )

    def _rounds_played(self) -> int:
        park = self._park
        return park.round + (park.box.fall_rounds if park.winter else 0)

    def _moved(self, move: Move) -> None:
        if self._park.to_move != self.seat and self._is_aimless(move):
            self._has_plan[self._park.to_move] *= _AIMLESS
        match move:
            case moves.SquirrelBurySeen(card):
                self._buried(None if card is UNSET else self.game.card_named[card])
            case moves.SquirrelDiscardSeen(cards) if cards is not UNSET:
                self._play(moves.SquirrelDiscard(cards))
            case moves.SquirrelDiscardSeen():
                self._write(diary.RIVAL_DISCARD)
                self._park.apply(self._park.legal_moves()[0])
            case moves.SquirrelEndTurn():
                self._turn_ended()
            case moves.PlaceSquirrel() | moves.SquirrelStep():
                self._play(move)
            # Digging and foraging are played when the next fact tells what came to light.

    def _is_aimless(self, move: Move) -> bool:
        """Whether it steps straight back, or ends a turn with an action that could be taken."""
        park = self._park
        if isinstance(move, moves.SquirrelStep):
            return codes.target_of(cast("int", self.game.code_of(move))) == park.came_from
        return isinstance(move, moves.SquirrelEndTurn) and any(
            codes.verb_of(legal) in (codes.DIG, codes.FORAGE) for legal in park.legal_moves()
        )

    def _play(self, move: Move) -> None:
        self._park.apply(cast("int", self.game.code_of(move)))

    def _write(self, deed: int, cell: int = NOWHERE) -> Handling:
        handling = Handling(deed, self._park.to_move, cell, ground_of(self._park.rounds_left()))
        self._diary.append(handling)
        return handling

    def _dug(self, seat: Seat, cell: int, face: facts.FoodCard | None) -> None:
        if face is None:
            self._judge(seat, self._burials.get(cell))
            self._write(diary.RIVAL_DIG, cell)
        else:
            card = self._park.buried[cell] = self.game.card_named[face.name]
            if holds(self._park.grounds[UNTOUCHED], cell):
                self._unseen -= bag_of(card)
            else:
                self._burials[cell].card = card
        self._burials.pop(cell, None)
        self._buried_in.pop(cell, None)
        self._park.apply(codes.coded(codes.DIG, cell))

    def _judge(self, rival: Seat, disturbed: Handling | None) -> None:
        """Weighs a rival's action as a sign of whether it lives by robbing caches."""
        if disturbed is not None and disturbed.seat != rival:
            self._thief_odds[rival] *= _ROBBED
        elif any(burial.seat != rival for burial in self._burials.values()):
            self._thief_odds[rival] *= _REFRAINED

    def _ate(self, seat: Seat, cell: int, face: facts.FoodCard) -> None:
        park = self._park
        if seat != self.seat and face.nutrition < TREAT:
            for other, burial in self._burials.items():
                if burial.seat == seat and other != park.mover().cell:
                    burial.lean = min(burial.lean, _PASSED_OVER)
        self._dug(seat, cell, face)

    def _buried(self, card: int | None) -> None:
        park = self._park
        cell = park.hole
        if card is None:
            self._burials[cell] = self._write(diary.RIVAL_BURIAL, cell)
            park.apply(park.legal_moves()[0])
        else:
            self._burials[cell] = self._write(diary.OWN_BURIAL, cell)
            self._burials[cell].card = card
            self._buried_in[cell] = self._rounds_played()
            park.apply(codes.coded(codes.BURY, card))

    def _foraged(self, seat: Seat, side: int, faces: list[facts.FoodCard]) -> None:
        park = self._park
        if seat != self.seat:
            self._judge(seat, None)
            self._write(diary.RIVAL_FORAGE)
        for depth, face in enumerate(faces, start=1):
            card = self.game.card_named[face.name]
            park.woods[park.woods_place(side, park.woods_left[side] - depth)] = card
            self._unseen -= bag_of(card)
        park.apply(codes.coded(codes.FORAGE, side))

    def _turn_ended(self) -> None:
        park = self._park
        underfoot = self._burials.get(park.mover().cell)
        if underfoot is not None and underfoot.seat == park.to_move:
            underfoot.lean = _GUARDED
        waits_for_fox = not park.winter and park.rounds_left() > 0
        if not (waits_for_fox and park.is_last_seat(park.to_move)):
            park.apply(codes.END_TURN)

    def _fox_moved(self, name: facts.FoxCard) -> None:
        park = self._park
        card = next(card for card in park.fox_cards if facts.FOX_CARD_NAMES[card] == name)
        park.bring_up_fox_card(card)
        park.apply(codes.END_TURN)


def _lasts(rounds: int, recall: float, dice: Dice) -> bool:
    return all(dice.fraction() < recall for _ in range(rounds))
