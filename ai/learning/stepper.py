# drey: compiled
"""A learner's game on the bare position, with no events."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from mypy_extensions import i64

from drey.ai.learning.observer import Observer
from drey.domain.games.game import AnyGame
from drey.domain.games.position import CHANCE, Position
from drey.domain.record.secret import Secret


class CompiledStepper:
    """It draws as the referee of a table with this secret and entropy would."""

    def __init__(
        self,
        game: AnyGame,
        secret: Secret,
        entropy: Sequence[str],
        observer_of: Callable[[Position], Observer],
    ) -> None:
        self._game = game
        self._secret = secret
        self._entropy = entropy
        self._draws = 0
        self.codes: list[int] = []
        self.position: Position = game.setup(self._draw(range(game.seats), str)[0])
        self._observer = observer_of(self.position)
        self._settle()

    def make(self, code: i64) -> None:
        if not self._observer.play(code):
            self._game.check_move(self.position, self._game.move_of(code))
        self.codes.append(code)
        self._settle()

    def observe(self, seat: i64) -> Any:
        return self._observer.observe(seat)

    def _settle(self) -> None:
        position = self.position
        while position.to_move == CHANCE:
            name_of = partial(self._game.item_name, position)
            self._observer.settle(self._draw(list(position.pile()), name_of))

    def _draw(self, items: Iterable[int], name_of: Callable[[int], str]) -> list[int]:
        self._draws += 1
        return self._secret.shuffled_by_name(self._draws - 1, self._entropy, items, name_of)
