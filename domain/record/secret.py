"""A table's secret, and everything that derives from it: salts, shuffles and bots' seeds."""

import hashlib
import itertools
import struct
from collections.abc import Iterable, Iterator, Sequence
from typing import Self

from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.hmac import HMAC

SECRET_BYTES = 32
SALT_BYTES = 16
_WORD_VALUES = 2**32


def framed(*parts: str | int | bytes) -> bytes:
    """Each part behind its length, so that no two lists of parts give the same bytes."""
    whole = b""
    for part in parts:
        encoded = part if isinstance(part, bytes) else str(part).encode()
        whole += len(encoded).to_bytes(4) + encoded
    return whole


_SALT = framed("drey/salt")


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
        """Fisher-Yates from the sorted items, so that it can be checked with no game's rules."""
        order = sorted(items)
        words = self._words(draw, framed(*entropy))
        for last in range(len(order) - 1, 0, -1):
            choices = last + 1
            fair = _WORD_VALUES - _WORD_VALUES % choices
            while (word := next(words)) >= fair:
                pass
            other = word % choices
            order[last], order[other] = order[other], order[last]
        return order

    def _words(self, draw: int, entropy: bytes) -> Iterator[int]:
        for block in itertools.count():
            yield from struct.unpack(">8I", self._derive("drey/draw", entropy, draw, block))

    def _derive(self, label: str, *parts: int | bytes) -> bytes:
        return self._digest(framed(label, *parts))

    def _digest(self, message: bytes) -> bytes:
        keyed = self._keyed.copy()
        keyed.update(message)
        return keyed.finalize()
