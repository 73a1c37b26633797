"""Who is calling, and whether a route lets them in.

The middleware finds out who it is, once, and leaves a `Caller` in `request.auth`. A route that
takes a token has one `Access` guard, which both enforces that and states it in the document.
"""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from litestar.connection import ASGIConnection
from litestar.handlers import BaseRouteHandler
from litestar.middleware import AbstractAuthenticationMiddleware, AuthenticationResult
from msgspec import Struct

from drey.api.http.addresses import address_of
from drey.api.http.problems import ProblemError
from drey.domain.players.account import Account
from drey.domain.record.facts import Identity
from drey.services.container import Services
from drey.store.players.accounts import is_players_token
from drey.store.tables.stored_table import Credential

_BEARER = re.compile(r"bearer +([A-Za-z0-9._~+/=-]{1,256})[ \t]*", re.IGNORECASE | re.ASCII)
_LOGIN = re.compile(r"(?:basic|digest|negotiate|ntlm) ", re.IGNORECASE)


class Caller(Struct, frozen=True):
    """With an `account`, the token is that player's. Any other is for its table to check."""

    address: str
    token: str | None = None
    account: Account | None = None

    @property
    def name(self) -> str:
        """Whose limit on running tables applies."""
        return self.address if self.account is None else f"player:{self.account.handle}"

    @property
    def player(self) -> Identity | None:
        return None if self.account is None else self.account.identity

    @property
    def credential(self) -> Credential | None:
        """Who the caller is to a table. None is a spectator."""
        return self.player or self.token

    @property
    def required_token(self) -> str:
        if self.token is None:
            raise ProblemError("token_required", "send your token as `Authorization: Bearer TOKEN`")
        return self.token

    @property
    def required_account(self) -> Account:
        if self.account is None:
            code = "token_required" if self.token is None else "invalid_token"
            raise ProblemError(code, "this takes a player's token, from POST /v1/players")
        return self.account

    @property
    def required_player(self) -> Identity:
        return self.required_account.identity

    @property
    def required_credential(self) -> Credential:
        return self.player or self.required_token


@dataclass(frozen=True)
class Access:
    """A guard that names the token which its route takes."""

    token: Literal["optional", "table", "player"]

    async def __call__(
        self, connection: ASGIConnection[Any, Any, Caller, Any], handler: BaseRouteHandler
    ) -> None:
        if self.token == "player":
            _ = connection.auth.required_account
        elif self.token == "table":
            _ = connection.auth.required_token

    @property
    def security(self) -> list[dict[str, list[str]]]:
        """As OpenAPI says it, where an empty requirement lets in a caller with no token."""
        return [{"token": []}, {}] if self.token == "optional" else [{"token": []}]

    @property
    def problems(self) -> str:
        more = {"optional": "", "table": "token_required not_seated", "player": "token_required"}
        return f"invalid_token token_revoked player_barred {more[self.token]}"


ANYONE = Access("optional")
"""A player, a guest, or with no token a spectator."""
AT_TABLE = Access("table")
"""A player, or a guest with a token of the table in the path."""
PLAYER = Access("player")


@cache
def access_of(handler: BaseRouteHandler) -> Access | None:
    return next((guard for guard in handler.resolve_guards() if isinstance(guard, Access)), None)


class Authentication(AbstractAuthenticationMiddleware):
    """A route with no `Access` guard is public, and passes over whatever token it is sent."""

    async def authenticate_request(
        self, connection: ASGIConnection[Any, Any, Any, Any]
    ) -> AuthenticationResult:
        token = account = None
        if access_of(connection.route_handler):
            token = _bearer_token(connection.headers.get("authorization"))
        if token and is_players_token(token):
            services: Services = connection.app.state.services
            account = await services.accounts.admit(token)
            services.presence.seen(account.handle)
        return AuthenticationResult(account, Caller(address_of(connection.scope), token, account))


def _bearer_token(authorization: str | None) -> str | None:
    """A browser's login is meant for a proxy in front, and leaves its caller a spectator."""
    if authorization is None:
        return None
    if found := _BEARER.fullmatch(authorization):
        return found[1]
    if _LOGIN.match(authorization):
        return None
    raise ProblemError("invalid_token", "`Authorization` must be `Bearer TOKEN`")
