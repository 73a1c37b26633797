"""The public keys that sign histories: the one that all processes must have, and retired ones."""

import asyncio
import re
from collections.abc import Sequence

from drey.store.errors import BadSetting, WrongKey
from drey.store.redis import keys
from drey.store.redis.link import Link, Script, text_of

PUBLIC_KEY = re.compile("[0-9a-f]{64}")

_ENROL = Script("set_public_key")


class Signers:
    def __init__(self, link: Link) -> None:
        self._link = link

    async def read(self) -> tuple[str | None, list[str]]:
        """The current key, and all that there have been. One that is damaged is left out."""
        current, known = await asyncio.gather(
            self._link.call("GET", keys.CURRENT_KEY), self._link.call("SMEMBERS", keys.KNOWN_KEYS)
        )
        current = text_of(current or b"")
        sound = sorted(filter(PUBLIC_KEY.fullmatch, map(text_of, known)))
        return current if PUBLIC_KEY.fullmatch(current) else None, sound

    async def enrol(self, mine: str, replaced: str | None) -> None:
        """Raises `WrongKey` unless `mine` is the current key, or is the first, or replaces it."""
        if replaced == mine:
            raise BadSetting("--retire-key names the key in --key-file, which must hold a new one")
        touched = [keys.CURRENT_KEY, keys.KNOWN_KEYS]
        current = text_of(await self._link.run(_ENROL, touched, mine, replaced or ""))
        if current == mine:
            return
        if await self._link.call("SISMEMBER", keys.KNOWN_KEYS, mine):
            raise WrongKey(f"this server key was retired; the current public key is {current}")
        raise WrongKey(
            "this is not the server key that this Redis is used with: pass the shared --key-file, "
            f"or replace that key on purpose with --retire-key {current}"
        )

    async def restore(self, current: str | None, known: Sequence[str]) -> None:
        """Never displaces a current key."""
        if known:
            await self._link.call("SADD", keys.KNOWN_KEYS, *known, durable=True)
        if current is not None:
            await self._link.call("SET", keys.CURRENT_KEY, current, "NX", durable=True)
