"""Who is calling, and whether a route lets them in.

The middleware finds out who it is, once, and leaves a `Caller` in `request.auth`. A route that
takes a token has one `Access` guard, which both enforces that and states it in the document.
It also holds a player's token to the route's scope, which `scope_of` gives.
"""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from litestar.connection import ASGIConnection
from litestar.handlers import BaseRouteHandler, HTTPRouteHandler
from litestar.middleware import AbstractAuthenticationMiddleware, AuthenticationResult
from msgspec import Struct

from drey.api.http.middleware import exchange_of
from drey.api.http.problems import ProblemError
from drey.domain.players.account import Account
from drey.domain.players.scopes import SCOPES, Scope
from drey.domain.record.facts import Identity
from drey.services.container import Services
from drey.store.players.accounts import is_players_token
from drey.store.tables.stored_table import Credential

_BEARER = re.compile(r"bearer +([A-Za-z0-9._~+/=-]{1,256})[ \t]*", re.IGNORECASE | re.ASCII)
_LOGIN = re.compile(r"(?:basic|digest|negotiate|ntlm) ", re.IGNORECASE)
_PLAYED_UNDER = ("tables", "seeks", "tournaments")


class Caller(Struct, frozen=True):
    """With an `account`, the token is that player's. Any other is for its table to check."""

    address: str
    token: str | None = None
    account: Account | None = None
    scopes: tuple[Scope, ...] = SCOPES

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
        if connection.scope.get("method") == "OPTIONS":
            return  # Litestar gives its own OPTIONS a controller's guards, and no authentication.
        if self.token == "player":
            _ = connection.auth.required_account
        elif self.token == "table":
            _ = connection.auth.required_token
        # Not of `handler`, which is a new copy at each request, and would fill the cache.
        if (scope := scope_of(connection.route_handler)) not in connection.auth.scopes:
            has = ", ".join(f"`{each}`" for each in connection.auth.scopes)
            raise ProblemError("insufficient_scope", f"this needs `{scope}`; the token has {has}")

    def security(self, scope: Scope) -> list[dict[str, list[str]]]:
        """As OpenAPI says it, where an empty requirement lets in a caller with no token."""
        return [{"token": [scope]}, {}] if self.token == "optional" else [{"token": [scope]}]

    @property
    def problems(self) -> str:
        more = {"optional": "", "table": "token_required not_seated", "player": "token_required"}
        always = "invalid_token token_revoked token_expired insufficient_scope player_barred"
        return f"{always} {more[self.token]}"


ANYONE = Access("optional")
"""A player, a guest, or with no token a spectator."""
AT_TABLE = Access("table")
"""A player, or a guest with a token of the table in the path."""
PLAYER = Access("player")


@cache
def access_of(handler: BaseRouteHandler) -> Access | None:
    return next((guard for guard in handler.resolve_guards() if isinstance(guard, Access)), None)


@cache
def scope_of(handler: HTTPRouteHandler) -> Scope:
    """The route's own `scope` option, if it has one.

    Otherwise a GET needs `read`, and a change to a table, a seek or a tournament `play`. Any other
    change needs `account`, so that no route is open to other people's programs by oversight.
    """
    if named := handler.opt.get("scope"):
        return SCOPES[SCOPES.index(named)]
    if "GET" in handler.http_methods:
        return "read"
    path = "".join(getattr(layer, "path", "") for layer in handler.ownership_layers)
    subjects = {[*filter(None, f"{path}/{own}".split("/")), ""][1] for own in handler.paths}
    return "play" if subjects.issubset(_PLAYED_UNDER) else "account"


class Authentication(AbstractAuthenticationMiddleware):
    """A route with no `Access` guard is public, and passes over whatever token it is sent."""

    async def authenticate_request(
        self, connection: ASGIConnection[Any, Any, Any, Any]
    ) -> AuthenticationResult:
        address, token = exchange_of(connection.scope).address, None
        if access_of(connection.route_handler):
            token = _bearer_token(connection.headers.get("authorization"))
        if token and is_players_token(token):
            services: Services = connection.app.state["services"]
            account, device = await services.accounts.admit(token)
            services.presence.seen(account.handle)
            return AuthenticationResult(account, Caller(address, token, account, device.scopes))
        return AuthenticationResult(None, Caller(address, token))


def _bearer_token(authorization: str | None) -> str | None:
    """A browser's login is meant for a proxy in front, and leaves its caller a spectator."""
    if authorization is None:
        return None
    if found := _BEARER.fullmatch(authorization):
        return found[1]
    if _LOGIN.match(authorization):
        return None
    raise ProblemError("invalid_token", "`Authorization` must be `Bearer TOKEN`")
