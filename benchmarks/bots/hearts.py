# drey: compiled
"""Hearts without passing, by OpenSpiel's default rules, so that both searches do the same work.

A card is 4 * rank + suit, as in OpenSpiel, and a hand is a set of cards.
"""

from typing import Final, cast

from librt.vecs import vec
from mypy_extensions import i64

from drey.ai.search.tactics import Tactics
from drey.ai.search.worlds import Worlds
from drey.domain.games.bits import (
    NOTHING,
    all_below,
    excluding,
    holds,
    including,
    lowest,
    nth,
    only,
    size_of,
    without_lowest,
)
from drey.domain.games.dice import Dice
from drey.domain.games.position import OVER, Position

SEATS: Final = 4
SUITS: Final = 4
CARDS: Final = 52
ALL_POINTS: Final = 26
TWO_OF_CLUBS: Final = 0
QUEEN_OF_SPADES: Final = 43
CLUBS: Final = 0x1111111111111
HEARTS: Final = CLUBS << 2
PENALTIES: Final = HEARTS | 1 << QUEEN_OF_SPADES


def suit_of(card: i64) -> i64:
    """The set of all cards of this card's suit."""
    clubs: i64 = CLUBS
    return clubs << (card & (SUITS - 1))


class Hearts(Position):
    def __init__(self, hands: vec[i64], leader: i64) -> None:
        super().__init__(SEATS, leader)
        self.to_move = leader
        self.hands = hands
        self.points = vec[i64]([0] * SEATS)
        self.played: i64 = NOTHING
        self.trick: i64 = NOTHING
        self.suit: i64 = NOTHING
        self.highest: i64 = 0
        self.taker: i64 = leader

    def copy(self) -> "Hearts":
        twin = Hearts(self.hands[:], self.first_seat)
        twin.to_move = self.to_move
        twin.turn = self.turn
        twin.points = self.points[:]
        twin.played = self.played
        twin.trick = self.trick
        twin.suit = self.suit
        twin.highest = self.highest
        twin.taker = self.taker
        return twin

    def playable(self) -> i64:
        hand = self.hands[self.to_move]
        if self.turn == 0:
            return only(TWO_OF_CLUBS)
        if self.trick == NOTHING:
            allowed = hand if self.played & PENALTIES != NOTHING else hand & ~HEARTS
        elif hand & self.suit != NOTHING:
            allowed = hand & self.suit
        else:
            allowed = hand & ~PENALTIES if self.turn < SEATS else hand
        return hand if allowed == NOTHING else allowed

    def legal_moves(self) -> vec[i64]:
        cards = self.playable()
        moves = vec[i64]([0] * size_of(cards))
        for index in range(i64(len(moves))):
            moves[index] = lowest(cards)
            cards = without_lowest(cards)
        return moves

    def random_move(self, dice: Dice) -> i64:
        cards = self.playable()
        return nth(cards, dice.below(size_of(cards)))

    def apply(self, move: i64) -> None:
        seat = self.to_move
        self.hands[seat] = excluding(self.hands[seat], move)
        if self.trick == NOTHING:
            self.suit = suit_of(move)
            self.highest = -1
        if holds(self.suit, move) and move > self.highest:
            self.highest = move
            self.taker = seat
        self.trick = including(self.trick, move)
        self.played = including(self.played, move)
        self.turn += 1
        self.to_move = self.seat_after(seat)
        if self.turn & (SEATS - 1) == 0:
            queen: i64 = 13 if holds(self.trick, QUEEN_OF_SPADES) else 0
            self.points[self.taker] += size_of(self.trick & HEARTS) + queen
            self.trick = NOTHING
            self.to_move = i64(OVER) if self.turn == CARDS else self.taker

    def score(self, seat: i64) -> i64:
        """Penalty points. Whoever takes them all gives them to everyone else."""
        for points in self.points:
            if points == ALL_POINTS:
                return ALL_POINTS - self.points[seat]
        return self.points[seat]


class HeartsTactics(Tactics):
    def reward(self, position: Position, seat: i64) -> float:
        return 1.0 - float(cast(Hearts, position).score(seat)) / ALL_POINTS


class HeartsWorlds(Worlds):
    """Deals the unseen cards again, never giving a seat a suit that it has shown it lacks."""

    def __init__(self, truth: Hearts, voids: vec[i64]) -> None:
        self._model = truth.copy()
        self._voids = voids
        self._sizes = vec[i64]([0] * SEATS)
        for seat in range(i64(SEATS)):
            if seat != truth.to_move:
                self._sizes[seat] = size_of(truth.hands[seat])
                self._model.hands[seat] = NOTHING
        unseen = all_below(CARDS) & ~truth.played & ~truth.hands[truth.to_move]
        cards = [card for card in range(CARDS) if holds(unseen, card)]
        # Cards that few seats can hold go first, so that a deal seldom has to start again.
        self._unseen = vec[i64](sorted(cards, key=self._takers))

    def _takers(self, card: int) -> int:
        return sum(self._sizes[s] > 0 and not holds(self._voids[s], card) for s in range(SEATS))

    def sample(self, dice: Dice) -> Hearts:
        while True:
            world = self._model.copy()
            if self._deal(world.hands, dice):
                return world

    def _deal(self, hands: vec[i64], dice: Dice) -> bool:
        room = self._sizes[:]
        for card in self._unseen:
            places: i64 = 0
            taker: i64 = 0
            for seat in range(i64(SEATS)):
                places += self._room_for(card, seat, room[seat])
            if places == 0:
                return False
            place = dice.below(places)
            passed: i64 = 0
            for seat in range(i64(SEATS - 1)):
                passed += self._room_for(card, seat, room[seat])
                taker += 1 if place >= passed else 0
            hands[taker] = including(hands[taker], card)
            room[taker] -= 1
        return True

    def _room_for(self, card: i64, seat: i64, room: i64) -> i64:
        return i64(0) if holds(self._voids[seat], card) else room
