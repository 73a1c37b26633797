"""Whether this Drey has the very rules that a history of a game from outside was played by.

Other rules prove a history sound if they lead to the same events, and nothing if they do not.
"""

from contextlib import suppress
from typing import Any

import msgspec

from drey.domain.catalog import GAMES
from drey.domain.games.game import Package


def other_package(game_id: Any, named: Any) -> str | None:
    """What an auditor is told, if a first event's `game` and `package` are not those here."""
    package = None
    with suppress(msgspec.ValidationError):
        package = msgspec.convert(named, Package, from_attributes=True)
    if package is None or not isinstance(game_id, str):
        return None
    game = GAMES.get(game_id)
    if game is not None and game.package in (None, package):
        return None
    own = f"has them from {game.package}" if game else "lacks them"
    return (
        f"the rules of {game_id[:40]!r} are from {package}, and this Drey {own}: "
        "if you trust that code, install it or give it with --game, or in Python to drey.add_game"
    )
