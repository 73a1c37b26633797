"""Positions of Hide Your Nuts written as text, and played through the referee's own checks."""

from collections import Counter

import pytest
from librt.vecs import vec
from mypy_extensions import i64

from drey.domain.games.nuts import cards, rules
from drey.domain.games.nuts.game import Nuts
from drey.domain.games.nuts.names import NUMBERS, named
from drey.domain.games.nuts.options import NutsOptions
from drey.domain.games.position import CHANCE
from drey.domain.record.secret import Secret
from drey.domain.refusals import Cause, Refusal
from drey.domain.table.local import LocalTable
from tests.domain.games.nuts.oracle import components

SHORT = {
    "baby": "baby_nut",
    "shriveled": "shriveled_nut",
    "hairy": "hairy_nut",
    "mustachio": "mustachio_nut",
    "tough": "tough_nut",
    "golden": "golden_nut",
    "guardian": "guardian_squirrel",
    "second": "second_defense",
    "shield": "hard_shell_shield",
    "trade": "trade_cards",
    "chipmunk": "sneaky_chipmunk",
    "raccoon": "rotten_raccoon",
    "dog": "rabid_dog",
}


def pile(text):
    return [SHORT.get(word, word) for word in text.split()]


def numbers(text):
    return vec[i64]([NUMBERS[card] for card in pile(text)])


class Stacked(Secret):
    """Puts chosen cards on top in the first shuffle."""

    def __init__(self, top):
        super().__init__(bytes(32))
        self.top = top

    def shuffled(self, draw, entropy, items):
        if draw > 0:
            return super().shuffled(draw, entropy, items)
        assert Counter(self.top) <= Counter(items), "the box does not hold these cards"
        rest = list((Counter(items) - Counter(self.top)).elements())
        return self.top + super().shuffled(draw, entropy, rest)


def dealt(*hands, draw="", goal=None):
    """A real table with these hands of six and this top of the draw pile. Seat 0 begins."""
    rounds = zip(*map(pile, hands), strict=True)
    secret = Stacked([card for cards in rounds for card in cards] + pile(draw))
    return LocalTable.started("nuts", len(hands), {"goal": goal}, seed=secret, first_seat=0)


def played(local, *moves):
    for move in moves:
        local.play(move)
    return local


class Scene:
    """A turn that has just begun. Each side is "HAND | ROW", as in "tough dog | hole:4+ bush:1".

    A spot is its card, its nuts, and a + for each defense. "..." fills a hand up to six with
    shields, which their holder cannot play on its own turn. The draw pile is the rest of the box
    unless it is given. A shuffle leaves its pile in the order in which it finds it.
    """

    def __init__(self, *sides, active=0, goal=None, draw=None, discards="", turn=1):
        self.game = Nuts(len(sides), NutsOptions(goal))
        self.yard = yard = self.game.setup(active)
        self.facts = []
        self.shuffles = []
        for seat, side in enumerate(sides):
            hand, _, row = side.partition("|")
            for card in numbers(hand.replace("...", "")):
                yard.take_up(seat, card)
            while "..." in hand and yard.held[seat] < 6:
                yard.take_up(seat, cards.SHIELD)
            for place, spot in enumerate(row.split()):
                card, nuts = spot.rstrip("+").split(":")
                yard.lay_spot(seat, NUMBERS[card])
                yard.add_nuts(seat, place, int(nuts) - 1)
                yard.add_defenses(seat, place, spot.count("+"))
        yard.discards = numbers(discards)
        rest = Counter(cards.whole_deck()) - components(yard)
        yard.deck = vec[i64](list(rest.elements())) if draw is None else numbers(draw)
        yard.phase, yard.to_move, yard.turn = rules.PLAYING, active, turn

    def play(self, *moves):
        for move in moves:
            self.game.check_move(self.yard, move)
            self.yard.notes = notes = []
            self.yard.apply(self.game.code_of(move))
            while self.yard.to_move == CHANCE:
                self.shuffles.append((self.game.pile_name(self.yard), len(self.yard.pile())))
                self.yard.settle(self.yard.pile())
            self.facts += self.game.narrate(self.yard, notes)
        return self

    def refusal(self, move):
        with pytest.raises(Refusal) as refused:
            self.game.check_move(self.yard, move)
        assert refused.value.cause == Cause.ILLEGAL_MOVE
        return refused.value.detail

    def state(self, viewer=None):
        return self.game.state(self.yard, viewer)

    def legal(self, kind=object):
        return [move for move in self.game.legal_moves(self.yard) if isinstance(move, kind)]

    def hand(self, seat):
        return named(self.yard.hands[seat])

    def row(self, seat):
        return " ".join(
            f"{spot.card}:{spot.nuts}{'+' * (spot.guardian + spot.second_defense)}"
            for spot in self.state().players[seat].spots
        )

    @property
    def discards(self):
        return self.state().discard_pile

    @property
    def winners(self):
        return [seat for seat in range(self.yard.seats) if self.yard.has_won(seat)]
