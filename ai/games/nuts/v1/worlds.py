# drey: compiled
"""Dealing out the cards that one seat cannot see."""

from typing import Final

from librt.vecs import pop, vec
from mypy_extensions import i64

from drey.ai.search.worlds import Worlds
from drey.domain.games.bits import holds
from drey.domain.games.dice import Dice
from drey.domain.games.nuts import cards, codes, rules
from drey.domain.games.nuts.rules import Yard

_ATTEMPTS: Final = 200
_REDRAWS: Final = 12
_SURPRISE: Final = 0.08
"""How likely a card is to have been kept, beside any other, when most would have played it."""


class ImaginedYard(Yard):
    """A yard in which one seat draws from the bottom of the pile, which is as random as the top.

    So its rivals get the same cards however many it plays, and its moves meet the same luck.
    `overlooked` is the set of kinds of card that a forgetful seat does not think of playing.
    """

    def __init__(self, like: Yard, seat: i64, overlooked: i64) -> None:
        super().__init__(like.seats, like.first_seat, like.goal)
        self.take_after(like)
        self.overlooked = overlooked
        self.seat = seat

    def copy(self) -> "ImaginedYard":
        return ImaginedYard(self, self.seat, self.overlooked)

    def draw(self, seat: i64) -> i64:
        if seat != self.seat:
            return super().draw(seat)
        self.deck, card = pop(self.deck)
        self.take_up(seat, card)
        return card


class YardWorlds(Worlds):
    """`yard` is right in all that the seat sees, and holds no card of the draw pile or a rival.

    Of the cards that it does not see, each of `traced` is in the hand of one of the set of seats at
    the same index in `holders`, and `untraced` may be anywhere. `kept[seat]` of a rival's cards are
    probably not of the kinds in the set `doubted[seat]`.
    """

    def __init__(
        self,
        yard: ImaginedYard,
        untraced: list[int],
        traced: list[int],
        holders: list[int],
        kept: list[int],
        doubted: list[int],
    ) -> None:
        self._yard = yard
        self._untraced = vec[i64](untraced)
        self._unseen = vec[i64](untraced + traced)
        self._traced = vec[i64](traced)
        self._holders = vec[i64](holders)
        self._kept = vec[i64](kept)
        self._doubted = vec[i64](doubted)

    def sample(self, dice: Dice) -> Yard:
        attempts: i64 = 0
        while True:
            yard = self._yard.copy()
            gaps = yard.held[:]
            gaps[yard.seat] = 0
            attempts += 1
            # Traces that overlap can be hard to fit by chance, and a bot must never hang.
            if attempts > _ATTEMPTS:
                self._deal(yard, gaps, self._unseen[:], dice)
            elif self._place_traced(yard, gaps, dice):
                self._deal(yard, gaps, self._untraced[:], dice)
            else:
                continue
            if self._fits_the_move_under_way(yard, dice):
                return yard

    def _place_traced(self, yard: Yard, gaps: vec[i64], dice: Dice) -> bool:
        for index in range(len(self._traced)):
            holders = self._holders[index]
            places: i64 = 0
            for seat in range(yard.seats):
                if holds(holders, seat):
                    places += gaps[seat]
            if places == 0:
                return False
            place = dice.below(places)
            holder: i64 = -1
            while place >= 0:
                holder += 1
                if holds(holders, holder):
                    place -= gaps[holder]
            yard.hands[holder] = cards.with_card(yard.hands[holder], self._traced[index])
            gaps[holder] -= 1
        return True

    def _deal(self, yard: Yard, gaps: vec[i64], pool: vec[i64], dice: Dice) -> None:
        dice.shuffle(pool)
        yard.deck = pool
        yard.drawn = 0
        for seat in range(yard.seats):
            for gap in range(gaps[seat]):
                if gap < self._kept[seat]:
                    _pass_over(self._doubted[seat], pool, yard.drawn, dice)
                yard.hands[seat] = cards.with_card(yard.hands[seat], pool[yard.drawn])
                yard.drawn += 1

    def _fits_the_move_under_way(self, yard: Yard, dice: Dice) -> bool:
        if yard.active == self._yard.seat:
            return True
        if yard.phase == rules.ANSWERING and codes.card_used(yard.attack) == cards.TRADE:
            give = dice.pick(cards.cards_in(yard.hands[yard.active]))
            yard.attack = codes.trading(codes.target_of(yard.attack), give)
        # Whoever plays a nut card with no room on the table must be holding a hiding spot.
        return yard.phase != rules.PLACING or len(yard.legal_moves()) > 0


def _pass_over(doubted: i64, pool: vec[i64], top: i64, dice: Dice) -> None:
    """Most likely swaps a doubted card at `top` for another from further down."""
    for _redraw in range(_REDRAWS):
        card = pool[top]
        if not holds(doubted, card) or dice.fraction() < _SURPRISE:
            return
        other = top + dice.below(len(pool) - top)
        pool[top] = pool[other]
        pool[other] = card
