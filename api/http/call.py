"""One request, as a handler sees it."""

import asyncio
import random
import re
import time
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from functools import partial
from typing import Any

from litestar.types import Receive

from drey.api.http.answer import Header
from drey.api.http.cors import cors_headers
from drey.api.http.credentials import bearer_token, idempotency_key, players_token
from drey.api.http.decoding import BODY_BYTES
from drey.api.http.problems import ProblemError
from drey.api.http.rate_limits import RateLimit
from drey.api.http.services import Resources
from drey.api.http.waits import Step
from drey.domain.players.account import Account
from drey.domain.record.facts import Identity
from drey.domain.table.commands import Command
from drey.domain.terms import Holder
from drey.services.referee import Outcome
from drey.store.tables.entries import Credential, StoredTable

HALF_CLOSED = "half_closed"
"""Set in the scope, by the server, once the client has closed its side of the connection."""

_HALF_CLOSED_SECONDS = 1.0
_PLAIN_ID = re.compile(rb"[A-Za-z0-9._-]{8,64}")
_NO_SNIFFING = b"x-content-type-options", b"nosniff"


class Call:
    def __init__(self, scope: Any, receive: Receive, services: Resources) -> None:
        self.began = time.perf_counter()
        self.scope = scope
        self.receive = receive
        self.services = services
        self.store = services.store
        self.method: str = scope["method"]
        self.is_head = self.method == "HEAD"
        self.headers: dict[bytes, bytes] = dict(scope["headers"])
        offered = self.headers.get(b"x-request-id")
        if offered and _PLAIN_ID.fullmatch(offered):
            self.request_id = offered.decode()
        else:
            self.request_id = random.randbytes(8).hex()
        self.answer_headers: list[Header] = [
            (b"x-request-id", self.request_id.encode()),
            _NO_SNIFFING,
            *cors_headers(self.headers.get(b"origin"), services.settings.cors_origins),
        ]
        self.path_parameters: dict[str, str] = {}
        self.operation = "other"
        self.streams = False
        self.wants_text = False
        self.problem: str | None = None
        self.is_answered = False
        self.account: Account | None = None

    @staticmethod
    def of(scope: Any) -> "Call":
        call: Call = scope["call"]
        return call

    def path(self, name: str) -> str:
        return self.path_parameters[name]

    @property
    def address(self) -> str:
        peer = self.scope.get("client")
        return self.services.addresses.caller(peer[0] if peer else "", self.scope["headers"])

    @property
    def caller(self) -> str:
        """In whose share of the workers' time this call's bots and advice work."""
        return self.address if self.account is None else f"player:{self.account.handle}"

    @property
    def token(self) -> str | None:
        return bearer_token(self.headers.get(b"authorization"))

    @property
    def required_token(self) -> str:
        if (token := self.token) is None:
            raise ProblemError("token_required", "send your token as `Authorization: Bearer TOKEN`")
        return token

    async def authenticate(self, *, is_required: bool) -> None:
        """Checks a player's token, if that is what was sent. A table checks its own."""
        if token := players_token(self.headers.get(b"authorization")):
            self.account = await self.store.accounts.admit(token)
        elif is_required:
            raise self._no_player()

    @property
    def required_account(self) -> Account:
        if self.account is None:
            raise self._no_player()
        return self.account

    def _no_player(self) -> ProblemError:
        code = "token_required" if self.token is None else "invalid_token"
        return ProblemError(code, "this takes a player's token, from POST /v1/players")

    @property
    def player(self) -> Identity | None:
        return None if self.account is None else self.account.identity

    @property
    def required_player(self) -> Identity:
        return self.required_account.identity

    @property
    def credential(self) -> Credential | None:
        """Who the caller is to a table."""
        return self.player or self.token

    @property
    def required_credential(self) -> Credential:
        return self.player or self.required_token

    def waiting(self, pulse: Step | None = None) -> AbstractAsyncContextManager[None]:
        """Counts as an open stream. Cut short, with no error, if client, token or server goes."""
        refused = None
        if self.account is not None:
            refused = partial(self.store.accounts.until_refused, self.required_token)
        return self.services.waits.held(self.address, self._has_stopped_asking, pulse, refused)

    async def _has_stopped_asking(self) -> None:
        while HALF_CLOSED not in self.scope:
            if (await self.receive())["type"] == "http.disconnect":
                return
        # Nothing tells a client that still reads from one that has left. It gets what is ready.
        await asyncio.sleep(self.began + _HALF_CLOSED_SECONDS - time.perf_counter())

    def retry_key(self, *, is_secret: bool = False) -> str | None:
        return idempotency_key(self.headers.get(b"idempotency-key"), is_secret=is_secret)

    async def spend(self, limit: RateLimit) -> None:
        if self.services.settings.rate_limit:
            await limit.spend(self.store.rates, self.address, self.answer_headers)

    async def open_table(self, opening: Callable[[], Awaitable[Outcome]]) -> Outcome:
        """Has `opening` make a table, as one of the caller's, within the limits on those."""
        await self.spend(self.services.new_tables)
        settings = self.services.settings
        limit = settings.running_limit if settings.rate_limit else None
        return await self.store.callers.open(self.caller, limit, opening)

    async def count_as_running(self) -> None:
        """The table in the path, which may have waited so long that it no longer counts."""
        if (settings := self.services.settings).rate_limit:
            table = (await self.load()).table
            if table.status == "waiting":
                await self.store.callers.admit(self.caller, settings.running_limit, table.id)

    async def spend_for(self, limit: RateLimit, subject: str) -> None:
        """Against a limit that is not the caller's alone, so they are not told what is left."""
        if self.services.settings.rate_limit:
            await limit.spend(self.store.rates, subject, [])

    async def body(self) -> bytes:
        """One that is announced as too large is refused unread."""
        body, size, more = b"", int(self.headers.get(b"content-length", 0)), True
        while more and size <= BODY_BYTES:
            message = await self.receive()
            if message["type"] != "http.request":
                raise ProblemError("malformed_body", "the connection ended before the body did")
            body += message.get("body", b"")
            size, more = len(body), message.get("more_body", False)
        if size > BODY_BYTES:
            raise ProblemError("body_too_large", f"a body may have at most {BODY_BYTES} bytes")
        return body

    async def load(self) -> StoredTable:
        """The table in the path, for a caller whose token, if any, is good for it."""
        who = self.credential
        stored = await self.store.tables.load(self.path("id"))
        stored.holder(who)
        return stored

    async def submit(self, command: Callable[[Holder], Command]) -> Outcome:
        """Hands the token holder's command to the table in the path."""
        return await self.store.referee.submit(
            self.path("id"), self.required_credential, command, retry_key=self.retry_key()
        )
