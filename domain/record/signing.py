"""The server key, which signs the last event of every history."""

import hmac
from typing import Protocol

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from drey.domain.record.secret import framed

KEY_BYTES = 32


class Signer(Protocol):
    @property
    def public_key(self) -> str: ...

    def sign(self, message: bytes) -> str: ...


class ServerKey:
    """One secret, from which the signing key and the answers to retried calls derive apart."""

    def __init__(self, value: bytes) -> None:
        if len(value) != KEY_BYTES:
            raise ValueError(f"a server key has {KEY_BYTES} bytes, not {len(value)}")
        self._value = value
        self._private = Ed25519PrivateKey.from_private_bytes(self.derive("drey/signing"))
        self.public_key = self._private.public_key().public_bytes_raw().hex()

    def sign(self, message: bytes) -> str:
        return self._private.sign(message).hex()

    def derive(self, label: str, *parts: str | int | bytes) -> bytes:
        return hmac.digest(self._value, framed(label, *parts), "sha256")


def is_signed(public_key: str, signature: str, message: bytes) -> bool:
    try:
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(public_key))
        key.verify(bytes.fromhex(signature), message)
    except (InvalidSignature, ValueError):
        return False
    return True
