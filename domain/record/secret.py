"""A table's secret, and everything that derives from it: salts, shuffles and bots' seeds."""

import hashlib
import struct
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Self, TypeVar

from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.hmac import HMAC

from drey.domain.record.fisher_yates import shuffle

T = TypeVar("T")

SECRET_BYTES = 32
SALT_BYTES = 16
_WORDS = struct.Struct(">8I")


def framed(*parts: str | int | bytes) -> bytes:
    """Each part behind its length, so that no two lists of parts give the same bytes."""
    whole = b""
    for part in parts:
        encoded = part if isinstance(part, bytes) else str(part).encode()
        whole += len(encoded).to_bytes(4) + encoded
    return whole


_SALT, _DRAW = framed("drey/salt"), framed("drey/draw")
_framed_number = lru_cache(maxsize=1024)(framed)


class Secret:
    __slots__ = ("_keyed", "value")

    def __init__(self, value: bytes) -> None:
        if len(value) != SECRET_BYTES:
            raise ValueError(f"a table's secret has {SECRET_BYTES} bytes, not {len(value)}")
        self.value = value
        # Keying takes longer than hashing a salt, and every event has one.
        self._keyed = HMAC(value, SHA256())

    def __reduce__(self) -> tuple[type["Secret"], tuple[bytes]]:
        return Secret, (self.value,)

    @classmethod
    def from_seed(cls, seed: int | str) -> Self:
        """The same on every server, and so no secret to whoever knows the seed."""
        return cls(hashlib.sha256(framed("drey/seed", seed)).digest())

    @property
    def commitment(self) -> str:
        return hashlib.sha256(self.value).hexdigest()

    def salt(self, version: int) -> str:
        digits = b"%d" % version
        return self._digest(_SALT + len(digits).to_bytes(4) + digits)[:SALT_BYTES].hex()

    def bot_seed(self, ply: int) -> bytes:
        return self._derive("drey/bot", ply)

    def hint_seed(self, ply: int) -> bytes:
        return self._derive("drey/hint", ply)

    def shuffled(self, draw: int, entropy: Sequence[str], items: Iterable[str]) -> list[str]:
        return self.shuffled_by_name(draw, entropy, items, str)

    def shuffled_by_name(
        self, draw: int, entropy: Sequence[str], items: Iterable[T], name_of: Callable[[T], str]
    ) -> list[T]:
        """Fisher-Yates from the sorted names, so that it can be checked with no game's rules."""
        start = _DRAW + framed(framed(*entropy)) + _framed_number(draw)
        order = sorted(items, key=name_of)
        shuffle(order, lambda block: _WORDS.unpack(self._digest(start + _framed_number(block))))
        return order

    def _derive(self, label: str, *parts: int | bytes) -> bytes:
        return self._digest(framed(label, *parts))

    def _digest(self, message: bytes) -> bytes:
        keyed = self._keyed.copy()
        keyed.update(message)
        return keyed.finalize()
