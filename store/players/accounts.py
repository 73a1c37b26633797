"""Players' accounts: who a token belongs to, and the commands that change that.

A token is `drey_HANDLE.SECRET`, so it needs no index, and only its SHA-256 is stored. A process
trusts a token that it has checked for one second, or until it hears that the account has changed.
"""

import asyncio
import secrets
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from msgspec.structs import replace

from drey.domain.players import decide, recovery
from drey.domain.players.account import Account, Device, evolve
from drey.domain.players.facts import AccountFact, TokenIssued
from drey.domain.players.handles import check_handle, handle_key
from drey.domain.refusals import Cause, Refusal
from drey.domain.terms import Millis, PlayerKind
from drey.store import clock
from drey.store.bounded_cache import BoundedCache
from drey.store.counters.metrics import Metrics
from drey.store.errors import Damaged, KeyReused, TooNew, Unavailable
from drey.store.ids import TOKEN_PREFIX, token_hash
from drey.store.log.codec import Effects
from drey.store.log.fact_log import FactCodec, FactLog, Folded
from drey.store.log.outboxes import OutboxEntry
from drey.store.redis import keys
from drey.store.redis.link import Link
from drey.store.redis.listener import Listener

PLAYER = "player"

_CACHED = 10_000
_TRUSTED_SECONDS = 1.0
"""A checked token needs no round trip for this long, unless there is news of its account."""
_LOOK_AGAIN_SECONDS = 120.0
_TRUSTED_TOKENS = 10_000


def is_players_token(token: str) -> bool:
    """It is `drey_HANDLE.SECRET`, so it needs no index. A table's own tokens have no dot."""
    return token.startswith(TOKEN_PREFIX) and "." in token


class AccountCodec(FactCodec[Account, AccountFact]):
    def evolve(self, state: Account | None, fact: AccountFact, at: Millis) -> Account:
        return evolve(state, fact, at)

    def id_of(self, state: Account) -> str:
        return handle_key(state.handle)

    def is_final(self, state: Account) -> bool:
        return state.is_closed

    def effects(
        self, before: Folded[Account] | None, after: Folded[Account], *, is_retold: bool
    ) -> Effects:
        """Every process hears of any change, and followers of a closed or barred account."""
        owner = self.id_of(after.state)
        news = None if after.state.is_shown else OutboxEntry(owner, kind=PLAYER)
        return Effects(messages=[(keys.ACCOUNTS_CHANNEL, owner)], news=news)


