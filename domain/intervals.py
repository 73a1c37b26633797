"""How far a share of wins may be from the true one."""

from math import sqrt

_Z95 = 1.959964


def wilson(wins: float, games: int) -> tuple[float, float]:
    """The 95% score interval, sound near 0 and 1. Part wins leave it on the safe side."""
    centre = wins + _Z95**2 / 2
    spread = _Z95 * sqrt(wins * (games - wins) / games + _Z95**2 / 4)
    total = games + _Z95**2
    return max(0.0, round((centre - spread) / total, 4)), round((centre + spread) / total, 4)
