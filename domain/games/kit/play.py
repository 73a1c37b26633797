"""One game in progress, stepped through an author's rules."""

from copy import copy
from pathlib import PurePath
from typing import Any, NamedTuple, cast

import msgspec

from drey.domain.games.dice import Dice
from drey.domain.games.kit.dealer import Dealer, Draw, DrawNeeded, Recorder
from drey.domain.games.kit.errors import GameFailed, RulesError, failure
from drey.domain.games.kit.moves import Move, MoveCodes, sealed
from drey.domain.games.kit.piles import EVERYONE, Box, Pieces, Tabletop, eyes_of
from drey.domain.games.kit.rules import OWN_ATTRIBUTES, PerSeat, Rules, copy_of
from drey.domain.games.kit.shapes import ScoresChanged
from drey.domain.games.position import CHANCE, OVER
from drey.domain.shapes import Fact, Options
from drey.domain.terms import Seat

MOST_MOVES = 5000
"""A game that is not over by then ends on its scores, so that no table runs for ever."""
_MOST_POINTS = 2**53


def unopened(kind: type[Rules], seats: int, first_seat: Seat, options: Options) -> Rules:
    """The game before its `setup`."""
    rules = object.__new__(kind)
    rules.seats, rules.first_seat, rules.options = seats, first_seat, options
    rules.to_move, rules.scores = first_seat, [0] * seats
    rules._tabletop, rules._winners, rules._is_won_on_points = Tabletop(Dealer(), Box()), None, True
    return rules


def step(rules: Rules, move: Move | None) -> None:
    """Makes a move in place, or without one sets the game up."""
    if move is None:
        rules._tabletop.box = Box()
        rules.setup()
        rules._tabletop.is_set_up = True
    else:
        seat = rules.to_move
        rules.to_move = (seat + 1) % rules.seats
        rules.play(seat, sealed(move, seat))


def offered(rules: Rules) -> list[Move]:
    """The legal moves of the seat to move, found with that seat's eyes."""
    top, seat = rules._tabletop, rules.to_move
    top.eyes = eyes_of(seat)
    try:
        return list(rules.legal_moves(seat))
    finally:
        top.eyes = EVERYONE


def counters(rules: Rules) -> tuple[dict[str, Any], dict[str, list[Any]]]:
    """Those of the table, and those of the seats, as JSON has them."""
    table: dict[str, Any] = {}
    seats: dict[str, list[Any]] = {}
    for name, value in vars(rules).items():
        if name[0] != "_" and name not in OWN_ATTRIBUTES and not _holds_pieces(value):
            try:
                shown = msgspec.json.decode(msgspec.json.encode(value, order="deterministic"))
            except TypeError as error:
                detail = f"views cannot show `{name}` ({error}): name it `_{name}`"
                raise RulesError(detail) from None
            (seats if isinstance(value, PerSeat) else table)[name] = shown
    return table, seats


def _holds_pieces(value: object) -> bool:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return any(map(_holds_pieces, value))
    return isinstance(value, Pieces)


class _Step(NamedTuple):
    """A step that may need draws. It is run from its start again with each one that it gets."""

    before: Rules
    move: Move | None
    orders: tuple[list[int], ...] = ()


