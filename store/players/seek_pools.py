"""For each pool of seeks, the id of the table that is filling."""

from drey.store.log.retry_notes import RetryNotes
from drey.store.redis import keys
from drey.store.redis.link import Link, Script, text_of

_SWAP = Script("compare_and_set")


class SeekPools:
    """An id is empty if the pool has had no table."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self.retry_notes = RetryNotes(link, "seeker")
        """By player: the table to which each of their keyed seeks was sent."""

    async def current(self, pool: str) -> str:
        stored: bytes = await self._link.call("GET", keys.seek_pool(pool)) or b""
        if stored and not keys.STREAM_ID.fullmatch(text_of(stored)):  # It is damaged.
            stored = await self._link.run(_SWAP, [keys.seek_pool(pool)], stored, "")
        return text_of(stored)

    async def replace(self, pool: str, expected: str, new: str) -> str:
        """The id that stands, which is another if somebody else was quicker."""
        touched = [keys.seek_pool(pool)]
        standing: bytes = await self._link.run(_SWAP, touched, expected, new, durable=True)
        return text_of(standing)
