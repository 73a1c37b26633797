"""A tree's size and root as a signed note, as `tlog-checkpoint` and `signed-note` write it."""

import hashlib
import re
from base64 import b64decode, b64encode
from collections.abc import Iterable
from typing import Self

from msgspec import Struct

from drey.domain.record.signing import Signer, is_signed

ORIGIN_PATTERN = r"^[!-*,-~]{1,200}\Z"
"""What a key's name may hold, within ASCII: no space and no plus."""

_ED25519 = b"\x01"
_KEY_ID_BYTES = 4
_MOST_SIGNATURES = 100
_LINE = r"[^\x00-\x1f]+"
_TEXT = re.compile(rf"({_LINE})\n(0|[1-9][0-9]{{0,18}})\n([A-Za-z0-9+/]{{43}}=)\n({_LINE}\n)*")
_SIGNATURE = re.compile(r"— ([^\s\x00-\x1f]+) ([A-Za-z0-9+/]{4,}={0,2})")


class BadCheckpoint(ValueError):
    """A note that is malformed, or that no trusted key signed."""


class VerifierKey(Struct, frozen=True):
    """A server's public key, in hex, under the name of its ledger."""

    name: str
    public_key: str

    @classmethod
    def parse(cls, text: str) -> Self:
        """Raises `ValueError` unless this is `NAME+ID+KEY` for an Ed25519 key."""
        if found := re.fullmatch(r"([^+\s]+)\+[0-9a-f]{8}\+([A-Za-z0-9+/]{44})", text):
            key = cls(found[1], b64decode(found[2])[1:].hex())
            if str(key) == text:
                return key
        raise ValueError("that is not the verifier key of an Ed25519 key")

    def __str__(self) -> str:
        return f"{self.name}+{self.id.hex()}+{b64encode(self._typed).decode()}"

    @property
    def id(self) -> bytes:
        return hashlib.sha256(self.name.encode() + b"\n" + self._typed).digest()[:_KEY_ID_BYTES]

    @property
    def _typed(self) -> bytes:
        return _ED25519 + bytes.fromhex(self.public_key)


class Checkpoint(Struct, frozen=True):
    origin: str
    size: int
    root: bytes

    def signed(self, signer: Signer) -> str:
        """The key that signs histories can sign this too, as their messages begin with a zero."""
        text = f"{self.origin}\n{self.size}\n{b64encode(self.root).decode()}\n"
        key = VerifierKey(self.origin, signer.public_key)
        signature = b64encode(key.id + bytes.fromhex(signer.sign(text.encode()))).decode()
        return f"{text}\n— {self.origin} {signature}\n"


def open_checkpoint(note: str, public_keys: Iterable[str]) -> tuple[Checkpoint, str]:
    """The checkpoint, and which of these keys signed it. Other signatures are passed over."""
    text, _, signatures = note.rpartition("\n\n")
    text += "\n"
    lines = [_SIGNATURE.fullmatch(line) for line in signatures.removesuffix("\n").split("\n")]
    body = _TEXT.fullmatch(text)
    if body is None or not note.endswith("\n") or len(lines) > _MOST_SIGNATURES:
        raise BadCheckpoint("it is not a checkpoint: an origin, a size and a root, then signatures")
    checkpoint = Checkpoint(body[1], int(body[2]), b64decode(body[3]))
    trusted = {VerifierKey(checkpoint.origin, key).id: key for key in public_keys}
    if any(line is None or len(line[2]) % 4 for line in lines):
        raise BadCheckpoint("one of its signature lines is malformed")
    for line in filter(None, lines):
        signed = b64decode(line[2])
        if line[1] == checkpoint.origin and (key := trusted.get(signed[:_KEY_ID_BYTES])):
            if not is_signed(key, signed[_KEY_ID_BYTES:].hex(), text.encode()):
                raise BadCheckpoint("its signature is false")
            return checkpoint, key
    raise BadCheckpoint("it is not signed by a key that is trusted")