class Play:
    """At a table `rules` is replaced and never changed, so a step that fails changes nothing.

    A search's play has `dice`. It changes its `rules` in place, and never waits for a draw.
    """

    def __init__(self, rules: Rules, codes: MoveCodes, turn: int, dice: Dice | None) -> None:
        self.rules = rules
        self.codes = codes
        self.turn = turn
        self.dice = dice
        self.to_move = rules.to_move
        self.winners: tuple[Seat, ...] = ()
        self.last_move = -1
        self.draw: Draw | None = None
        self.facts: list[Fact] = []
        """What the last step brought about."""
        self.outlooks: dict[object, int] = {}
        """A search's numbers for what seats see, which all its worlds share."""
        self._waiting: _Step | None = None
        self._legal: list[int] | None = None

    @classmethod
    def opened(cls, rules: Rules, codes: MoveCodes) -> "Play":
        play = cls(rules, codes, 0, None)
        play._run(_Step(rules, None))
        return play

    def copy(self) -> "Play":
        twin = copy(self)
        if self.dice is not None:
            twin.rules, twin.dice = copy_of(self.rules, Dealer()), None
        return twin

    def legal_codes(self) -> list[int]:
        if self._legal is None:
            try:
                self._legal = self._coded(self.rules) if self.to_move >= 0 else []
            except Exception as error:
                raise self.failure(error) from error
        return self._legal

    def apply(self, code: int, is_heard: bool) -> None:
        if self.dice is None or is_heard:
            self.dice = None
            self._run(_Step(self.rules, self.codes.moves[code]))
        else:
            try:
                step(self.rules, self.codes.moves[code])
            except Exception as error:
                raise self.failure(error) from error
            self._legal = None
            self._finish(self.rules)
        self.last_move = code

    def settle(self, order: list[int]) -> None:
        waiting = cast("_Step", self._waiting)
        self._run(waiting._replace(orders=(*waiting.orders, order)))

    def failure(self, error: Exception) -> GameFailed:
        return failure(self.rules.name, error)

    def _run(self, wanted: _Step) -> None:
        recorder = Recorder(wanted.orders)
        try:
            rules = copy_of(wanted.before, recorder)
            step(rules, wanted.move)
            self._check(rules, wanted.move)
            # Found now, so that a fault refuses this move and leaves the table readable.
            legal = self._coded(copy_of(rules, Dealer())) if rules._winners is None else []
        except DrawNeeded as needed:
            self.draw, self._waiting, self.to_move, legal = needed.draw, wanted, CHANCE, []
        except Exception as error:
            raise self.failure(error) from error
        else:
            self.draw = self._waiting = None
            changes = [
                new - old for new, old in zip(rules.scores, wanted.before.scores, strict=True)
            ]
            if any(changes) and wanted.move is not None:
                recorder.tell(ScoresChanged([*rules.scores], changes))
            self._finish(rules)
        self.rules, self.facts = rules, recorder.facts
        self._legal = [] if self.to_move == OVER else legal

    def _finish(self, rules: Rules) -> None:
        self.turn += 1
        if rules._winners is None and self.turn <= MOST_MOVES:
            self.to_move = rules.to_move
            return
        self.to_move, self.winners = OVER, rules._winners or ()
        if rules._is_won_on_points:
            best = max(rules.scores)
            self.winners = tuple(s for s, score in enumerate(rules.scores) if score == best)

    def _coded(self, rules: Rules) -> list[int]:
        moves, known = offered(rules), self.codes.codes
        try:
            codes = [known[move] for move in moves]
        except (KeyError, TypeError):
            codes = [self._code_of(move) for move in moves]
        if not codes:
            raise self._fault("legal_moves", f"seat {rules.to_move} is to move, and has no move")
        # The author's order may be a set's, and bots would then move otherwise in an audit.
        return sorted(dict.fromkeys(codes), key=self.codes.ranks.__getitem__)

    def _code_of(self, move: Move) -> int:
        try:
            return self.codes.code_of(move)
        except (RulesError, TypeError) as error:
            raise self._fault("legal_moves", str(error)) from None

    def _check(self, rules: Rules, move: Move | None) -> None:
        method, scores = "setup" if move is None else "play", rules.scores
        if type(rules.to_move) is not int or not 0 <= rules.to_move < rules.seats:
            raise self._fault(method, f"`to_move` is {rules.to_move!r}, which is no seat")
        if not isinstance(scores, list) or len(scores) != rules.seats:
            raise self._fault(method, f"`scores` is {scores!r}, and not a list by seat")
        if any(type(score) is not int or abs(score) >= _MOST_POINTS for score in scores):
            raise self._fault(method, f"`scores` is {scores!r}, and not all whole numbers")
        try:
            counters(rules)
        except RulesError as error:
            raise self._fault(method, str(error)) from None

    def _fault(self, method: str, explanation: str) -> GameFailed:
        return GameFailed(self.rules.name, explanation, line_of(type(self.rules), method))


def line_of(kind: type[Rules], method: str) -> str:
    """Where an author's method begins."""
    code = getattr(kind, method).__code__
    return f"{PurePath(code.co_filename).name}, line {code.co_firstlineno}"
