"""A game replayed from one seat's events, with the faces that the seat did not see left open.

A game's code reads only what everyone sees, so it runs here just as it ran at the table. The note
of each card is a bit for every card of the box that it could be.
"""

from collections import deque
from collections.abc import Iterable
from functools import reduce
from operator import or_
from typing import cast

from msgspec import UNSET, UnsetType

from drey.domain.games.kit.dealer import Dealer
from drey.domain.games.kit.piles import EVERYONE, Box, Cards, Cup, Eyes, Hand, Piece, Pieces, Pile
from drey.domain.games.kit.shapes import Face, Sighting
from drey.domain.terms import Seat

UNKNOWN = -1
"""The face of a piece that the seat cannot name."""


def cards_showing(box: Box, faces: Iterable[int]) -> int:
    wanted = set(faces)
    return sum(1 << card for card, face in enumerate(box.cards) if face in wanted)


class Shadow(Dealer):
    def __init__(self, seat: Seat) -> None:
        self.seat = seat
        self.sightings: deque[Sighting] = deque()
        """Those of the step that is being replayed."""
        self.has_drawn = False
        """Until its first draw a setup is the same at every table, and has no events."""

    def shuffle(self, pile: Cards) -> None:
        self.has_drawn = True
        self._mix(pile)

    def roll(self, cup: Cup, count: int) -> list[Piece]:
        self.has_drawn = True
        faces = self._heard(cup) or [UNKNOWN] * count
        return [(face, cup._open_to, 0) for face in faces]

    def cover(self, hand: Hand) -> None:
        if hand._label.owner == self.seat or not self._is_told(hand):
            hand.hide()
        else:
            self._mix(hand)

    def move(self, source: Cards, target: Cards, pieces: list[Piece], eyes: Eyes) -> list[Piece]:
        return self.show(source, pieces, eyes)

    def show(self, pile: Pieces, pieces: list[Piece], eyes: Eyes) -> list[Piece]:
        faces = self._heard(pile)
        if faces is None:
            return pieces
        if isinstance(pile, Hand):
            return [self._take(pile, pieces, face) for face in faces]
        if isinstance(pile, Pile):
            return [_as(face, piece, pile) for face, piece in zip(faces, pieces, strict=True)]
        return [(face, piece[1], 0) for face, piece in zip(faces, pieces, strict=True)]

    def show_all_of(self, hand: Hand, faces: set[int]) -> list[Piece]:
        if not self._is_told(hand):
            return super().show_all_of(hand, faces)
        found = [self.pick(hand, face) for face in self._heard(hand) or ()]
        rule_out(hand, faces)
        return found

    def pick(self, hand: Hand, face: int) -> Piece:
        if any(piece[0] == face for piece in hand._pieces):
            return super().pick(hand, face)
        return self._take(hand, hand._pieces, face)

    def pick_unseen(self, hand: Hand, card: Face | UnsetType) -> Piece:
        return hand._pieces.pop() if card is UNSET else super().pick_unseen(hand, card)

    def pick_at_random(self, hand: Hand, count: int) -> list[Piece]:
        self.has_drawn = True
        if hand._label.owner == self.seat:
            faces = cast("list[Face]", self.sightings[0].faces)
            return [self.pick(hand, hand._number_of(face)) for face in faces]
        self._mix(hand)
        return [hand._pieces.pop() for _ in range(count)]

    def _is_told(self, pile: Pieces) -> bool:
        return self.has_drawn or pile._top.is_set_up

    def _heard(self, pile: Pieces) -> list[int] | None:
        """The faces in the next event, if the seat saw them."""
        if not self._is_told(pile) or (faces := self.sightings.popleft().faces) is UNSET:
            return None
        return [pile._top.box.numbers[face] for face in faces]

    def _take(self, hand: Hand, pieces: list[Piece], face: int) -> Piece:
        """Takes one with this face out of some cards of a hand, which are in no order."""
        known = [piece for piece in pieces if piece[0] == face]
        if known:
            taken = min(known, key=lambda piece: piece[1] != EVERYONE)
            pieces.remove(taken)
            return taken
        wanted = cards_showing(hand._top.box, [face])
        unknown = [place for place, piece in enumerate(pieces) if piece[0] == UNKNOWN]
        places = [place for place in unknown if pieces[place][2] & wanted] or unknown
        # It may have been any of these, so each that stays may be what the one that went could be.
        could_be = reduce(or_, (pieces[place][2] for place in places))
        gone = min((pieces[place] for place in places), key=lambda piece: piece[2].bit_count())
        for place in places:
            pieces[place] = UNKNOWN, pieces[place][1], pieces[place][2] | gone[2]
        pieces.remove(gone)
        return _as(face, (UNKNOWN, gone[1], could_be), hand)

    def _mix(self, pile: Cards) -> None:
        _pin_known_cards([each for each in pile._top.piles if isinstance(each, Cards)])
        could_be = reduce(or_, (piece[2] for piece in pile._pieces), 0)
        pile._pieces = [(UNKNOWN, pile._open_to, could_be)] * len(pile)


def rule_out(hand: Hand, faces: Iterable[int]) -> None:
    """None of the hand's unknown cards has one of these faces."""
    others = ~cards_showing(hand._top.box, faces)
    hand._pieces = [
        (face, seen, could_be & others if face == UNKNOWN else could_be)
        for face, seen, could_be in hand._pieces
    ]


def _as(face: int, piece: Piece, pile: Cards) -> Piece:
    return face, piece[1], piece[2] & cards_showing(pile._top.box, [face])


def _pin_known_cards(piles: list[Cards]) -> None:
    """Ties each known face to one card of the box, so that a shuffle does not forget where it is.

    Of cards with the same face any will do, as long as nothing tells them apart.
    """
    for pile in piles:
        for place in range(len(pile)):
            face, seen, could_be = pile._pieces[place]
            if face == UNKNOWN:
                continue
            notes = [piece[2] & could_be for each in piles for piece in each._pieces]
            if notes.count(could_be) > 1 and set(notes) <= {0, could_be}:
                card = could_be & -could_be
                for each in piles:
                    each._pieces = [(f, s, note & ~card) for f, s, note in each._pieces]
                pile._pieces[place] = face, seen, card
