"""The class that an author writes a game in."""

from collections.abc import Iterable
from copy import deepcopy
from enum import Enum
from typing import Any, ClassVar, TypeVar

from drey.domain import shapes
from drey.domain.games.kit.dealer import Dealer
from drey.domain.games.kit.errors import RulesError
from drey.domain.games.kit.moves import Move
from drey.domain.games.kit.piles import EVERYONE, NOBODY, Cup, Hand, Pile, Tabletop, eyes_of
from drey.domain.games.kit.shapes import Announced, Face
from drey.domain.terms import Seat

_T = TypeVar("_T")


class Options(shapes.Options, frozen=True):
    """What a host may choose. Every field has a default."""


class PerSeat(list[_T]):
    """A counter with a value for each seat, which boards show beside that seat."""


class Rules:
    """A game. Its docstring is the rules for players, in Markdown.

    Whatever it keeps in attributes is public, and views show those whose names do not begin with
    an underscore. All that is secret lies in its piles, hands and dice.
    """

    id: ClassVar[str]
    """What the API calls it. By default, the class's name in snake case."""
    name: ClassVar[str]
    credit: ClassVar[str] = ""
    version: ClassVar[int] = 1
    """Raise it when the same moves and deals would no longer give the same events."""
    bot_version: ClassVar[int] = 1
    """Raise it when `greedy`, `rules_out` or `horizon` changes."""
    min_seats: ClassVar[int] = 2
    max_seats: ClassVar[int]
    """By default, `min_seats`."""
    moves: ClassVar[Iterable[type[Move]]]
    Options: ClassVar[type[Options]] = Options
    horizon: ClassVar[int] = 60
    """After so many moves, a bot judges an imagined game by its `scores`."""
    board: ClassVar[str | None] = None
    """A JavaScript module beside the game's file, which the page draws it with."""

    seats: int
    first_seat: Seat
    options: Any
    to_move: Seat
    """`first_seat` in `setup`, and in `play` the seat after the mover, unless they change it."""
    scores: list[int]

    _tabletop: Tabletop
    _winners: tuple[Seat, ...] | None
    _is_won_on_points: bool

    def setup(self) -> None:
        """Makes the piles and the counters, and deals. It reads only what everyone sees."""
        raise NotImplementedError

    def legal_moves(self, seat: Seat) -> Iterable[Move]:
        """One at least. It reads only what that seat sees, and changes nothing."""
        raise NotImplementedError

    def play(self, seat: Seat, move: Any) -> None:
        """Makes a legal move. It reads only what everyone sees."""
        raise NotImplementedError

    def greedy(self, seat: Seat, moves: list[Any]) -> Move | None:
        """A sensible one of the legal moves, by what the seat sees. None leaves it to chance."""
        return None

    def rules_out(self, seat: Seat, move: Any, card: Any) -> bool:
        """Whether a seat that is about to make this move is unlikely to have this card in hand."""
        return False

    def new_pile(
        self,
        name: str,
        cards: Iterable[Face] = (),
        *,
        face_up: bool = False,
        owner: Seat | None = None,
    ) -> Pile:
        """The last of `cards` is on top. An `owner` has it in front of them, and sees no more."""
        return Pile(self._tabletop, name, owner, EVERYONE if face_up else NOBODY)._fill(cards)

    def new_hands(self, name: str = "hand", cards: Iterable[Face] = ()) -> list[Hand]:
        """One for each seat, each with its own set of `cards`."""
        top, faces = self._tabletop, list(cards)
        return [Hand(top, name, seat, eyes_of(seat))._fill(faces) for seat in range(self.seats)]

    def new_dice(self, name: str = "dice", *, sides: int = 6, owner: Seat | None = None) -> Cup:
        """A place for dice, empty until it is rolled."""
        return Cup(self._tabletop, name, owner, sides)

    def per_seat(self, value: _T) -> list[_T]:
        return PerSeat(deepcopy(value) for _ in range(self.seats))

    def after(self, seat: Seat, steps: int = 1) -> Seat:
        return (seat + steps) % self.seats

    def announce(self, text: str, seat: Seat | None = None) -> None:
        """Tells everyone a sentence, or what a seat does, verb first: "win the trick"."""
        if type(text) is not str or not text or seat not in (None, *range(self.seats)):
            raise RulesError(f"`announce` takes a text and then a seat, not {text!r} and {seat!r}")
        self._tabletop.handler().tell(Announced(seat, text))

    def end(self, winners: Iterable[Seat] | None = None) -> None:
        """Ends the game with this move. Without `winners`, the highest of `scores` win."""
        self._tabletop.handler()
        self._is_won_on_points = winners is None
        self._winners = () if winners is None else tuple(sorted(set(winners)))
        if not set(self._winners) <= set(range(self.seats)):
            raise RulesError(f"the winners {self._winners} are not all seats")


OWN_ATTRIBUTES = frozenset(["seats", "first_seat", "options", "to_move", "scores"])

_IMMUTABLE = frozenset([int, bool, str, float, type(None), frozenset, range])


def copy_of(rules: Rules, dealer: Dealer) -> Rules:
    """An independent game in the same state, whose pieces this dealer handles."""
    twin, top = object.__new__(type(rules)), rules._tabletop.copy(dealer)
    twin.__dict__ = {
        name: value if type(value) in _IMMUTABLE else _copied(value, top)
        for name, value in rules.__dict__.items()
    }
    return twin


def _copied(value: Any, top: Tabletop) -> Any:
    kind = type(value)
    if kind is list or kind is PerSeat or kind is tuple:
        return kind([item if type(item) in _IMMUTABLE else _copied(item, top) for item in value])
    if kind is Pile or kind is Hand or kind is Cup:
        return top.piles[value._index]
    if kind is Tabletop:
        return top
    if kind in _IMMUTABLE or isinstance(value, shapes.Record | Enum):
        return value
    if kind is dict:
        return {key: _copied(item, top) for key, item in value.items()}
    return deepcopy(value, {Tabletop: top})  # type: ignore[dict-item]
