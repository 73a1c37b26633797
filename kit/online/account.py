"""The player for whom a program plays, and what all its tables share."""

import secrets

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec import Struct

from drey.domain.table.signatures import message
from drey.kit.online.server import Say, Server
from drey.kit.online.thinker import Thinker
from drey.kit.plain import Json


class Account(Struct, frozen=True):
    handle: str
    server: Server
    thinker: Thinker
    key: Ed25519PrivateKey | None
    say: Say

    @property
    def public_key(self) -> str | None:
        return None if self.key is None else self.key.public_key().public_bytes_raw().hex()

    def entering(self) -> Json:
        return {} if self.key is None else {"public_key": self.public_key}

    def sitting_down(self) -> Json:
        return {**self.entering(), "entropy": secrets.token_hex(16)}

    def signature(self, view: Json, what: str, **fields: object) -> Json:
        """Empty at a seat that was taken with no key."""
        seat = view["you"]
        if self.key is None or "public_key" not in view["seats"][seat]:
            return {}
        signed = message(what, view["id"], view["commitment"], seat, **fields)
        return {"signature": self.key.sign(signed).hex()}
