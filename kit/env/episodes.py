"""One game of an environment, from its deal to its end."""

from collections.abc import Mapping
from functools import cached_property
from typing import cast

from drey.ai.learning.stepper import CompiledStepper
from drey.domain.games.dice import Dice
from drey.domain.record.secret import Secret
from drey.domain.shapes import Move
from drey.domain.table.local import LocalTable
from drey.domain.table.unhashed import UnhashedTable
from drey.domain.terms import Seat
from drey.kit.env.spaces import Spaces
from drey.kit.env.steppers import EventStepper, Stepper
from drey.kit.players import LocalPlayers, Player


class Episode:
    """The game that the waiting table would play with this seed.

    One that has an observer makes no events until a bot or a drawing needs them.
    """

    def __init__(
        self, waiting: LocalTable, seed: int, bots: Mapping[Seat, Player], spaces: Spaces
    ) -> None:
        self.seed = seed
        self._waiting = waiting
        self._game = game = waiting.table.game
        self._secret = secret = Secret.from_seed(seed)
        self._bots = bots
        self.stepper: Stepper = (
            CompiledStepper(game, secret, waiting.table.entropy, spaces.observer_of)
            if spaces.encoding.observer
            else EventStepper(self._local, spaces)
        )
        self.position = self.stepper.position

    @property
    def moves(self) -> list[Move]:
        return [self._game.move_of(code) for code in self.stepper.codes]

    def play(self, move: Move) -> None:
        self._game.check_move(self.position, move)
        self.stepper.make(cast("int", self._game.code_of(move)))

    def let_bots_play(self) -> None:
        while (seat := self.position.to_move) in self._bots:
            if self._bots[seat] == "random":  # As in `LocalPlayers`, but with no events.
                dice = Dice(self._secret.bot_seed(len(self.stepper.codes)))
                self.stepper.make(self.position.random_move(dice))
            else:
                self.table()
                self.play(self._players.thought().move)

    def table(self) -> UnhashedTable:
        """The same game with its events, brought up to date."""
        local = self._local
        for code in self.stepper.codes[local.table.ply :]:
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
