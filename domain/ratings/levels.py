"""Where the built-in levels stand. A row never changes, or old ratings could not be recomputed.

The rows are fitted from the ladder's two-seat matches: see docs/ratings.md.
"""

from drey.domain.terms import Level

LEVEL_RATINGS: dict[tuple[str, int], dict[Level, int]] = {
    ("nuts", 1): {"easy": 1347, "medium": 1500, "hard": 1547, "master": 1603},
    ("squirrels", 1): {"easy": 1358, "medium": 1500, "hard": 1590, "master": 1675},
    ("truffles", 1): {"easy": 1148, "medium": 1500, "hard": 1673, "master": 1788},
    ("nuts", 2): {"easy": 1379, "medium": 1500, "hard": 1581, "master": 1618},
    ("squirrels", 2): {"easy": 1371, "medium": 1500, "hard": 1635, "master": 1782},
    ("truffles", 2): {"easy": 988, "medium": 1500, "hard": 1745, "master": 1868},
}
"""By game and bot version."""

_UNFITTED: dict[Level, int] = {"easy": 1300, "medium": 1500, "hard": 1600, "master": 1700}


def level_ratings(game: str, bot_version: int | None = None) -> dict[Level, int]:
    """Those of the newest bots, unless a version is given."""
    rows = {version: row for (id, version), row in LEVEL_RATINGS.items() if id == game}
    return rows.get(bot_version or max(rows, default=0), _UNFITTED)
