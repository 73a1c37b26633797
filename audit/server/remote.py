"""All that an audit asks of a server. It follows no redirect, and no address in an answer."""

from collections.abc import Iterator
from http import HTTPStatus
from typing import Generic, TypeVar
from urllib.parse import quote, urlencode

import msgspec
from msgspec import Struct

from drey.audit.reading.fetching import Unfetched, fetch
from drey.audit.reading.kept import read_keys
from drey.audit.reading.links import server_of, without_login
from drey.audit.report import Unreadable
from drey.audit.server.findings import Evidence, LedgerFault
from drey.domain.ledger.merkle import HASH_BYTES
from drey.domain.ledger.tiles import ENTRIES, Tile, unbundled
from drey.domain.record.codec import specialised

T = TypeVar("T")

MOST_BYTES = 2 * 2**20
MOST_HISTORY_BYTES = 24 * 2**20
DOWNLOAD_SECONDS = 60.0
_SIGNATURES = "\n\n— "


class Page(Struct, Generic[T]):
    items: list[T]
    next: str | None = None
    model: str | None = None
    """Only a leaderboard has one."""


class Remote:
    def __init__(self, url: str, jobs: int) -> None:
        self._url = server_of(url)
        self._jobs = jobs
        self.shown = without_login(self._url)

    def checkpoint(self) -> str:
        try:
            note = self._get("ledger/checkpoint").decode(errors="replace")
        except Unfetched as error:
            if error.status != HTTPStatus.NOT_FOUND:
                raise
            note = ""
        if _SIGNATURES not in note:
            raise Unreadable("there is no ledger here: this is no Drey")
        return note

    def keys(self) -> list[str]:
        content = self._get("keys")
        try:
            return read_keys(content)
        except ValueError as error:
            raise Unreadable(f"/v1/keys: {error}") from error

    def tile(self, tile: Tile) -> bytes:
        """Of the right shape. Only a path to a checkpoint's root shows that it is the true one."""
        content = self._get(f"ledger/{tile.path}")
        try:
            if tile.level == ENTRIES:
                width: float = len([entry.decode() for entry in unbundled(content)])
            else:
                width = len(content) / HASH_BYTES
            if width != tile.width:
                raise ValueError(f"it holds {width:g} items, not {tile.width}")
        except ValueError as error:
            detail = f"{tile.path} is malformed: {error}"
            raise LedgerFault(Evidence(kind="tiles", detail=detail)) from error
        return content

    def history(self, table_id: str) -> bytes:
        return self._get(f"tables/{table_id}/history", MOST_HISTORY_BYTES)

    def await_entries(self, table_id: str) -> None:
        """A server holds back a proof until the ledger has caught up with its table."""
        self._get(f"tables/{quote(table_id, safe='')}/proof")

    def json(self, path: str, shape: type[T], **query: object) -> T:
        given = urlencode({name: value for name, value in query.items() if value is not None})
        content = self._get(f"{path}?{given}" if given else path)
        try:
            return msgspec.json.decode(content, type=shape)
        except (ValueError, RecursionError) as error:
            raise Unreadable(f"/v1/{path}: this is no answer of Drey's: {error}") from error

    def pages(self, path: str, shape: type[T], limit: int, most: int) -> Iterator[Page[T]]:
        cursor = None
        for _ in range(most):
            page = self.json(path, specialised(Page, shape), limit=limit, cursor=cursor)
            yield page
            if (cursor := page.next) is None:
                return
        raise Unreadable(f"/v1/{path}: it goes on past {most:,} pages, more than it can have")

    def _get(self, path: str, most_bytes: int = MOST_BYTES) -> bytes:
        url, seconds = f"{self._url}/v1/{path}", DOWNLOAD_SECONDS
        try:
            # Each process stops short of the limit by as many calls as the others may have begun.
            return fetch(url, most_bytes, seconds, redirects=False, reserve=self._jobs)
        except Unreadable as error:
            status = error.status if isinstance(error, Unfetched) else None
            raise Unfetched(f"/v1/{path:.200}: {error}", status) from error
