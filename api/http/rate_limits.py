"""Limits on an address over all processes, told in the IETF's RateLimit header fields."""

from collections.abc import Callable
from typing import NamedTuple

from litestar.types import ASGIApp, Receive, Scope, Send

from drey.api.http.middleware import exchange_of
from drey.api.settings import ApiSettings
from drey.store.errors import TooOften


class RateLimit(NamedTuple):
    name: str
    seconds: int
    quota: Callable[[ApiSettings], int]

    async def spend(self, scope: Scope) -> None:
        """Counts this request. Its response says what is left, whether or not it is refused."""
        state = scope["litestar_app"].state
        settings, rates = state["settings"], state["services"].rates
        if not settings.rate_limit:
            return
        exchange, quota = exchange_of(scope), self.quota(settings)
        left = await rates.take(self.name, exchange.address, quota, self.seconds)
        name = b'"%b";' % self.name.encode()
        exchange.headers[:] = (
            *(header for header in exchange.headers if not header[1].startswith(name)),
            (b"ratelimit-policy", b"%bq=%d;w=%d" % (name, quota, self.seconds)),
            (b"ratelimit", b"%br=%d;t=%d" % (name, left.remaining, left.reset_seconds)),
        )
        if not left.allowed:
            raise TooOften(self.name, quota, self.seconds, left.reset_seconds)


REQUESTS = RateLimit("requests", 60, lambda settings: settings.rate_limit)
NEW_TABLES = RateLimit("tables", 3600, lambda settings: settings.table_limit)
NEW_PLAYERS = RateLimit("players", 3600, lambda settings: settings.player_limit)
ADVICE = RateLimit("advice", 60, lambda settings: settings.advice_limit)
SIGN_INS = RateLimit("sign-ins", 600, lambda _: 300)
CODE_GUESSES = RateLimit("codes", 600, lambda _: 300)
"""Of 25 billion codes. Right ones count too, or a refusal would tell them from wrong ones."""


def limit_requests(app: ASGIApp) -> ASGIApp:
    """A middleware. Litestar's own sends no `Retry-After`, and counts with a read and a write."""

    async def limited(scope: Scope, receive: Receive, send: Send) -> None:
        await REQUESTS.spend(scope)
        await app(scope, receive, send)

    return limited
