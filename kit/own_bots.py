"""Other people's bots: finding one by its name, and asking it for a move."""

import reprlib
import sys
import traceback
from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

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
    source, _, attribute = name.rpartition(":")
    if not source or not attribute:
        raise ValueError(f"{name!r} must be FILE.py:NAME or MODULE:NAME, such as bot.py:play")
    found: Any = _imported(source)
    for part in attribute.split("."):
        if not hasattr(found, part):
            raise ValueError(f"{source} has no {attribute!r}{_offers(found)}")
        found = getattr(found, part)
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
    except (Exception, SystemExit) as error:
        frames = error.__traceback__ and error.__traceback__.tb_next
        trace = "".join(traceback.format_exception(type(error), error, frames))
        raise BotError(f"raised {_summary(error)}", trace) from error
    try:
        return legal[legal.index(plain(answer))]
    except (TypeError, ValueError, RecursionError):
        choices = ", ".join(map(str, legal[:_MOVES_LISTED])) + ", ..." * (
            len(legal) > _MOVES_LISTED
        )
        given = reprlib.repr(answer)
        raise BotError(f"returned {given}, which is not in turn.legal_moves: {choices}") from None


def _imported(source: str) -> ModuleType:
    is_file = source.lower().endswith(".py")
    path = Path(source).expanduser().resolve()
    if is_file and not path.is_file():
        raise ValueError(f"there is no file {source}")
    # As with `python`, a file finds what lies beside it, and a module what is in this folder.
    sys.path.append(str(path.parent if is_file else Path.cwd()))
    try:
        return _from_file(path) if is_file else import_module(source)
    except (Exception, SystemExit) as error:
        raise ValueError(f"{source} does not import: {_summary(error)}{_place(error)}") from error


@cache
def _from_file(path: Path) -> ModuleType:
    # Two bots may both be in a `bot.py`, and one may be in a `random.py`.
    name = f"drey_bot_{len(sys.modules)}"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    SourceFileLoader(name, str(path)).exec_module(module)
    return module


def _summary(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}" if str(error) else type(error).__name__


def _place(error: BaseException) -> str:
    """The first line of the user's own code on the way to it. A `SyntaxError` names its own."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.name == "<module>"]
    return f" ({Path(own[0].filename).name}, line {own[0].lineno})" if own else ""


def _offers(module: object) -> str:
    home = getattr(module, "__name__", None)
    names = [
        name
        for name, value in getattr(module, "__dict__", {}).items()
        if callable(value) and getattr(value, "__module__", None) == home and name[0] != "_"
    ]
    return f"; it defines {', '.join(names)}" if names else ""
