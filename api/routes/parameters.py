"""Path and query parameters that several routes take."""

from typing import Annotated, Any

from litestar.params import PathParameter, QueryParameter

from drey.api.bodies.requests import MOST_SEATS, SAFE_INTEGER
from drey.domain.catalog import GAMES
from drey.domain.terms import Status
from drey.store.redis.paging import CURSOR_PATTERN

LONGEST_WAIT = 60


def whole_number(description: str, least: int = 0, most: int = SAFE_INTEGER) -> QueryParameter:
    # Litestar leaves a minimum of 0 out of the document.
    extra: dict[str, Any] = {"minimum": least}
    return QueryParameter(description=description, ge=least, le=most, schema_extra=extra)


def cursor_like(pattern: str) -> QueryParameter:
    return QueryParameter(description="The `next` of the page before.", pattern=pattern)


TableId = Annotated[
    str, PathParameter(description="The table's id, which is also the invitation to it.")
]
GameId = Annotated[str, PathParameter(description="A game's id.", enum=list(GAMES))]
Handle = Annotated[str, PathParameter(description="A player's handle, in any letter case.")]

Cursor = Annotated[str | None, cursor_like(CURSOR_PATTERN)]
PageLimit = Annotated[int, whole_number("The most items in one page.", 1, 100)]
LongPageLimit = Annotated[int, whole_number("The most items in one page.", 1, 1000)]
InStatus = Annotated[Status | None, QueryParameter(description="Only tables in this status.")]
Wait = Annotated[int, whole_number("The most seconds to wait.", most=LONGEST_WAIT)]
AsSeat = Annotated[
    int | None,
    whole_number("Once the table is over: see it as this seat did.", most=MOST_SEATS - 1),
]
