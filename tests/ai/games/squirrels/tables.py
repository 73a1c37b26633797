"""Games on a chosen deal, watched by a bot in every seat."""

import hashlib
from collections import Counter

from librt.vecs import vec
from mypy_extensions import i64

from drey.ai.bot import Bot
from drey.domain.games.dice import Dice
from drey.domain.games.squirrels.cards import cards_in
from drey.domain.games.squirrels.grid import cell_at
from drey.domain.games.squirrels.pieces import ACROSS, CLOCKWISE, COUNTERCLOCKWISE
from drey.domain.record.facts import MoveMade
from drey.domain.table.filter import SeenEvent
from drey.domain.table.local import LocalTable
from tests.domain.games.squirrels.parks import END_TURN, INITIALS, Scene, picture, place

# The fox goes east, north, east and north, so the south-west of the Park is always open.
FOX_CARDS = [CLOCKWISE, COUNTERCLOCKWISE] * 3 + [ACROSS] * 2


def seed(number):
    return hashlib.sha256(str(number).encode()).digest()


class WatchedScene(Scene):
    """Two seats, placed as drawn. The Woods get the rest of the house deck."""

    def __init__(self, text, first_seat=0):
        local = LocalTable.started("squirrels", 2, seed=0, first_seat=first_seat)
        game = local.table.game
        super().__init__(game, game.setup(first_seat))
        self.bots = [Bot(seat) for seat in range(2)]
        for bot in self.bots:
            for event in local.seen_by(bot.seat):
                bot.observe(event)
        marks = [mark for row in picture(text) for mark in row]
        cards = [INITIALS.index(mark[0]) for mark in marks]
        woods = Counter(self.park.pile()) - Counter(cards)
        assert woods.total() == 16, "the deck lacks some of these cards"
        self.park.settle(vec[i64]([*cards, *woods.elements()]))
        self.park.settle(vec[i64](FOX_CARDS))
        for seat in (first_seat, 1 - first_seat):
            self.play(place(*divmod([str(seat) in mark for mark in marks].index(True), 4)))

    def play(self, *played):
        for move in played:
            made = MoveMade(self.park.to_move, 0, move, "human")
            for fact in [made, *super().play(move)]:
                for bot in self.bots:
                    bot.observe(SeenEvent(0, 0, fact.kind, fact.seen_by(bot.seat), ""))

    def pass_until(self, season, round):
        while (self.state().season, self.state().round) != (season, round):
            self.play(END_TURN)

    def samples(self, seat, count=150, recall=1.0):
        dice = Dice(seed(seat))
        worlds = self.bots[seat].knowledge.worlds(recall, dice)
        return [worlds.sample(dice) for _ in range(count)]


def card_at(park, row, column):
    return INITIALS[park.buried[cell_at(row, column)]]


def cards_of(park, seat):
    """The cards of a seat's hand and discards."""
    squirrel = park.squirrels[seat]
    return "".join(INITIALS[card] for card in cards_in(squirrel.hand + squirrel.discards))