class Accounts:
    """A `secret` makes a new token repeatable, for a retry. Methods may raise a `Refusal`."""

    def __init__(self, link: Link, listener: Listener, metrics: Metrics) -> None:
        codec = AccountCodec(PLAYER, AccountFact)
        self.log = FactLog[Account, AccountFact](link, codec, metrics, _CACHED)
        self._link = link
        self._listener = listener
        self._trusted: BoundedCache[str, tuple[Account, float]] = BoundedCache(_TRUSTED_TOKENS)
        self._watchers: dict[str, set[asyncio.Event]] = {}
        self._news_heard = 0

    async def shown(self, handle: str) -> Account | None:
        """In any letter case. None also if the player is barred or has left."""
        account = await self.log.state(handle_key(handle))
        return account if account is not None and account.is_shown else None

    async def named(self, handle: str) -> Account:
        if (account := await self.shown(handle)) is None:
            raise Refusal(Cause.NO_SUCH_PLAYER, f"no player has the handle {handle[:40]!r}")
        return account

    async def departed(self, handles: Iterable[str]) -> list[str]:
        """Those who are barred or have deleted their account, as they spell their handles."""

        async def readable(handle: str) -> Account | None:
            with suppress(Damaged, TooNew):
                return await self.log.state(handle_key(handle))
            return None

        accounts = await asyncio.gather(*map(readable, handles))
        return [account.handle for account in accounts if account and not account.is_shown]

    async def admit(self, token: str) -> tuple[Account, Device]:
        """The account for which a token acts, if it is neither revoked nor expired."""
        owner, hash = _owner(token), hash_of(token)
        account, until = self._trusted.get(owner, (None, 0.0))
        if account is None or hash not in account.devices or time.monotonic() >= until:
            account = await self._checked(owner, hash)
        if (device := account.devices[hash]).expires_in and device.has_expired(clock.now()):
            raise Refusal(Cause.TOKEN_EXPIRED, "this token has expired")
        return account, device

    async def _checked(self, owner: str, hash: str) -> Account:
        self._listener.hear(keys.ACCOUNTS_CHANNEL, self._hear)
        heard = self._news_heard
        account = decide.admit(await self.log.state(owner), hash)
        # News that came meanwhile may be of a change that this reading missed.
        if heard == self._news_heard:
            self._trusted.put(owner, (account, time.monotonic() + _TRUSTED_SECONDS))
        return account

    async def until_refused(self, token: str) -> None:
        """Returns once a token is no longer good."""
        owner, news = _owner(token), asyncio.Event()
        watchers = self._watchers.setdefault(owner, set())
        watchers.add(news)
        try:
            with suppress(Refusal):
                while True:
                    news.clear()
                    seconds = _LOOK_AGAIN_SECONDS
                    with suppress(Unavailable):
                        if ends := (await self.admit(token))[1].expires_at:
                            seconds = min(seconds, (ends - clock.now()) / 1000)
                    with suppress(TimeoutError):
                        async with asyncio.timeout(seconds):
                            await news.wait()
        finally:
            watchers.remove(news)
            if not watchers:
                del self._watchers[owner]

    async def register(
        self, handle: str, kind: PlayerKind, secret: str | None = None, *, if_reserved: bool = False
    ) -> tuple[Account, str]:
        """A handle that tables name is reserved, even if its account has been lost."""
        check_handle(handle)
        is_named = await self._link.call("EXISTS", keys.feed_positions(handle_key(handle)))
        if is_named and not if_reserved and not await self.log.find(handle_key(handle)):
            detail = f"the handle `{handle}` has games here. If it is yours, ask the operator"
            raise Refusal(Cause.HANDLE_TAKEN, detail)
        token = _token(handle, secret)
        made = await self._change(
            handle, lambda a: decide.register(a, handle, kind, hash_of(token))
        )
        return made, token

    async def reserve(self, handle: str) -> None:
        """Does at once what the followers do when they first tell a player of a table."""
        await self._link.call("HSETNX", keys.feed_positions(handle_key(handle)), ":last", "0-0")

    async def issue_token(
        self, handle: str, by_hash: str, terms: TokenIssued, secret: str | None = None
    ) -> tuple[Device, str]:
        """Fills in `terms.hash`. `by_hash` is that of the token which allows it."""
        token = _token(handle, secret)
        terms = replace(terms, hash=hash_of(token))
        after = await self._change(
            handle, lambda account: decide.issue_token(account, by_hash, terms, clock.now())
        )
        device = decide.admit(after, terms.hash).devices[terms.hash]
        asked = terms.label, terms.scopes, terms.expires_in
        if (device.label, device.scopes, device.expires_in) != asked:
            raise KeyReused
        return device, token

    async def issue_recovery_code(self, by: str, random: bytes) -> str:
        hash = recovery.parsed(recovery.code_from(_owner(by), random))[1]
        account = await self._change(
            _owner(by), lambda a: recovery.issue_code(a, hash_of(by), hash)
        )
        return recovery.code_from(account.handle, random)

    async def recover(self, code: str, label: str, secret: str | None) -> tuple[Account, str]:
        handle, hash = recovery.parsed(code)
        token = _token(handle, secret)
        issued = TokenIssued(hash_of(token), label)
        account = await self._change(
            handle, lambda a: recovery.recover(a, hash, issued, clock.now())
        )
        return account, token

    async def revoke_token(self, by: str, token_id: str) -> None:
        await self._change(_owner(by), lambda a: decide.revoke_token(a, hash_of(by), token_id))

    async def close(self, by: str) -> None:
        await self._change(_owner(by), lambda account: decide.close(account, hash_of(by)))

    async def reset_tokens(self, handle: str) -> str:
        token = _token(handle, None)
        await self._change(handle, lambda account: decide.reset_tokens(account, hash_of(token)))
        return token

    async def bar(self, handle: str) -> Account:
        return await self._change(handle, decide.bar)

    async def unbar(self, handle: str) -> Account:
        return await self._change(handle, decide.unbar)

    async def _change(
        self, handle: str, command: Callable[[Account | None], Sequence[AccountFact]]
    ) -> Account:
        async def facts(account: Account | None) -> Sequence[AccountFact]:
            return command(account)

        account = await self.log.record(handle_key(handle), facts)
        self._hear(handle_key(handle).encode())
        return account

    def _hear(self, news: bytes | None) -> None:
        self._news_heard += 1
        for owner in [*self._trusted, *self._watchers] if news is None else [news.decode()]:
            self._trusted.pop(owner, None)
            for watcher in self._watchers.get(owner, ()):
                watcher.set()


def _token(handle: str, secret: str | None) -> str:
    return f"{TOKEN_PREFIX}{handle_key(handle)}.{secret or secrets.token_urlsafe(32)}"


def _owner(token: str) -> str:
    return token.removeprefix(TOKEN_PREFIX).partition(".")[0]


def hash_of(token: str) -> str:
    return token_hash(token).hex()
