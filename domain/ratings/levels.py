"""The built-in levels' ratings, as `python -m benchmarks.ratings` fits them to real games.

Each game describes its own rows. A row is part of the model: changing one changes old ratings, and
so needs a new `MODEL`.
"""

from drey.domain.catalog import GAMES
from drey.domain.terms import Level

FIRST_RATED_BOTS = 2
"""Ratings began with this version, so an entry that names none was played against it."""

_UNFITTED: dict[Level, int] = {"easy": 1300, "medium": 1500, "hard": 1600, "master": 1700}
"""For every game from outside, so that a process which lacks the game still rates it alike."""


def level_ratings(game: str, bot_version: int | None = None) -> dict[Level, int]:
    """Those of the newest bots, unless a version is given."""
    rows = GAMES[game].level_ratings if game in GAMES else {}
    return rows.get(bot_version or max(rows, default=0), _UNFITTED)
