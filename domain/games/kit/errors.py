"""What is said when a game's own code is at fault."""

import traceback
from pathlib import Path

from drey.domain.refusals import Cause, Refusal

_DREY = __name__.partition(".")[0]


class RulesError(Exception):
    """A game's code asked the kit for what it must not, such as a card that is face down."""


class GameFailed(Refusal):
    """A game's code raised. `detail` is for players, so it leaves out the error's own words,
    which may name a hidden card. They are in `explanation`, for the author and the operator.
    """

    def __init__(self, game: str, explanation: str, line: str) -> None:
        where = f" at {line}" if line else ""
        super().__init__(Cause.GAME_FAILED, f"the rules of {game} failed{where}")
        self.args = game, explanation, line
        self.explanation = explanation
        self.line = line


def failure(game: str, error: Exception) -> GameFailed:
    if isinstance(error, GameFailed):
        return error
    return GameFailed(game, summary(error), authors_line(error))


def summary(error: BaseException) -> str:
    if isinstance(error, RulesError):
        return str(error)
    return f"{type(error).__name__}: {error}" if str(error) else type(error).__name__


def authors_line(error: BaseException) -> str:
    """The last line on the way to it that is in the first file which is not Drey's or Python's."""
    places = [
        (frame.f_code.co_filename, number)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").partition(".")[0] not in (_DREY, "importlib")
    ]
    own = [(file, number) for file, number in places if file == places[0][0]]
    return f"{Path(own[-1][0]).name}, line {own[-1][1]}" if own else ""
