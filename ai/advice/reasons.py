"""Finding a game's reasons: `reasons` in the module of that name, which a game may do without."""

from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from importlib.util import find_spec

from drey.ai.reason import Reason
from drey.domain.games.game import AnyGame
from drey.domain.games.position import Position

_Reasons = Callable[[AnyGame, Position, int, int], Iterable[Reason]]


def reason_for(game: AnyGame, present: Position, played: int, better: int) -> Reason | None:
    """The weightiest that the game has for the one move being better than the other."""
    return next(iter(_reasons_of(game.id)(game, present, played, better)), None)


@cache
def _reasons_of(game_id: str) -> _Reasons:
    name = f"drey.ai.games.{game_id}.reasons"
    reasons: _Reasons = import_module(name).reasons if find_spec(name) else lambda *_: ()
    return reasons
