# drey: compiled
"""The shuffle of real tables, given its random words."""

from collections.abc import Callable
from typing import Final, TypeVar

from mypy_extensions import i64

T = TypeVar("T")

_WORD_VALUES: Final = 2**32


def shuffle(order: list[T], block_of_words: Callable[[int], tuple[int, ...]]) -> None:
    """Takes the 32-bit words of blocks 0, 1, 2 and on, and skips any that would give a bias."""
    last: i64 = len(order) - 1
    block = 0
    while last > 0:
        for word in block_of_words(block):
            choices = last + 1
            if last > 0 and word < _WORD_VALUES - _WORD_VALUES % choices:
                other = word % choices
                order[last], order[other] = order[other], order[last]
                last -= 1
        block += 1
