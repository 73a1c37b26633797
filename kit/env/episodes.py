"""One game of an environment, from its deal to its end."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, partial
from typing import Any, cast

import numpy as np

from drey.domain.games.dice import Dice
from drey.domain.games.position import CHANCE, OVER, Position
from drey.domain.record.facts import MoveMade
from drey.domain.record.secret import Secret
from drey.domain.shapes import Fact, Move
from drey.domain.table.local import LocalTable
from drey.domain.table.unhashed import UnhashedTable
from drey.domain.terms import Seat
from drey.kit.env.spaces import INT8, Observation, Spaces
from drey.kit.players import LocalPlayers, Player


class Episode(ABC):
    """The game that the waiting table would play with this seed."""

    position: Position
    observe: Callable[[Seat], Observation]

    def __init__(
        self, waiting: LocalTable, seed: int, bots: Mapping[Seat, Player], spaces: Spaces
    ) -> None:
        self.seed = seed
        self._waiting = waiting
        self._game = waiting.table.game
        self._secret = Secret.from_seed(seed)
        self._bots = bots
        self._spaces = spaces
        self._codes: list[int] = []
        self._begin()

    @abstractmethod
    def _begin(self) -> None:
        """Sets `observe`, and `position` to that of the first decision."""

    @abstractmethod
    def make(self, code: int) -> None:
        """Makes a move, with the shuffles that follow it. Refuses an illegal one."""

    @property
    def moves(self) -> list[Move]:
        return [self._game.move_of(code) for code in self._codes]

    def play(self, move: Move) -> None:
        self._game.check_move(self.position, move)
        self.make(cast("int", self._game.code_of(move)))

    def let_bots_play(self) -> None:
        while (seat := self.position.to_move) in self._bots:
            if self._bots[seat] == "random":  # As in `LocalPlayers`, but with no events.
                self.make(self.position.random_move(Dice(self._secret.bot_seed(len(self._codes)))))
            else:
                self.table()
                self.play(self._players.thought().move)

    def table(self) -> UnhashedTable:
        """The same game with its events, brought up to date."""
        local = self._local
        for code in self._codes[local.table.ply :]:
            local.make(self._game.move_of(code), code)
        return local

    @cached_property
    def _local(self) -> UnhashedTable:
        local = UnhashedTable(self._waiting.table, self._secret, self._waiting.events)
        local.start()
        return local

    @cached_property
    def _players(self) -> LocalPlayers:
        return LocalPlayers(self._local, self._bots)


class CompiledEpisode(Episode):
    """Steps the bare position. It makes no events until a bot or a drawing needs them."""

    def _begin(self) -> None:
        self._draws = 0
        first_seat = self._draw(range(self._game.seats), str)[0]
        self.position = self._game.setup(first_seat)
        self._observer = observer = self._spaces.observer_of(self.position)
        for cells in (*observer.cells, observer.mask):
            cells.array = np.frombuffer(cells.array, INT8)
        self.observe = observer.observe
        self._settle()

    def make(self, code: int) -> None:
        if not self._observer.play(code):
            self._game.check_move(self.position, self._game.move_of(code))
        self._codes.append(code)
        if self.position.to_move == CHANCE:
            self._settle()

    def _settle(self) -> None:
        position = self.position
        while position.to_move == CHANCE:
            order = self._draw(position.pile(), partial(self._game.item_name, position))
            self._observer.settle(order)

    def _draw(self, items: Iterable[int], name_of: Callable[[int], str]) -> list[int]:
        """The table's next draw, as its referee would make it."""
        self._draws += 1
        return self._secret.shuffled_by_name(
            self._draws - 1, self._waiting.table.entropy, items, name_of
        )


class EventEpisode(Episode):
    """Makes each observation from the seat's filtered events and view, so it suits any game."""

    def _begin(self) -> None:
        self.position = self._local.table.in_play
        first_seat, seats = self.position.first_seat, range(self.position.seats)
        self._memories = [self._spaces.blank(seat, first_seat) for seat in seats]
        # Each memorable fact, and what onlookers see of it if it is a move.
        self._memorable: list[tuple[Fact, Any]] = []
        self._sifted = 0
        self._heard = [0 for _ in seats]
        self.observe = self._observe

    def make(self, code: int) -> None:
        move = self._game.move_of(code)
        if code not in self.position.legal_moves():
            self._game.check_move(self.position, move)
        self._codes.append(code)
        self._local.make(move, code)

    def _observe(self, seat: Seat) -> Observation:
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
