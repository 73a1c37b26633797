"""What makes an episode's moves and observations."""

from typing import Any, Protocol

from drey.domain.games.position import OVER, Position
from drey.domain.record.facts import MoveMade
from drey.domain.shapes import Fact
from drey.domain.table.unhashed import UnhashedTable
from drey.domain.terms import Seat
from drey.kit.env.spaces import Observation, Spaces


class Stepper(Protocol):
    position: Position
    """Always at a decision, or over."""
    codes: list[int]
    """The moves so far."""

    def make(self, code: int) -> None:
        """Makes a move, with the shuffles that follow it. Refuses an illegal one."""

    def observe(self, seat: Seat) -> Observation: ...


class EventStepper:
    """Makes each observation from the seat's filtered events and view, so it suits any game."""

    def __init__(self, local: UnhashedTable, spaces: Spaces) -> None:
        self.position = local.table.in_play
        self.codes: list[int] = []
        self._local = local
        self._game = local.table.game
        self._spaces = spaces
        first_seat, seats = self.position.first_seat, range(self.position.seats)
        self._memories = [spaces.blank(seat, first_seat) for seat in seats]
        # Each memorable fact, and what onlookers see of it if it is a move.
        self._memorable: list[tuple[Fact, Any]] = []
        self._sifted = 0
        self._heard = [0 for _ in seats]

    def make(self, code: int) -> None:
        move = self._game.move_of(code)
        if code not in self.position.legal_moves():
            self._game.check_move(self.position, move)
        self.codes.append(code)
        self._local.make(move, code)

    def observe(self, seat: Seat) -> Observation:
        position = self.position
        to_move = None if position.to_move == OVER else position.to_move
        legal = position.legal_moves() if to_move == seat else ()
        state = self._game.state(position, seat)
        return self._spaces.observation(self._memory_of(seat), seat, state, to_move, legal)

    def _memory_of(self, seat: Seat) -> bytearray:
        encoding, events, memory = self._spaces.encoding, self._local.events, self._memories[seat]
        for event in events[self._sifted :]:
            if encoding.is_memorable(fact := event.data):
                self._memorable.append(
                    (fact, fact.seen_by(None) if type(fact) is MoveMade else None)
                )
        for fact, onlooking in self._memorable[self._heard[seat] :]:
            is_anothers = onlooking is not None and onlooking.seat != seat
            encoding.remember(memory, seat, onlooking if is_anothers else fact.seen_by(seat))
        self._sifted, self._heard[seat] = len(events), len(self._memorable)
        return memory
