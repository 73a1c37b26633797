"""The outer face of a game, which turns a position's integers into typed things and back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from drey.domain.games.position import Note, Position
from drey.domain.games.words import Words
from drey.domain.refusals import Cause, Refusal
from drey.domain.shapes import Fact, Move, Options, Record, State
from drey.domain.terms import Level, Names, Seat, Viewer

OptionsT = TypeVar("OptionsT", bound=Options)
PositionT = TypeVar("PositionT", bound=Position)

Step = Callable[[str, dict[str, Any]], dict[str, Any]]
"""Upcasts by one version: from an event's type and `data` to the `data` of the next version.

Stored events are never rewritten, and only a table's first event names its versions. So a step
knows an old event by its shape, which must not decode as the new one, and returns any other as
it is. A changed rule becomes an option, which the step sets to the old rule in the first event.
"""


class Package(Record, frozen=True):
    """Where the rules of a game that is not built in came from: a Python package, or a file."""

    name: str
    version: str

    def __str__(self) -> str:
        return f"{self.name[:60]!r}, version {self.version[:40]!r}"


class Game(ABC, Generic[OptionsT, PositionT]):
    """A rule set. The class describes the game to the catalog, whether it is built in or not.

    An instance is those rules for one seat count and one choice of options.
    """

    id: ClassVar[str]
    name: ClassVar[str]
    credit: ClassVar[str]
    rules_version: ClassVar[int]
    min_seats: ClassVar[int]
    max_seats: ClassVar[int]
    options_type: ClassVar[type[Options]]
    state_type: ClassVar[type[State]]
    move_types: ClassVar[tuple[type[Move], ...]]
    """What a seat can send."""
    seen_move_types: ClassVar[tuple[type[Move], ...]]
    """What `Move.seen` makes of those: the same tags, with secret fields optional."""
    fact_types: ClassVar[tuple[type[Fact], ...]]
    words: ClassVar[type[Words[Any, Any]]]
    upcasters: ClassVar[Mapping[int, Step]] = {}
    """By the rules version that each upcasts from. They run after the format's."""
    bots: ClassVar[str]
    """The package whose `levels` module has the game's bots."""
    bot_version: ClassVar[int]
    """What a new table's bots play by. A released one never changes, since audits recompute it."""
    oldest_bot_version: ClassVar[int] = 1
    level_ratings: ClassVar[Mapping[int, dict[Level, int]]] = {}
    """By bot version. A row is part of the rating model, and old ratings change with it."""
    encoding: ClassVar[str]
    """The module whose `ENCODING` makes an environment of the game."""
    board: ClassVar[Path | None] = None
    """The JavaScript module that draws it, if the game brings its own."""
    package: ClassVar[Package | None] = None
    """None for a built-in game."""

    def __init__(self, seats: int, options: OptionsT) -> None:
        self.seats = seats
        self.options = options

    @classmethod
    def rules_text(cls) -> str:
        """The rules for players, in Markdown."""
        return files(cls.__module__.rpartition(".")[0]).joinpath("rules.md").read_text("utf-8")

    @classmethod
    def complete(cls, seats: int, options: OptionsT) -> OptionsT:
        """Spells out the defaults that depend on the seats. Refuses what cannot be played."""
        return options

    @abstractmethod
    def setup(self, first_seat: Seat) -> PositionT:
        """The position before the first shuffle."""

    @abstractmethod
    def pile_name(self, position: PositionT) -> str:
        """What is about to be shuffled. Everyone is told this, and its size."""

    @abstractmethod
    def item_name(self, position: PositionT, item: int) -> str:
        """How a history writes an item of that pile. Unlike items have unlike names."""

    @abstractmethod
    def code_of(self, move: Move) -> int | None:
        """The code of one of this game's moves, or None if it names what does not exist."""

    @abstractmethod
    def move_of(self, code: int) -> Move: ...

    @abstractmethod
    def objection(self, position: PositionT, move: Move) -> str:
        """The rule that an illegal move of this game breaks, by what its seat can see."""

    @abstractmethod
    def narrate(self, position: PositionT, notes: Sequence[Note]) -> Iterable[Fact]:
        """The facts of the step that made these notes and led to this position."""

    @abstractmethod
    def state(self, position: PositionT, viewer: Viewer) -> State:
        """What the viewer sees now. It must also work while a shuffle is pending."""

    @abstractmethod
    def secrets(self, position: PositionT, names: Names) -> list[str]:
        """Lines that tell what spectators cannot see, for replaying a released history."""

    def has_finished(self, position: PositionT, seat: Seat) -> bool:
        """Whether a seat has made its last move while others play on, and so may go home."""
        return False

    def legal_moves(self, position: PositionT) -> list[Move]:
        return [self.move_of(code) for code in position.legal_moves()]

    def known_code(self, move: Move) -> int | None:
        """Like `code_of`, for a move that may belong to any game."""
        return self.code_of(move) if type(move) in self.move_types else None

    def check_move(self, position: PositionT, move: Move) -> None:
        code = self.known_code(move)
        if code is not None and code in position.legal_moves():
            return
        if type(move) in self.move_types:
            raise Refusal(Cause.ILLEGAL_MOVE, self.objection(position, move))
        tag = move.__struct_config__.tag
        raise Refusal(Cause.ILLEGAL_MOVE, f"`{tag}` is not a move of {self.name}")


AnyGame = Game[Any, Any]
