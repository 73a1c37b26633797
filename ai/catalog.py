"""Finding a game's bots: `VERSIONS` in the `levels` module of the package that the game names."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module

from drey.ai.search.levels import Levels
from drey.domain.catalog import game_named


def versions_of(game_id: str) -> range:
    """Every version that can play this game."""
    game = game_named(game_id)
    return range(game.oldest_bot_version, game.bot_version + 1)


def levels_of(game_id: str, version: int | None = None) -> Levels:
    """Those of the game's newest bots, unless a version is given."""
    return _changes(game_id)[last_changed(game_id, version)]


def last_changed(game_id: str, version: int | None = None) -> int:
    """The version whose bots play this game in that one."""
    version = version or game_named(game_id).bot_version
    return max(changed for changed in _changes(game_id) if changed <= version)


@cache
def _changes(game_id: str) -> Mapping[int, Levels]:
    changes: Mapping[int, Levels] = import_module(f"{game_named(game_id).bots}.levels").VERSIONS
    return changes
