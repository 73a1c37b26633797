"""Finding a game's bots: `VERSIONS` in the `levels` module of the folder with its id."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module

from drey.ai.search.levels import Levels
from drey.domain.terms import BOT_VERSION


def versions_of(game_id: str) -> range:
    """Every version that can play this game."""
    return range(min(_changes(game_id)), BOT_VERSION + 1)


def levels_of(game_id: str, version: int = BOT_VERSION) -> Levels:
    return _changes(game_id)[last_changed(game_id, version)]


def last_changed(game_id: str, version: int = BOT_VERSION) -> int:
    """The version whose bots play this game in that one."""
    return max(changed for changed in _changes(game_id) if changed <= version)


@cache
def _changes(game_id: str) -> Mapping[int, Levels]:
    changes: Mapping[int, Levels] = import_module(f"drey.ai.games.{game_id}.levels").VERSIONS
    return changes
