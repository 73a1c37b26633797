"""Lists that go newest first: sorted sets whose members are a prefix and a place, sorted as text.

A place is also the cursor from which the next page goes on.
"""

import re

from drey.domain.terms import Millis
from drey.store.errors import BadCursor
from drey.store.redis.link import Link, text_of

CURSOR_PATTERN = r"^[0-9]{13}\.[A-Za-z0-9_-]{1,64}$"


def place_of(created_at: Millis, id: str) -> str:
    return f"{created_at:013}.{id}"


def id_at(place: str) -> str:
    return place.partition(".")[2]


async def newest(link: Link, key: str, prefix: str, cursor: str | None, most: int) -> list[str]:
    """The places under a prefix that follow the cursor. Raises `BadCursor`."""
    if cursor is not None and not re.fullmatch(CURSOR_PATTERN, cursor):
        raise BadCursor
    span = (f"({prefix}{cursor or '~'}", f"({prefix}", "BYLEX", "REV", "LIMIT", 0, most)
    return [text_of(each).removeprefix(prefix) for each in await link.call("ZRANGE", key, *span)]
