"""Parks drawn as text.

A cell is the initial of its card (Rock, Acorn, Hazelnut, Walnut) or a dot for none, and then the
seats whose squirrels stand on it. Hands and Woods are runs of initials, Woods top first.
"""

import pytest
from librt.vecs import vec
from mypy_extensions import i64

from drey.domain.games.bits import including
from drey.domain.games.position import OVER
from drey.domain.games.squirrels import moves, rules
from drey.domain.games.squirrels.cards import NO_CARD, bag_of, cards_in
from drey.domain.games.squirrels.facts import FOX_CARD_NAMES
from drey.domain.games.squirrels.game import Squirrels
from drey.domain.games.squirrels.grid import NOWHERE, cell_at
from drey.domain.games.squirrels.options import SquirrelsOptions
from drey.domain.refusals import Cause, Refusal

INITIALS = "RAHW"
NAMES = ["Ash", "Birch", "Cedar", "Elm", "Fir"]
END_TURN = moves.SquirrelEndTurn()

place, step, dig = moves.PlaceSquirrel, moves.SquirrelStep, moves.SquirrelDig
forage, bury = moves.SquirrelForage, moves.SquirrelBury


def discard(first, second):
    return moves.SquirrelDiscard((first, second))


def picture(text):
    return [line.split() for line in text.strip().splitlines()]


def bag(initials):
    return sum(bag_of(INITIALS.index(initial)) for initial in initials)


def spelled(cards):
    return "".join(INITIALS[card] for card in cards_in(cards))


class Scene:
    """A position, played by the referee's checked path."""

    def __init__(self, game, park):
        self.game, self.park = game, park

    def play(self, *played):
        """Returns the facts that follow."""
        facts = []
        for move in played:
            self.game.check_move(self.park, move)
            self.park.notes = []
            self.park.apply(self.game.code_of(move))
            facts += self.game.narrate(self.park, self.park.notes)
        return facts

    def refusal(self, move):
        with pytest.raises(Refusal) as refused:
            self.game.check_move(self.park, move)
        assert refused.value.cause == Cause.ILLEGAL_MOVE
        return refused.value.detail

    def legal(self, kind=object):
        return [move for move in self.game.legal_moves(self.park) if isinstance(move, kind)]

    def end_round(self):
        last = (self.park.first_seat - 1) % self.park.seats
        return self.play(*[END_TURN] * ((last - self.park.to_move) % self.park.seats + 1))

    def state(self, viewer=None):
        return self.game.state(self.park, viewer)

    def hand(self, seat):
        return spelled(self.park.squirrels[seat].hand)

    def winners(self):
        assert self.park.to_move == OVER
        return [seat for seat in range(self.park.seats) if self.park.has_won(seat)]

    def drawn(self):
        def mark(cell):
            card = self.park.buried[cell]
            seats = (str(seat) for seat, s in enumerate(self.park.squirrels) if s.cell == cell)
            return ("." if card == NO_CARD else INITIALS[card]) + "".join(seats)

        rows, columns = range(self.park.grid.rows), range(self.park.grid.columns)
        return [[mark(cell_at(row, column)) for column in columns] for row in rows]


def dealt(seats=2, first_seat=0, **options):
    """Before the squirrels are placed, with nothing shuffled."""
    game = Squirrels(seats, Squirrels.complete(seats, SquirrelsOptions(**options)))
    park = game.setup(first_seat)
    park.settle(park.pile())
    park.settle(park.pile())
    return Scene(game, park)


def fall(text, *, fox="north", fox_cards=(), hand="RA", woods=None, round=1, **setup):
    """The start of a round. `hand` is the first seat's."""
    scene = _laid_out(text, round, setup)
    park = scene.park
    park.fox = moves.SIDE_NAMES.index(fox)
    park.mover().hand = bag(hand)
    codes = {name: card for card, name in FOX_CARD_NAMES.items()}
    park.fox_cards = vec[i64]([codes[name] for name in fox_cards] + list(park.fox_cards))
    for name, initials in (woods or {}).items():
        side = moves.SIDE_NAMES.index(name)
        park.woods_left[side] = len(initials)
        for height, initial in enumerate(reversed(initials)):
            park.woods[park.woods_place(side, height)] = INITIALS.index(initial)
    return scene


def winter(text, *, nutrition=(), round=1, **setup):
    scene = _laid_out(text, round, setup)
    park = scene.park
    park.end_fall()
    park.round = round
    park.actions_left = rules.WINTER_DIGS
    for squirrel, eaten in zip(park.squirrels, nutrition, strict=False):
        squirrel.nutrition = eaten
    return scene


def _laid_out(text, round, setup):
    rows = picture(text)
    seats = {(3, 4): 2, (4, 4): 3, (4, 5): 4, (5, 5): 5}[len(rows), len(rows[0])]
    scene = dealt(seats, **setup)
    park = scene.park
    park.filled = 0
    for row, marks in enumerate(rows):
        for column, (card, *standing) in enumerate(marks):
            cell = cell_at(row, column)
            park.buried[cell] = NO_CARD if card == "." else INITIALS.index(card)
            park.filled = park.filled if card == "." else including(park.filled, cell)
            for seat in standing:
                park.squirrels[int(seat)].cell = cell
    assert all(squirrel.cell != NOWHERE for squirrel in park.squirrels)
    park.round = round - 1
    park.begin_round()
    return scene
