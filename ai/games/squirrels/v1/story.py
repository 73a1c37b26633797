# drey: compiled
"""One guess at what the rivals found, buried and discarded."""

from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64, mypyc_attr

from drey.ai.games.squirrels.v1.diary import (
    OWN_BURIAL,
    RIVAL_BURIAL,
    RIVAL_DIG,
    RIVAL_FORAGE,
    Handling,
)
from drey.ai.games.squirrels.v1.imagined import ImaginedPark
from drey.ai.games.squirrels.v1.instincts import TREAT, Instincts
from drey.domain.games.bits import holds
from drey.domain.games.dice import Dice
from drey.domain.games.squirrels.cards import EMPTY_BAG, NO_CARD, bag_of, copies_in
from drey.domain.games.squirrels.grid import CELLS

_NONE: Final = -1
_HAND_PLACES: Final = 4

# How freely a card's face may be changed to make the story fit.
_UNSEEN: Final = 0
_TRACED: Final = 1  # The seat knows where it once was.
_PINNED: Final = 2  # The seat knows where it is.

_WHIM: Final = 0.1
"""How often a rival buries or discards at random. A drifter always does."""
_EAGER_RIVALS: Final = 0.25
"""The share of rivals who bury their best card at once, as most people do at first."""
_MENDED: Final = 0.3
_STRAINED: Final = 0.001


