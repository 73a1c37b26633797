"""The answers to keyed requests that no stream's entry can hold, because they appended nothing.

Such a request costs its sender nothing, so only the newest few of each subject are kept.
"""

from drey.store.ids import DIGEST_BYTES
from drey.store.log.entries import Retry
from drey.store.redis import keys
from drey.store.redis.link import Link, Script

MOST_NOTES = 64
_KEPT_SECONDS = 86400
_KEEP = Script("keep_retry_note")


class RetryNotes:
    """The notes on each subject of one kind. Finding or keeping one may raise `KeyReused`."""

    def __init__(self, link: Link, kind: str) -> None:
        self._link = link
        self._kind = kind

    async def find(self, id: str, retry: Retry) -> str | None:
        if not keys.STREAM_ID.fullmatch(id):
            return None
        notes = await self._link.call("LRANGE", keys.retry_notes(id, self._kind), 0, -1)
        return next((_answer_in(note, retry) for note in notes if note.startswith(retry.key)), None)

    async def keep(
        self, id: str, retry: Retry, answer: str = "", *, replacing: str | None = None
    ) -> str:
        """The answer that stands, which is another if a copy of the request was quicker."""
        replaced = b"" if replacing is None else _note(retry, replacing)
        arguments = retry.key, _note(retry, answer), replaced, MOST_NOTES, _KEPT_SECONDS
        touched = [keys.retry_notes(id, self._kind)]
        return _answer_in(await self._link.run(_KEEP, touched, *arguments, durable=True), retry)

    async def forget(self, id: str, retry: Retry, answer: str) -> None:
        await self._link.call("LREM", keys.retry_notes(id, self._kind), 1, _note(retry, answer))


def _note(retry: Retry, answer: str) -> bytes:
    return bytes(retry) + answer.encode()


def _answer_in(note: bytes, retry: Retry) -> str:
    retry.require_same(note[DIGEST_BYTES : 2 * DIGEST_BYTES])
    return note[2 * DIGEST_BYTES :].decode()
