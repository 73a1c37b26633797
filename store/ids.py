"""Where ids, tokens and the digests of retry keys come from: the server key and a source."""

import base64
import hashlib
import json
import os

import msgspec

from drey.domain.record.secret import SECRET_BYTES
from drey.domain.record.signing import ServerKey

DIGEST_BYTES = 16
TOKEN_PREFIX = "drey_"


class Ids:
    """One source always gives the same id and token, so a retry gets them though none is stored."""

    def __init__(self, key: ServerKey) -> None:
        self._key = key

    def source(self, purpose: str, known: str | None, *scope: str) -> bytes:
        """The same again for what is `known`, or else random."""
        if known is None:
            return os.urandom(SECRET_BYTES)
        parts = (part.encode(errors="surrogatepass") for part in (known, *scope))
        return self._key.derive("drey/source", purpose, *parts)

    def table_id(self, source: bytes) -> str:
        return base64.b32encode(self._key.derive("drey/table", source)).decode()[:26].lower()

    def token(self, source: bytes) -> str:
        return TOKEN_PREFIX + self.secret(source)

    def secret(self, source: bytes) -> str:
        value = self._key.derive("drey/token", source)
        return base64.urlsafe_b64encode(value).decode().rstrip("=")

    def digest(self, source: bytes) -> bytes:
        return self._key.derive("drey/retry", source)[:DIGEST_BYTES]


def content_digest(command: object, *more: object) -> bytes:
    """Tells a retry from another command under the same key."""
    # The standard encoder, because text that will be refused may hold lone surrogates.
    text = json.dumps([type(command).__name__, msgspec.to_builtins(command), *more], sort_keys=True)
    return hashlib.sha256(text.encode()).digest()[:DIGEST_BYTES]


def token_hash(token: str) -> bytes:
    return hashlib.sha256(token.encode(errors="replace")).digest()
