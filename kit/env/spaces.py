"""One kind of table's actions and observations as NumPy sees them."""

from collections.abc import Iterable
from importlib import import_module
from typing import Any, TypedDict, cast

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from drey.ai.learning.actions import NO_ACTION, Actions
from drey.ai.learning.observer import Observer
from drey.domain.games.game import AnyGame
from drey.domain.games.position import Position
from drey.domain.refusals import Cause, Refusal
from drey.domain.shapes import State
from drey.domain.terms import Seat
from drey.kit.env.encoding import Encoding

_INT8 = np.dtype(np.int8)


class Observation(TypedDict):
    observation: NDArray[np.int8]
    action_mask: NDArray[np.int8]


class Spaces:
    def __init__(self, game: AnyGame) -> None:
        self.encoding: Encoding[Any, Any] = import_module(game.encoding).ENCODING(game)
        self.actions = [
            Actions([cast("int", game.code_of(move)) for move in self.encoding.actions(seat)])
            for seat in range(game.seats)
        ]
        self._starts = {name: field.start for name, field in self.encoding.fields.items()}
        self.size = len(self.actions[0].moves)

    def action_space(self) -> "spaces.Discrete[np.int64]":  # Generic from Gymnasium 1.2.2 on.
        return spaces.Discrete(self.size)

    def observation_space(self) -> spaces.Space[Any]:
        fields = self.encoding.fields.values()
        high = np.repeat([field.high for field in fields], [f.stop - f.start for f in fields])
        return spaces.Dict(
            observation=spaces.Box(0, high.astype(np.int8), dtype=np.int8),
            action_mask=spaces.Box(0, 1, (self.size,), np.int8),
        )

    def action_of(self, code: int | None, seat: Seat) -> int:
        if code is None or (action := self.actions[seat].action_of(code)) == NO_ACTION:
            raise Refusal(Cause.ILLEGAL_MOVE, f"no action stands for this move of seat {seat}")
        return action

    def observer_of(self, position: Position) -> Observer:
        """For a position that is not dealt yet, of a game that has an observer."""
        kind = cast("type[Observer]", self.encoding.observer)
        observer = kind(position, self._starts, self.encoding.size, self.actions[0])
        for cells in (*observer.cells, observer.mask):
            cells.array = np.frombuffer(cells.array, _INT8)
        return observer

    def blank(self, seat: Seat, first_seat: Seat) -> bytearray:
        """A seat's memory before anything has happened."""
        encoding = self.encoding
        memory = bytearray(encoding.size)
        memory[encoding.first_seat + (first_seat - seat) % encoding.seats] = 1
        return memory

    def observation(
        self,
        memory: bytearray,
        seat: Seat,
        state: State,
        to_move: Seat | None,
        legal: Iterable[int],
    ) -> Observation:
        encoding, actions = self.encoding, self.actions[seat]
        cells, mask = memory[:], bytearray(self.size)
        encoding.show(cells, seat, state)
        if to_move is not None:
            cells[encoding.to_move + (to_move - seat) % encoding.seats] = 1
        for code in legal:
            mask[actions.action_of(code)] = 1
        return {
            "observation": np.frombuffer(cells, _INT8),
            "action_mask": np.frombuffer(mask, _INT8),
        }
