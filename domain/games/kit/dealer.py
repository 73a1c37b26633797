"""Who handles the pieces when a game's code asks: in an imagined game, and at a real table."""

from collections.abc import Iterable
from typing import Any, NamedTuple, cast

from msgspec import UnsetType

from drey.domain.games.dice import Dice
from drey.domain.games.kit.errors import RulesError
from drey.domain.games.kit.piles import EVERYONE, Cards, Cup, Eyes, Hand, Piece, Pieces
from drey.domain.games.kit.shapes import CardsMoved, DiceRolled, Face, FacesShown
from drey.domain.shapes import Fact


class Dealer:
    """Knows every face, and tells nobody. A subclass says where chance comes from."""

    def shuffled(self, cards: Cards) -> list[int]:
        """Their faces in a random order, top first."""
        raise NotImplementedError

    def rolled(self, cup: Cup, count: int) -> list[int]:
        raise NotImplementedError

    def tell(self, fact: Fact) -> None:
        """Something that everyone hears."""

    def move(self, source: Cards, target: Cards, pieces: list[Piece], eyes: Eyes) -> list[Piece]:
        """Pieces that have left one pile for another, in sight of `eyes`."""
        return pieces

    def show(self, pile: Pieces, pieces: list[Piece], eyes: Eyes) -> list[Piece]:
        return pieces

    def show_all_of(self, hand: Hand, faces: set[int]) -> list[Piece]:
        """Takes out the cards with these faces, in sight of everyone."""
        found = [piece for piece in hand._pieces if piece[0] in faces]
        hand._pieces = [piece for piece in hand._pieces if piece[0] not in faces]
        return self.show(hand, found, EVERYONE)

    def shuffle(self, pile: Cards) -> None:
        pile._pieces = [(face, pile._open_to, 0) for face in reversed(self.shuffled(pile))]

    def roll(self, cup: Cup, count: int) -> list[Piece]:
        return [(face, cup._open_to, 0) for face in sorted(self.rolled(cup, count))]

    def cover(self, hand: Hand) -> None:
        """Others lose track of which card of the hand is which."""
        hand.hide()

    def pick(self, hand: Hand, face: int) -> Piece:
        """Takes out a card that everyone is told of.

        Whoever saw such a card in the hand sees that one go, so as not to learn of a second.
        """
        pieces = hand._pieces
        places = [place for place, piece in enumerate(pieces) if piece[0] == face]
        if not places:
            raise RulesError(f"{hand!r} has no {hand._top.box.faces[face]}")
        if len(places) > 1:
            places.sort(key=lambda place: pieces[place][1] != EVERYONE)
            watching = pieces[places[0]][1]
            for place in places[1:]:
                _, seen, note = pieces[place]
                pieces[place] = face, seen & watching, note
                watching |= seen
        return pieces.pop(places[0])

    def pick_unseen(self, hand: Hand, card: Face | UnsetType) -> Piece:
        return self.pick(hand, hand._number_of(cast("Face", card)))

    def pick_at_random(self, hand: Hand, count: int) -> list[Piece]:
        return [self.pick(hand, face) for face in self.shuffled(hand)[:count]]


class Imaginer(Dealer):
    """Deals in a search's imagined game."""

    def __init__(self, dice: Dice) -> None:
        self._below = dice.below

    def shuffled(self, cards: Cards) -> list[int]:
        faces, below = [piece[0] for piece in cards._pieces], self._below
        for last in range(len(faces) - 1, 0, -1):
            other = below(last + 1)
            faces[last], faces[other] = faces[other], faces[last]
        return faces

    def rolled(self, cup: Cup, count: int) -> list[int]:
        return [cup._sides[self._below(len(cup._sides))] for _ in range(count)]


class Draw(NamedTuple):
    """What the table is asked to shuffle, and how a history writes each item."""

    pile: str
    items: list[int]
    names: dict[int, str]


class DrawNeeded(BaseException):
    """Stops a step until the table has drawn. No `except Exception` of an author's catches it."""

    def __init__(self, draw: Draw) -> None:
        self.draw = draw


class Recorder(Dealer):
    """Deals at a real table, by the draws that the table has made so far in this step."""

    def __init__(self, orders: Iterable[list[int]]) -> None:
        self._orders = iter(orders)
        self.facts: list[Fact] = []
        """Those since the last draw. The earlier ones have been told already."""

    def shuffled(self, cards: Cards) -> list[int]:
        items, faces = sorted(piece[0] for piece in cards._pieces), cards._top.box.faces
        return self._drawn(cards, items, {item: str(faces[item]) for item in items})

    def rolled(self, cup: Cup, count: int) -> list[int]:
        """All sides of all dice are shuffled together, and each die shows its first."""
        sides = len(cup._sides)
        names = {item: f"{item // sides + 1}:{item % sides + 1}" for item in range(count * sides)}
        order = self._drawn(cup, list(names), names)
        return list({item // sides: cup._sides[item % sides] for item in order[::-1]}.values())

    def roll(self, cup: Cup, count: int) -> list[Piece]:
        pieces = super().roll(cup, count)
        self.tell(DiceRolled(*_sighting(cup, pieces, cup._open_to), pile=cup._label))
        return pieces

    def tell(self, fact: Fact) -> None:
        self.facts.append(fact)

    def move(self, source: Cards, target: Cards, pieces: list[Piece], eyes: Eyes) -> list[Piece]:
        sighting = _sighting(source, pieces, eyes)
        self.tell(CardsMoved(*sighting, source=source._label, target=target._label))
        return pieces

    def show(self, pile: Pieces, pieces: list[Piece], eyes: Eyes) -> list[Piece]:
        self.tell(FacesShown(*_sighting(pile, pieces, eyes), pile=pile._label))
        return pieces

    def _drawn(self, pile: Pieces, items: list[int], names: dict[int, str]) -> list[int]:
        order = next(self._orders, None)
        if order is None:
            raise DrawNeeded(Draw(pile._label.name, items, names))
        self.facts = []
        return order


def _sighting(
    pile: Pieces, pieces: list[Piece], eyes: Eyes
) -> tuple[int, list[int] | None, list[Any]]:
    seats = None if eyes == EVERYONE else [s for s in range(eyes.bit_length()) if eyes >> s & 1]
    return len(pieces), seats, [pile._top.box.faces[piece[0]] for piece in pieces]
