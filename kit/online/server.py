"""Calls to a Drey server, each sent again until it is answered."""

import asyncio
import random
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

import httpx
import msgspec

from drey.kit.plain import Json

Say = Callable[[str], object]

_SILENT_SECONDS = 15.0
_SILENT_STREAM_SECONDS = 45.0
_FIRST_PAUSE_SECONDS = 0.1
_LONGEST_PAUSE_SECONDS = 2.0
_OF_THE_PLAYER = ("token_required", "invalid_token", "token_revoked", "player_barred")


class CannotPlay(Exception):
    """Nothing can be played until somebody sees to it. The message is one line."""


class Problem(Exception):
    """The server's refusal of one call."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(detail)
        self.code = code


class Server:
    """A call raises `Problem` or `CannotPlay`, and waits out any absence of the server."""

    def __init__(self, url: str, token: str, say: Say) -> None:
        self.url = url
        self.trouble = ""
        """Why the server is being waited for, if it is."""
        self._say = say
        self._http = httpx.AsyncClient(
            base_url=f"{url}/v1",
            headers={"Authorization": f"Bearer {token}"},
            timeout=_SILENT_SECONDS,
        )

    async def aclose(self) -> None:
        await self._http.aclose()

    async def get(self, path: str, **query: Any) -> Json:
        return self._json(await self._answer(partial(self._http.get, path, params=query)))

    async def post(self, path: str, body: Json, *, keyed: bool = True) -> Json:
        """The key makes it safe to send again. A move is safe without one."""
        headers = {"Idempotency-Key": str(uuid.uuid4())} if keyed else {}
        sending = partial(self._http.post, path, json=body, headers=headers)
        return self._json(await self._answer(sending))

    async def listed(self, path: str, **query: Any) -> AsyncIterator[Json]:
        while True:
            page = await self.get(path, limit=100, **query)
            for item in page["items"]:
                yield item
            if page["next"] is None:
                return
            query["cursor"] = page["next"]

    @asynccontextmanager
    async def feed(self) -> AsyncIterator[AsyncIterator[Json]]:
        """The player's feed from this moment on. Its items end when the line drops."""
        request = self._http.build_request(
            "GET",
            "/me/feed?after=now",
            headers={"Accept": "text/event-stream"},
            timeout=httpx.Timeout(_SILENT_SECONDS, read=_SILENT_STREAM_SECONDS),
        )
        stream = await self._answer(partial(self._http.send, request, stream=True))
        try:
            yield _items(stream)
        finally:
            await stream.aclose()

    async def _answer(self, sending: Callable[[], Awaitable[httpx.Response]]) -> httpx.Response:
        pause = _FIRST_PAUSE_SECONDS
        while True:
            try:
                answer = await sending()
                if answer.is_success:
                    self._note("")
                    return answer
                await answer.aread()
                self._note(self._passing_trouble(answer))
                asked = answer.headers.get("Retry-After", "")
            except httpx.RequestError as error:
                self._note(str(error) or type(error).__name__)
                asked = ""
            # By chance, so that all of a server's programs do not come back at once.
            await asyncio.sleep((int(asked) if asked.isdecimal() else 0) + pause * random.random())
            pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)

    def _passing_trouble(self, answer: httpx.Response) -> str:
        """Raises if it will not pass."""
        if answer.headers.get("Content-Type", "").startswith("application/problem+json"):
            problem = self._json(answer)
            code, detail = problem.get("code", ""), str(problem.get("detail"))
        else:  # From a proxy, or from something else altogether.
            code, detail = "", f"{answer.status_code} {answer.reason_phrase}"
        if code != "table_damaged" and (answer.is_server_error or answer.status_code in (408, 429)):
            return detail
        if code in _OF_THE_PLAYER and not answer.url.path.count("/v1/tables/"):
            raise CannotPlay(f"the server refuses --token: {detail}")
        if answer.has_redirect_location:
            raise CannotPlay(
                f"{self.url} points to {answer.headers['Location']}; give that as --url"
            )
        if code in ("", "not_found"):
            raise CannotPlay(f"{self.url} is no Drey, or one from before players: {detail}")
        raise Problem(code, detail)

    def _note(self, trouble: str) -> None:
        if bool(trouble) != bool(self.trouble):
            self._say(f"Waiting for the server: {trouble}" if trouble else "The server is back.")
        self.trouble = trouble

    def _json(self, answer: httpx.Response) -> Json:
        try:
            return msgspec.json.decode(answer.content, type=Json)
        except msgspec.DecodeError:
            raise CannotPlay(f"{self.url} is no Drey: it answers with no JSON object") from None


async def _items(stream: httpx.Response) -> AsyncIterator[Json]:
    try:
        async for line in stream.aiter_lines():
            if line.startswith("data:"):
                yield msgspec.json.decode(line.removeprefix("data:"), type=Json)
    except (httpx.RequestError, msgspec.DecodeError):  # The second is a line that was cut short.
        return
