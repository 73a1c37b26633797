"""A real server whose operator cheats, from a proxy in front of it and from within its Redis.

    with Server(folder) as server, Dishonest(server) as front:
        front.cheat = "late_secret"     # a name in CHEATS, or None to be honest again
        ...                             # play at front.url
        assert front.cheated            # the ids of the tables at which it has cheated

Any number of fronts can share one server, and each has an address of its own.
"""

from tests.dishonest.cheats import CHEATS
from tests.dishonest.front import Dishonest

__all__ = ["CHEATS", "Dishonest"]
