"""What all lists that come in pages share."""

from typing import Annotated

from msgspec import Meta

from drey.store.redis.places import CURSOR_PATTERN


def cursor_like(pattern: str) -> Meta:
    return Meta(description="The `next` of the page before.", pattern=pattern)


Cursor = Annotated[str, cursor_like(CURSOR_PATTERN)]
NextCursor = Annotated[str | None, Meta(description="The next page's `cursor`; null at the end.")]
