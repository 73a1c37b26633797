"""Cards and dice, each of which knows who can see it.

A game's code reads a face only through these classes, and only if all whom the code speaks for
can see it. So whatever it does with what it reads tells nobody anything new.
"""

from bisect import insort
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Self, cast

from drey.domain.games.kit.errors import RulesError
from drey.domain.games.kit.moves import Sealed
from drey.domain.games.kit.shapes import Face, PileKind, PileName
from drey.domain.terms import Seat

if TYPE_CHECKING:
    from drey.domain.games.kit.dealer import Dealer

Eyes = int
"""Some viewers: a bit for each seat. Only `EVERYONE` includes the spectators."""
EVERYONE: Eyes = -1
NOBODY: Eyes = 0

Piece = tuple[int, Eyes, int]
"""A card or a die: the number of its face, who sees it, and a note that is the dealer's own."""

MOST_PIECES = 1000
MOST_SIDES = 100


def eyes_of(seat: Seat | None) -> Eyes:
    return EVERYONE if seat is None else 1 << seat


class Box:
    """A game's components. Faces are numbered, and hands sorted, in the order that they came."""

    def __init__(self) -> None:
        self.faces: list[Any] = []
        self.numbers: dict[Face, int] = {}
        self.cards: list[int] = []
        """The number of each card's face."""

    def number(self, face: Face) -> int:
        if type(face) not in (str, int):
            raise RulesError(f"a card is a str or an int, and {face!r} is neither")
        if face not in self.numbers:
            if str(face) in map(str, self.faces):
                raise RulesError(f"{face} is both a str and an int among the cards and dice")
            self.numbers[face] = len(self.faces)
            self.faces.append(face)
        return self.numbers[face]


class Tabletop:
    """All the piles of one game, who handles them, and whose `eyes` the running code has."""

    __slots__ = ("box", "dealer", "eyes", "is_set_up", "piles")

    def __init__(self, dealer: "Dealer", box: Box) -> None:
        self.dealer = dealer
        self.box = box
        self.piles: list[Pieces] = []
        self.eyes = EVERYONE
        self.is_set_up = False

    def copy(self, dealer: "Dealer") -> "Tabletop":
        twin = Tabletop(dealer, self.box)
        twin.is_set_up = self.is_set_up
        twin.piles = [pile._copied_to(twin) for pile in self.piles]
        return twin

    def handler(self) -> "Dealer":
        if self.eyes != EVERYONE:
            raise RulesError("only `setup` and `play` may change the table")
        return self.dealer


