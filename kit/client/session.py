"""One client's calls to its server: the address, the tokens, and JSON both ways."""

import re
import uuid
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Mapping
from contextlib import AbstractAsyncContextManager
from typing import Any
from urllib.parse import urlencode

import httpx
import msgspec
from msgspec.structs import replace

from drey.audit.reading.links import TABLE_ID, is_url, server_of
from drey.kit.plain import Json, plain
from drey.transport.connection import SILENT_STREAM_SECONDS, Call, Connection
from drey.transport.errors import BadAnswer
from drey.transport.proxies import PORTS

Say = Callable[[str], object]
Ref = str | Mapping[str, Any]
"""A table or a tournament: its id, an answer that has its `id`, or a feed's item."""

_SILENT_SECONDS = 15
# What comes first may be a byte-order mark, in whichever encoding the file was read.
_TOKEN = re.compile(r"""[^!-~]*["']?(?:bearer +)?([!#-&(-~]{1,256})["']?\s*""", re.IGNORECASE)
_OF_A_TABLE = re.compile("/tables/([^/]++)(?!/claim)")
"""Where a guest's token is sent. A claim is the player's."""


class Session:
    """Paths are under `/v1`. A query parameter that is None is left out."""

    def __init__(self, url: str, token: str | None, patience: float | None, warn: Say) -> None:
        self.url = _address(url)
        self.token = None if token is None else _token(token)
        self.seat_tokens: dict[str, str] = {}
        self.connection = Connection(warn)
        self._patience = patience

    def token_at(self, table_id: str) -> str | None:
        return self.seat_tokens.get(table_id, self.token)

    async def get(self, path: str, *, for_ever: bool = False, **query: Any) -> Json:
        call = self._call("GET", path, query)
        return self.decoded(
            await self.connection.fetch(replace(call, patience=None) if for_ever else call)
        )

    async def download(self, path: str) -> bytes:
        return await self.connection.fetch(self._call("GET", path, {}))

    async def send(
        self, method: str, path: str, body: object = None, *, keyed: bool = True, **query: Any
    ) -> Json:
        """The key makes a POST safe to send again. Moves and the cut are safe without one."""
        call = self._call(method, path, query)
        if method == "POST":
            call = _with_json(call, plain(body or {}))
            if keyed:
                call = replace(call, headers={**call.headers, "Idempotency-Key": str(uuid.uuid4())})
        return self.decoded(await self.connection.fetch(call) or b"{}")

    async def send_moves(self, moves: list[Json]) -> Json:
        call = _with_json(self._call("POST", "/me/moves", {}), {"moves": moves})
        return self.decoded(await self.connection.fetch(replace(call, paced_as=len(moves))))

    async def send_form(self, path: str, **form: str) -> Json:
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        call = replace(self._call("POST", path, {}), headers=headers, body=urlencode(form).encode())
        return self.decoded(await self.connection.fetch(call))

    async def pages(self, path: str, **query: Any) -> AsyncGenerator[Json, None]:
        while True:
            page = await self.get(path, limit=100, **query)
            for item in page["items"]:
                yield item
            if page["next"] is None:
                return
            query["cursor"] = page["next"]

    def stream(self, path: str, **query: Any) -> AbstractAsyncContextManager[AsyncIterator[bytes]]:
        call = self._call("GET", path, query)
        return self.connection.stream(
            replace(call, patience=None, silent_seconds=SILENT_STREAM_SECONDS)
        )

    def decoded(self, body: bytes) -> Json:
        try:
            return msgspec.json.decode(body, type=Json)
        except (ValueError, RecursionError):
            raise BadAnswer(f"{self.url} is no Drey: it answers with no JSON object") from None

    def _call(self, method: str, path: str, query: Json) -> Call:
        given = {
            name: str(value).lower() if isinstance(value, bool) else value
            for name, value in query.items()
            if value is not None
        }
        table = _OF_A_TABLE.match(path)
        token = self.token_at(table[1]) if table else self.token
        return Call(
            method,
            f"{self.url}/v1{path}{'?' if given else ''}{urlencode(given)}",
            {"Authorization": f"Bearer {token}"} if token else {},
            patience=self._patience,
            silent_seconds=_SILENT_SECONDS + (query.get("wait") or 0),
            paced_as=1,
        )


def id_of(ref: Ref) -> str:
    """Checked, since it goes into addresses and the names of files."""
    found = ref if isinstance(ref, str) else ref.get("id", ref.get("table_id"))
    if not isinstance(found, str) or not re.fullmatch(TABLE_ID, found):
        raise ValueError(f"{found!r:.80} is not an id")
    return found


def require_view(view: object) -> None:
    if not isinstance(view, Mapping) or "id" not in view:
        raise ValueError("this call takes a view: what `view` gives, or a feed item's `view`")


def _with_json(call: Call, body: Json) -> Call:
    headers = {**call.headers, "Content-Type": "application/json"}
    return replace(call, headers=headers, body=msgspec.json.encode(body))


def _address(url: str) -> str:
    try:
        parts = httpx.URL(address := server_of(url))
    except httpx.InvalidURL as error:
        raise ValueError(f"the url is not an address: {error}") from error
    if not is_url(url) or not parts.host or (parts.port or 0) not in PORTS:
        raise ValueError("the url must be a server's address, such as http://127.0.0.1:8000")
    if parts.userinfo:
        raise ValueError("the url cannot hold a login, since the token takes its place")
    return address


def _token(given: str) -> str:
    if not (found := _TOKEN.fullmatch(given)):
        raise ValueError("the token must be the `token` that the server gave, which is one word")
    return found[1]
