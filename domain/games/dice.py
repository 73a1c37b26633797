# drey: compiled
"""The generator behind a search's imagined games. Real tables draw from their secret instead."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

WORD: Final = 0xFFFFFFFF
WORD_VALUES: Final = 4294967296.0
SEED_BYTES: Final = 16


def _rotated(word: i64, places: i64) -> i64:
    return ((word << places) & WORD) | (word >> (32 - places))


def _word_at(seed: bytes, start: int) -> i64:
    return int.from_bytes(seed[start : start + 4], "big")


class Dice:
    """xoshiro128** on masked 32-bit words, which is the same compiled or not, on any machine."""

    def __init__(self, seed: bytes) -> None:
        """`seed` should look random, like a hash does. Its first 16 bytes count."""
        if len(seed) < SEED_BYTES:
            raise ValueError(f"a seed needs at least {SEED_BYTES} bytes")
        self._a: i64 = _word_at(seed, 0) | 1  # An all-zero state would stay zero.
        self._b: i64 = _word_at(seed, 4)
        self._c: i64 = _word_at(seed, 8)
        self._d: i64 = _word_at(seed, 12)

    def word(self) -> i64:
        a = self._a
        b = self._b
        c = self._c ^ a
        d = self._d ^ b
        self._a = a ^ d
        self._b = b ^ c
        self._c = c ^ ((b << 9) & WORD)
        self._d = _rotated(d, 11)
        return (_rotated((b * 5) & WORD, 7) * 9) & WORD

    def below(self, limit: i64) -> i64:
        """From 0 to `limit` - 1. The bias of `limit` / 2**32 is far under a search's noise."""
        return (self.word() * limit) >> 32

    def fraction(self) -> float:
        return float(self.word()) / WORD_VALUES

    def pick(self, items: vec[i64]) -> i64:
        return items[self.below(len(items))]

    def shuffle(self, items: vec[i64]) -> None:
        last: i64 = len(items) - 1
        while last > 0:
            other = self.below(last + 1)
            item = items[last]
            items[last] = items[other]
            items[other] = item
            last -= 1