class Pieces(Sequence[Any]):
    """What piles, hands and dice share. Anybody may count them."""

    __slots__ = ("_index", "_label", "_open_to", "_pieces", "_top")
    _KIND: ClassVar[PileKind]

    def __init__(self, top: Tabletop, name: str, owner: Seat | None, open_to: Eyes) -> None:
        self._label = PileName(self._KIND, name, owner)
        if top.is_set_up:
            raise RulesError(f"{self!r} must be made in `setup`")
        if any((name, owner) == (pile._label.name, pile._label.owner) for pile in top.piles):
            raise RulesError(f"{self!r} exists already: give this one another name")
        self._top = top
        self._index = len(top.piles)
        self._open_to = open_to
        self._pieces: list[Piece] = []
        top.piles.append(self)

    def __repr__(self) -> str:
        name, owner = self._label.name, self._label.owner
        return f"the {name}" if owner is None else f"seat {owner}'s {name}"

    def __deepcopy__(self, memo: dict[Any, Any]) -> "Pieces":
        """A pile inside an author's own object becomes that of the game's copy."""
        if Tabletop not in memo:
            raise RulesError(f"{self!r} cannot be copied: `list` gives its faces")
        twin: Pieces = memo[Tabletop].piles[self._index]
        return twin

    def __len__(self) -> int:
        return len(self._pieces)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._read(self._pieces))

    def __getitem__(self, index: Any) -> Any:
        return self._read(self._pieces)[index]

    def show(self) -> list[Any]:
        """Shows them all to everyone, and returns their faces."""
        self._expose(len(self), EVERYONE)
        return list(self)

    def peek(self, seat: Seat) -> None:
        """Shows them all to one seat."""
        self._expose(len(self), eyes_of(seat))

    def hide(self) -> None:
        """Undoes `show` and `peek`. Bots still remember what they saw."""
        self._top.handler()
        self._pieces = [(face, self._open_to, note) for face, _, note in self._pieces]

    def _read(self, pieces: list[Piece]) -> list[Any]:
        eyes, faces = self._top.eyes, self._top.box.faces
        if self._open_to & eyes != eyes and any(seen & eyes != eyes for _, seen, _ in pieces):
            if eyes == EVERYONE:
                advice = "`show` the cards that you need, or ask a seat that sees them for a move"
                raise RulesError(f"{self!r} is hidden from some, and cannot be read: {advice}")
            raise RulesError(
                f"{self!r} is hidden from seat {eyes.bit_length() - 1}, who is to move"
            )
        return [faces[piece[0]] for piece in pieces]

    def _expose(self, count: int, eyes: Eyes) -> None:
        start = self._start_of(count)
        shown = self._top.handler().show(self, self._pieces[start:], eyes) if count else []
        self._pieces[start:] = [(face, seen | eyes, note) for face, seen, note in shown]

    def _start_of(self, count: int) -> int:
        if not 0 <= count <= len(self._pieces):
            raise RulesError(f"{self!r} holds {len(self)}, and {count} were asked for")
        return len(self._pieces) - count

    def _copied_to(self, top: Tabletop) -> Self:
        twin = object.__new__(type(self))
        twin._label, twin._index, twin._open_to = self._label, self._index, self._open_to
        twin._top, twin._pieces = top, self._pieces[:]
        return twin


class Cards(Pieces):
    __slots__ = ()

    def _fill(self, faces: Iterable[Face]) -> Self:
        box = self._top.box
        for face in faces:
            if len(box.cards) == MOST_PIECES:
                raise RulesError(f"a game has at most {MOST_PIECES} cards")
            box.cards.append(box.number(face))
            self._receive([(box.cards[-1], NOBODY, 1 << (len(box.cards) - 1))], NOBODY)
        return self

    def _send(self, pieces: list[Piece], to: "Cards", eyes: Eyes, under: bool = False) -> None:
        if not isinstance(to, Cards):
            raise RulesError(f"cards go to a pile or a hand, and not to {to!r}")
        if pieces:
            eyes |= self._open_to | to._open_to
            to._receive(self._top.handler().move(self, to, pieces, eyes), eyes, under)

    def _receive(self, pieces: list[Piece], eyes: Eyes, under: bool = False) -> None:
        raise NotImplementedError

    def _number_of(self, card: Face) -> int:
        if card not in self._top.box.numbers:
            raise RulesError(f"there is no card {card!r} in this game")
        return self._top.box.numbers[card]


class Pile(Cards):
    """Cards in order: `pile[0]` is at the bottom, and `pile[-1]` on top."""

    __slots__ = ()
    _KIND = "pile"

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return self._read(self._pieces[index])
        return self._read([self._pieces[index]])[0]

    def shuffle(self) -> None:
        if len(self) > 1:
            self._top.handler().shuffle(self)
            if self._open_to:
                self._expose(len(self), self._open_to)

    def deal(self, to: Cards | Iterable[Cards], count: int = 1, *, under: bool = False) -> None:
        """Moves `count` cards from the top to a pile or a hand, or to each of a list of them."""
        for target in cast("Iterable[Cards]", [to] if isinstance(to, Pieces) else to):
            start = self._start_of(count)
            dealt, self._pieces = self._pieces[start:], self._pieces[:start]
            self._send(dealt[::-1], target, NOBODY, under)

    def give(self, card: Face, to: Cards, *, under: bool = False) -> None:
        """Moves the topmost such card of those that everyone sees."""
        wanted = self._number_of(card), EVERYONE
        places = [place for place, piece in enumerate(self._pieces) if piece[:2] == wanted]
        if not places:
            raise RulesError(f"{self!r} has no {card} that everyone sees")
        self._send([self._pieces.pop(places[-1])], to, EVERYONE, under)

    def give_all(self, to: Cards, *, under: bool = False) -> None:
        pieces, self._pieces = self._pieces, []
        self._send(pieces, to, NOBODY, under)

    def show(self, count: int | None = None) -> list[Any]:
        """Shows everyone the top `count` cards, or all, and returns them with the top one last."""
        count = len(self) if count is None else count
        self._expose(count, EVERYONE)
        return self._read(self._pieces[self._start_of(count) :])

    def peek(self, seat: Seat, count: int | None = None) -> None:
        """Shows one seat the top `count` cards, or all."""
        self._expose(len(self) if count is None else count, eyes_of(seat))

    def _receive(self, pieces: list[Piece], eyes: Eyes, under: bool = False) -> None:
        eyes |= self._open_to
        place = 0 if under else len(self._pieces)
        self._pieces[place:place] = [(face, seen | eyes, note) for face, seen, note in pieces]