@mypyc_attr(acyclic=True)
class Story:
    """Plays a diary through with the unseen cards in a random order, and rivals of common sense.

    Cards are numbered here, so that where a guess meets a card that the seat saw later, two faces
    can be swapped and the story goes on. `weight` is how believable it still is.
    """

    def __init__(self, seats: i64, instincts: Instincts, unseen: vec[i64], dice: Dice) -> None:
        self.weight = 1.0
        self._instincts = instincts
        self._dice = dice
        self._faces = unseen[:]
        dice.shuffle(self._faces)
        self._bonds = vec[i64]([_UNSEEN] * len(unseen))
        self._unseen: i64 = len(unseen)
        self._drawn: i64 = 0
        self._in_cell = vec[i64]([_NONE] * CELLS)
        self._hands = vec[i64]([_NONE] * (seats * _HAND_PLACES))
        self._held = vec[i64]([0] * seats)
        self._discards = vec[i64]()
        self._discarders = vec[i64]()
        self._eagerness = vec[float]([0.0] * seats)
        self._whims = vec[float]([0.0] * seats)

    def seat_rival(self, seat: i64, hand: vec[i64], drifts: bool) -> None:
        for card in hand:
            self._take(seat, self._new_card(card, _TRACED))
        self._eagerness[seat] = 1.0 if self._dice.fraction() < _EAGER_RIVALS else 0.0
        self._whims[seat] = 1.0 if drifts else _WHIM

    def follow(self, handling: Handling) -> None:
        if handling.deed == OWN_BURIAL:
            self._in_cell[handling.cell] = self._new_card(handling.card, _PINNED)
        elif handling.deed == RIVAL_DIG:
            number = self._in_cell[handling.cell]
            if number == _NONE:
                number = self._draw()
            elif self._bonds[number] == _PINNED:
                self._bonds[number] = _TRACED
            self._take(handling.seat, number)
        elif handling.deed == RIVAL_BURIAL:
            self._bury(handling)
        elif handling.deed == RIVAL_FORAGE:
            self._take(handling.seat, self._draw())
            self._take(handling.seat, self._draw())
        else:
            self._discard(handling.seat)
            self._discard(handling.seat)

    def fill(self, park: ImaginedPark, viewer: i64) -> vec[i64]:
        """Puts the rivals' cards in their places, and returns those that nobody has touched."""
        for cell in range(i64(CELLS)):
            if holds(park.filled, cell) and self._in_cell[cell] != _NONE:
                park.buried[cell] = self._faces[self._in_cell[cell]]
        for seat in range(park.seats):
            if seat != viewer:
                hand, rival = self._hand(seat), park.squirrels[seat]
                rival.hand = i64(EMPTY_BAG) if park.winter else hand
                rival.discards = hand - rival.hand
        for index in range(i64(len(self._discards))):
            rival = park.squirrels[self._discarders[index]]
            rival.discards += bag_of(self._faces[self._discards[index]])
        return self._faces[self._drawn : self._unseen]

    def _new_card(self, face: i64, bond: i64) -> i64:
        self._faces = append(self._faces, face)
        self._bonds = append(self._bonds, bond)
        return len(self._faces) - 1

    def _draw(self) -> i64:
        self._drawn += 1
        return self._drawn - 1

    def _number(self, seat: i64, place: i64) -> i64:
        return self._hands[seat * _HAND_PLACES + place]

    def _face(self, seat: i64, place: i64) -> i64:
        return self._faces[self._number(seat, place)]

    def _hand(self, seat: i64) -> i64:
        hand: i64 = EMPTY_BAG
        for place in range(self._held[seat]):
            hand += bag_of(self._face(seat, place))
        return hand

    def _take(self, seat: i64, number: i64) -> None:
        self._hands[seat * _HAND_PLACES + self._held[seat]] = number
        self._held[seat] += 1

    def _give_up(self, seat: i64, face: i64) -> i64:
        place: i64 = 0
        while self._face(seat, place) != face:
            place += 1
        number = self._number(seat, place)
        self._held[seat] -= 1
        self._hands[seat * _HAND_PLACES + place] = self._number(seat, self._held[seat])
        return number

    def _discard(self, seat: i64) -> None:
        if self._dice.fraction() < self._whims[seat]:
            face = self._face(seat, self._dice.below(self._held[seat]))
        else:
            face = self._instincts.worst_in(self._hand(seat))
        self._discards = append(self._discards, self._give_up(seat, face))
        self._discarders = append(self._discarders, seat)

    def _bury(self, handling: Handling) -> None:
        face = handling.card
        if face == NO_CARD:
            face = self._guess(handling)
        else:
            if copies_in(self._hand(handling.seat), face) == 0:
                self._mend(handling.seat, face)
            self.weight *= self._likelihood(handling, self._hand(handling.seat), face)
        number = self._give_up(handling.seat, face)
        self._in_cell[handling.cell] = number
        if handling.card != NO_CARD:
            self._bonds[number] = _PINNED

    def _likelihood(self, handling: Handling, hand: i64, face: i64) -> float:
        """The chance that the rival buries such a card from the hand that it has in this story."""
        instincts = self._instincts
        planting = max(instincts.planting[handling.ground], self._eagerness[handling.seat])
        sensible = instincts.chance_to_bury(hand, face, planting)
        share = float(copies_in(hand, face)) / float(self._held[handling.seat])
        whim = self._whims[handling.seat]
        return (1.0 - whim) * sensible + whim * share

    def _guess(self, handling: Handling) -> i64:
        hand = self._hand(handling.seat)
        is_telling = self._whims[handling.seat] < 1.0
        chosen: i64 = NO_CARD
        total = 0.0
        for face in range(self._instincts.box.kinds):
            if copies_in(hand, face) > 0:
                lean = handling.lean if is_telling and self._instincts.worth[face] >= TREAT else 1.0
                odds = lean * self._likelihood(handling, hand, face)
                total += odds
                if chosen == NO_CARD or self._dice.fraction() * total < odds:
                    chosen = face
        self.weight *= total
        return chosen

    def _mend(self, seat: i64, face: i64) -> None:
        """Gets such a card into the hand, by the swap that contradicts the least."""
        held = self._number(seat, 0)
        for place in range(i64(1), self._held[seat]):
            if self._bonds[self._number(seat, place)] <= self._bonds[held]:
                held = self._number(seat, place)
        # The real card was not pinned either, so one is always found.
        other: i64 = _NONE
        count: i64 = len(self._faces)
        loosest: i64 = _PINNED
        number = self._dice.below(count)
        for _step in range(count):
            if self._faces[number] == face and self._bonds[number] < loosest:
                other = number
                loosest = self._bonds[number]
                if loosest == _UNSEEN:
                    break
            number += 1
            if number == count:
                number = 0
        is_free = self._bonds[held] == _UNSEEN and self._bonds[other] == _UNSEEN
        self.weight *= _MENDED if is_free else _STRAINED
        self._faces[other] = self._faces[held]
        self._faces[held] = face
