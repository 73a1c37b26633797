"""A puzzle is a game up to one decision, and the answer.

It is played again at a table of its own, so it tells nothing of the table that it came from: no id,
name, chat, time or hash.
"""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Any, Generic, Literal

import msgspec
from msgspec.structs import replace

from drey.domain.advice import MoveT, Theme
from drey.domain.catalog import game_named
from drey.domain.record.codec import union_of
from drey.domain.record.events import Event
from drey.domain.record.facts import MoveMade, PileShuffled, PlayBegan, TableCreated
from drey.domain.record.secret import SECRET_BYTES, Secret
from drey.domain.shapes import Move, Record
from drey.domain.table.filter import SeenEvent
from drey.domain.table.local import LocalTable
from drey.domain.table.views import AnyView
from drey.domain.terms import Seat
from drey.domain.words.narrator import Narrator

Grade = Literal["easy", "medium", "hard"]
Json = dict[str, Any]
"""Options or a move as the API writes them, which any later release can read."""

_ID_DIGITS = 20
_MEDIUM_FROM = 0.2
_HARD_FROM = 0.5


class Setting(Record, frozen=True):
    """The game so far. `deal` is a seed, or the order of each pile that was shuffled."""

    game: str
    seats: int
    options: Json
    first_seat: Seat
    deal: str | list[list[str]]
    moves: list[Json]

    @classmethod
    def of(cls, events: Sequence[Event], ply: int) -> "Setting":
        """Before the move at `ply`, from a table's whole and unfiltered events."""
        facts = [event.data for event in events]
        terms = next(fact for fact in facts if isinstance(fact, TableCreated))
        first_seat, start = next(
            (fact.first_seat, at) for at, fact in enumerate(facts) if isinstance(fact, PlayBegan)
        )
        shuffles, moves = [], []
        for fact in facts[start:]:
            if isinstance(fact, PileShuffled):
                shuffles.append(list(fact.order or ()))
            elif isinstance(fact, MoveMade):
                if fact.ply == ply:
                    break
                moves.append(as_json(fact.move))
        return cls(terms.game, terms.seats, as_json(terms.options), first_seat, shuffles, moves)

    def table(self) -> LocalTable:
        """At the decision, with a nameless person in every seat."""
        seed = self.deal if isinstance(self.deal, str) else _Dealt(self.deal)
        local = LocalTable.started(
            self.game, self.seats, self.options, seed=seed, first_seat=self.first_seat
        )
        for move in self.typed(self.moves):
            local.play(move)
        return local

    def typed(self, moves: Iterable[Json]) -> list[Move]:
        shape = union_of(game_named(self.game).move_types)
        return [msgspec.convert(move, shape) for move in moves]


class Answer(Record, frozen=True):
    """The solution to a puzzle."""

    accepted: list[Json]
    """The best move, and each that is as good."""
    line: list[Json]
    """The best move, and the steps that follow it."""
    reason: str
    theme: Theme
    difficulty: float
    """The share of its tries in which the `easy` bot fails it."""


class Puzzle(Record, frozen=True):
    """Answer and all. Never send it: send `shown(puzzle)`."""

    id: str
    setting: Setting
    answer: Answer

    @classmethod
    def at(cls, setting: Setting, answer: Answer) -> "Puzzle":
        """Its id is the same for the same decision, and not to be guessed without the deal."""
        digest = hashlib.sha256(msgspec.json.encode(setting, order="sorted"))
        return cls(digest.hexdigest()[:_ID_DIGITS], setting, answer)

    @property
    def grade(self) -> Grade:
        return grade_of(self.answer.difficulty)


class ShownPuzzle(Record, frozen=True):
    """A decision as its seat saw it, with all that led there. Answer with one of `legal_moves`.

    `own` says that it is a mistake from one of your own games.
    """

    id: str
    game: str
    grade: Grade
    own: bool
    view: AnyView
    events: list[SeenEvent]


class JudgedAnswer(Record, Generic[MoveT], frozen=True):
    """`best` solves it, and so does any move as good. `line` is `best` and its next steps."""

    solved: bool
    best: MoveT
    reason: str
    theme: Theme
    line: list[MoveT]


def grade_of(difficulty: float) -> Grade:
    return "easy" if difficulty < _MEDIUM_FROM else "medium" if difficulty < _HARD_FROM else "hard"


def shown(puzzle: Puzzle, *, text: bool = False) -> ShownPuzzle:
    """With `text`, the view and the events have their words."""
    local = puzzle.setting.table()
    seat = local.table.to_move
    view, events = local.view(seat), local.seen_by(seat)
    if text:
        narrator = Narrator(local.table, seat)
        view, events = narrator.view(), [narrator.event(event) for event in events]
    is_own = not isinstance(puzzle.setting.deal, str)
    return ShownPuzzle(
        puzzle.id, view.game, puzzle.grade, is_own, replace(view, id=puzzle.id), events
    )


def judged(puzzle: Puzzle, move: Move) -> JudgedAnswer[Move]:
    """Raises a `Refusal` that names the rule if the move is not legal, which is no attempt."""
    table, typed = puzzle.setting.table().table, puzzle.setting.typed
    table.game.check_move(table.position, move)
    accepted = {table.game.code_of(each) for each in typed(puzzle.answer.accepted)}
    line = typed(puzzle.answer.line)
    solved = table.game.code_of(move) in accepted
    return JudgedAnswer(solved, line[0], puzzle.answer.reason, puzzle.answer.theme, line)


def as_json(record: Record) -> Json:
    plain: Json = msgspec.json.decode(msgspec.json.encode(record))
    return plain


class _Dealt(Secret):
    """Shuffles each pile into the order that it once had."""

    def __init__(self, orders: list[list[str]]) -> None:
        super().__init__(bytes(SECRET_BYTES))
        self._orders = orders

    def shuffled(self, draw: int, entropy: Sequence[str], items: Iterable[str]) -> list[str]:
        return self._orders[draw]