class Hand(Cards):
    """Cards that their owner sees. They are in no order that others could learn anything from."""

    __slots__ = ()
    _KIND = "hand"

    def give(self, card: Face, to: Cards, *, under: bool = False) -> None:
        """Moves this card. Everyone sees which it is, unless it is a move's `FaceDown` field."""
        dealer, named = self._top.handler(), card
        if isinstance(named, Sealed):
            if named._seat != self._label.owner:
                raise RulesError(f"a face-down card comes from the mover's hand, not from {self!r}")
            dealer.cover(self)
            self._send([dealer.pick_unseen(self, named._face)], to, NOBODY, under)
        else:
            self._send([dealer.pick(self, self._number_of(card))], to, EVERYONE, under)

    def deal(self, to: Cards, count: int = 1, *, under: bool = False) -> None:
        """Moves `count` cards that are picked at random."""
        if self._start_of(count) == 0:
            self.give_all(to, under=under)
        elif count:
            dealer = self._top.handler()
            dealer.cover(self)
            self._send(dealer.pick_at_random(self, count), to, NOBODY, under)

    def give_all(self, to: Cards, *, under: bool = False) -> None:
        if isinstance(to, Pile) and to._open_to != EVERYONE:
            # Where a known card lay among the sorted ones would tell of the others.
            self._top.handler().cover(self)
        pieces, self._pieces = self._pieces, []
        self._send(pieces, to, NOBODY, under)

    def show(self, where: Callable[[Any], object] | None = None) -> list[Any]:
        """Shows everyone the hand, or just the cards that `where` is true of, and returns them."""
        if where is None:
            return super().show()
        box = self._top.box
        # Asked of every card in the game, so that `where` learns nothing of this hand.
        wanted = {number for number in sorted(set(box.cards)) if where(box.faces[number])}
        found = self._top.handler().show_all_of(self, wanted)
        self._receive(found, EVERYONE)
        return [box.faces[piece[0]] for piece in found]

    def _receive(self, pieces: list[Piece], eyes: Eyes, under: bool = False) -> None:
        eyes |= self._open_to
        for face, seen, note in pieces:
            insort(self._pieces, (face, seen | eyes, note))


class Cup(Pieces):
    """Dice that their owner sees, or without an owner everyone. They read lowest first."""

    __slots__ = ("_sides",)
    _KIND = "dice"

    def __init__(self, top: Tabletop, name: str, owner: Seat | None, sides: int) -> None:
        super().__init__(top, name, owner, eyes_of(owner))
        if not 2 <= sides <= MOST_SIDES:
            raise RulesError(f"a die has from 2 to {MOST_SIDES} sides, not {sides}")
        self._sides = [top.box.number(side) for side in range(1, sides + 1)]

    def roll(self, count: int) -> None:
        """Puts `count` freshly rolled dice in place of those that were here."""
        if not 0 <= count * len(self._sides) <= MOST_PIECES:
            raise RulesError(f"{count} dice cannot be rolled at once")
        self._pieces = self._top.handler().roll(self, count) if count else []

    def _copied_to(self, top: Tabletop) -> Self:
        twin = super()._copied_to(top)
        twin._sides = self._sides
        return twin
