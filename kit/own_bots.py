"""Other people's bots: finding one by its name, and asking it for a move."""

import reprlib
import traceback
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from drey.domain.games.kit.errors import summary
from drey.domain.loading import load_named
from drey.kit.match import Turn
from drey.kit.plain import Json, plain

OwnBot = Callable[[Turn], Mapping[str, Any]]

_MOVES_LISTED = 3


class BotError(Exception):
    """A bot raised, or gave no legal move. `trace` has the bot's own frames, if it raised."""

    def __init__(self, message: str, trace: str = "") -> None:
        super().__init__(message, trace)
        self.message = message
        self.trace = trace

    def __str__(self) -> str:
        return self.message


@cache
def load(name: str) -> OwnBot:
    """`FILE.py:NAME` or `MODULE:NAME`. Raises `ValueError`, with one line that names the cause."""
    found = load_named(name, "bot.py:play")
    if isinstance(found, type) or not callable(found):
        kind = "a class" if isinstance(found, type) else f"of type {type(found).__name__}"
        raise ValueError(f"{name} is {kind}; a bot is a function or an object that takes a turn")
    bot: OwnBot = found
    return bot


def ask(bot: OwnBot, turn: Turn) -> Json:
    """The bot's move, as it stands in `legal_moves`. Raises `BotError`."""
    legal: list[Json] = plain(turn.legal_moves)  # The bot may change the turn's own list.
    try:
        answer = bot(turn)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        frames = error.__traceback__ and error.__traceback__.tb_next
        trace = "".join(traceback.format_exception(type(error), error, frames))
        raise BotError(f"raised {summary(error)}", trace) from error
    try:
        return legal[legal.index(plain(answer))]
    except (TypeError, ValueError, RecursionError):
        choices = ", ".join(map(str, legal[:_MOVES_LISTED])) + ", ..." * (
            len(legal) > _MOVES_LISTED
        )
        given = reprlib.repr(answer)
        raise BotError(f"returned {given}, which is not in turn.legal_moves: {choices}") from None
