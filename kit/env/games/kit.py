"""Any kit game as numbers, laid out by the piles and counters that its setup leaves."""

from collections.abc import Iterable, Sequence
from itertools import product
from math import prod
from typing import Any

from msgspec import inspect as types
from msgspec.structs import asdict

from drey.domain.games.dice import SEED_BYTES, Dice
from drey.domain.games.kit.describing import bare
from drey.domain.games.kit.face import KitGame
from drey.domain.games.kit.shapes import KitState
from drey.domain.record.facts import MoveMade
from drey.domain.shapes import Fact, Move
from drey.domain.terms import Seat
from drey.kit.env.encoding import Encoding

_MOST_ACTIONS = 100_000
_HIGH = 127
_ZERO = 64
"""What a counter or a score of 0 is written as. A counter that is no number is written as 0."""
_RECENT_MOVES = 4


class KitEncoding(Encoding[KitGame, KitState]):
    """A seat remembers how often each seat has made each move, and the last few moves."""

    def __init__(self, game: KitGame) -> None:
        super().__init__(game)
        position = game.setup(0)
        position.roll(Dice(bytes(SEED_BYTES)))
        state, seats = game.state(position, None), self.seats
        self._faces = {face: n for n, face in enumerate(position.play.rules._tabletop.box.faces)}
        self._moves = [move for kind in game.move_types for move in self._every(kind)]
        # Others' face-down moves all look alike, and have a place of their own.
        looks = dict.fromkeys(m.seen(own=own) for own in (True, False) for m in self._moves)
        self._looks = {_key(look): n for n, look in enumerate(looks)}
        self._piles = {
            pile.name: self.field(
                f"pile_{pile.name}".replace(" ", "_"),
                1 if pile.owner is None else seats,
                2 * len(self._faces) + 1,
                high=_HIGH,
            )
            for pile in {pile.name: pile for pile in state.piles}.values()
        }
        self._counters = {n: self.field(f"counter_{n}", 1, high=_HIGH) for n in state.counters}
        self._seat_counters = {
            name: self.field(f"counter_{name}", seats, high=_HIGH) for name in state.seat_counters
        }
        self._scores = self.field("scores", seats, high=_HIGH)
        self._made = self.field("moves_made", seats, len(looks), high=_HIGH)
        self._recent = self.field("recent_moves", _RECENT_MOVES, len(looks))

    def is_memorable(self, fact: Fact) -> bool:
        return type(fact) is MoveMade

    def actions(self, seat: Seat) -> list[Move]:
        return self._moves

    def remember(self, cells: bytearray, seat: Seat, fact: Fact) -> None:
        assert isinstance(fact, MoveMade)
        look, width = self._looks[_key(fact.move)], len(self._looks)
        made = self._made + (fact.seat - seat) % self.seats * width + look
        cells[made] = min(cells[made] + 1, _HIGH)
        start, stop = self._recent, self._recent + _RECENT_MOVES * width
        cells[start:stop] = bytes(width) + cells[start : stop - width]
        cells[start + look] = 1

    def show(self, cells: bytearray, seat: Seat, state: KitState) -> None:
        """A pile's row counts each face, then marks its top card, then counts what is hidden."""
        faces = len(self._faces)
        for pile in state.piles:
            row = 0 if pile.owner is None else (pile.owner - seat) % self.seats
            start = self._piles[pile.name] + row * (2 * faces + 1)
            for face in pile.faces:
                cell = start + (2 * faces if face is None else self._faces[face])
                cells[cell] = min(cells[cell] + 1, _HIGH)
            if pile.kind == "pile" and pile.faces and pile.faces[-1] is not None:
                cells[start + faces + self._faces[pile.faces[-1]]] = 1
        for name, start in self._counters.items():
            cells[start] = _written(state.counters.get(name))
        rows = [(start, state.seat_counters[name]) for name, start in self._seat_counters.items()]
        for start, values in [*rows, (self._scores, state.scores)]:
            for other, value in enumerate(values):
                cells[start + (other - seat) % self.seats] = _written(value)

    def _every(self, kind: type[Move]) -> Iterable[Move]:
        fields = types.type_info(kind).fields  # type: ignore[attr-defined]
        values = [self._values(f.type, f"{kind.__name__}.{f.name}") for f in fields]
        if prod(map(len, values)) > _MOST_ACTIONS:
            raise ValueError(f"`{kind.__name__}` has too many forms for an environment")
        names = kind.__struct_fields__
        return [kind(**dict(zip(names, each, strict=True))) for each in product(*values)]

    def _values(self, kind: types.Type, name: str) -> Sequence[Any]:
        match kind := bare(kind):
            case types.IntType(ge=int(least), le=int(most)):
                return range(least, most + 1)
            case types.StrType() if any(isinstance(face, str) for face in self._faces):
                return [face for face in self._faces if isinstance(face, str)]
            case types.LiteralType():
                return kind.values
            case types.BoolType():
                return False, True
            case types.NoneType():
                return [None]
            case types.UnionType():
                return [value for each in kind.types for value in self._values(each, name)]
            case types.TupleType():
                return list(product(*(self._values(each, name) for each in kind.item_types)))
        detail = "a card, a bool, a Literal, or `Annotated[int, between(LEAST, MOST)]`"
        raise ValueError(f"an environment lists every move, so `{name}` must be {detail}")


def _key(move: Move) -> object:
    """The same for a move as it is sent and as its maker sees it."""
    return move.__struct_config__.tag, frozenset(asdict(move).items())


def _written(value: object) -> int:
    return max(1, min(_ZERO + value, _HIGH)) if isinstance(value, int) else 0


ENCODING = KitEncoding
