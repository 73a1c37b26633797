"""A player's account: all that its events add up to."""

from collections.abc import Mapping
from typing import assert_never

from msgspec import Struct
from msgspec.structs import replace

from drey.domain.players import facts
from drey.domain.players.scopes import Scope
from drey.domain.record.facts import Identity
from drey.domain.terms import Millis, PlayerKind

TOKEN_ID_LENGTH = 12


class Device(Struct, frozen=True):
    """One token that has not been revoked, of which only the hash is known."""

    hash: str
    label: str
    created_at: Millis
    scopes: tuple[Scope, ...]
    expires_in: int | None
    client_id: str | None

    @property
    def expires_at(self) -> Millis | None:
        return None if self.expires_in is None else self.created_at + self.expires_in * 1000

    def has_expired(self, now: Millis) -> bool:
        return self.expires_at is not None and now >= self.expires_at

    @property
    def id(self) -> str:
        return self.hash[:TOKEN_ID_LENGTH]


class Account(Struct, frozen=True):
    handle: str
    kind: PlayerKind
    created_at: Millis
    devices: Mapping[str, Device]
    """By the token's hash, oldest first."""
    revoked: frozenset[str] = frozenset()
    recovery_codes: tuple[str, ...] = ()
    """The hashes of all that were issued."""
    recovery_since: Millis | None = None
    """When the last of them was, while it is in force."""
    is_barred: bool = False
    is_closed: bool = False

    @property
    def identity(self) -> Identity:
        return Identity(self.handle, self.kind)

    @property
    def is_shown(self) -> bool:
        return not (self.is_barred or self.is_closed)

    def in_force(self, now: Millis) -> list[Device]:
        return [device for device in self.devices.values() if not device.has_expired(now)]


def evolve(account: Account | None, fact: facts.AccountFact, at: Millis) -> Account:
    if isinstance(fact, facts.Registered):
        return Account(fact.handle, fact.kind, at, {})
    if account is None:
        raise ValueError("an account begins with its registration")
    match fact:
        case facts.TokenIssued():
            device = Device(fact.hash, fact.label, at, fact.scopes, fact.expires_in, fact.client_id)
            return replace(account, devices={**account.devices, fact.hash: device})
        case facts.TokenRevoked():
            kept = {hash: device for hash, device in account.devices.items() if hash != fact.hash}
            return replace(account, devices=kept, revoked=account.revoked | {fact.hash})
        case facts.RecoveryCodeIssued():
            codes = (*account.recovery_codes, fact.hash)
            return replace(account, recovery_codes=codes, recovery_since=at)
        case facts.RecoveryCodeRevoked():
            return replace(account, recovery_since=None)
        case facts.Barred():
            return replace(account, is_barred=True)
        case facts.Unbarred():
            return replace(account, is_barred=False)
        case facts.Closed():
            return replace(account, is_closed=True, recovery_since=None)
        case _:
            assert_never(fact)
