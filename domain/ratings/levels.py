"""The built-in levels' ratings, as `python -m benchmarks.ratings` fits them to real games.

A row is part of the model: changing one changes old ratings, and so needs a new `MODEL`.
"""

from drey.domain.terms import Level

FIRST_RATED_BOTS = 2
"""Ratings began with this version, so an entry that names none was played against it."""

LEVEL_RATINGS: dict[tuple[str, int], dict[Level, int]] = {
    ("nuts", 1): {"easy": 1347, "medium": 1500, "hard": 1547, "master": 1603},
    ("squirrels", 1): {"easy": 1179, "medium": 1500, "hard": 1776, "master": 1988},
    ("truffles", 1): {"easy": 1108, "medium": 1500, "hard": 1728, "master": 1894},
    ("nuts", 2): {"easy": 1385, "medium": 1500, "hard": 1588, "master": 1623},
    ("squirrels", 2): {"easy": 1276, "medium": 1500, "hard": 1763, "master": 2028},
    ("truffles", 2): {"easy": 938, "medium": 1500, "hard": 1814, "master": 2001},
}
"""By game and bot version."""

_UNFITTED: dict[Level, int] = {"easy": 1300, "medium": 1500, "hard": 1600, "master": 1700}


def level_ratings(game: str, bot_version: int | None = None) -> dict[Level, int]:
    """Those of the newest bots, unless a version is given."""
    rows = {version: row for (id, version), row in LEVEL_RATINGS.items() if id == game}
    return rows.get(bot_version or max(rows, default=0), _UNFITTED)
