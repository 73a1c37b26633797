"""Programs' requests to sign in, each under its short code until it is used or expires."""

from typing import Literal

import msgspec
from msgspec import Struct

from drey.domain.players.scopes import Scope
from drey.domain.terms import Millis
from drey.store import clock
from drey.store.redis import keys
from drey.store.redis.link import Link, Script

_REPLACE = Script("replace_sign_in")


class SignIn(Struct, frozen=True):
    user_code: str
    device_code_hash: str
    client_id: str
    scopes: tuple[Scope, ...]
    expires_at: Millis
    status: Literal["pending", "approved", "denied", "used"] = "pending"
    handle: str = ""
    """The player who answered."""
    approved_with: str = ""
    """The hash of their token."""
    used_by: str = ""
    """Random, to tell the one call that used it from any that raced with it."""


class SignIns:
    """Nothing here is in a backup: a program whose request is lost asks again."""

    def __init__(self, link: Link) -> None:
        self._link = link

    async def find(self, user_code: str) -> SignIn | None:
        found = await self._link.call("GET", keys.sign_in(user_code))
        sign_in = None if found is None else msgspec.json.decode(found, type=SignIn)
        return sign_in if sign_in and clock.now() < sign_in.expires_at else None

    async def replace(self, old: SignIn | None, new: SignIn) -> bool:
        """False, with nothing changed, if something other than `old` has that code by now."""
        values = b"" if old is None else msgspec.json.encode(old), msgspec.json.encode(new)
        lasts = max(1, new.expires_at - clock.now())
        key = keys.sign_in(new.user_code)
        return bool(await self._link.run(_REPLACE, [key], *values, lasts, durable=True))
