# drey: compiled
"""Food cards. A card is the number of its kind, and a bag of them in no order is one integer."""

from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

MOST_KINDS: Final = 8
NO_CARD: Final = -1
EMPTY_BAG: Final = 0

_COUNT_BITS: Final = 7
_COUNT_MASK: Final = 127


def bag_of(card: i64) -> i64:
    """A bag of this one card. Bags are joined by adding, and split by subtracting."""
    one: i64 = 1
    return one << (card * _COUNT_BITS)


def copies_in(bag: i64, card: i64) -> i64:
    return (bag >> (card * _COUNT_BITS)) & _COUNT_MASK


def cards_in(bag: i64) -> vec[i64]:
    """In the order of their kinds, which tells nothing of where each came from."""
    cards = vec[i64]()
    for card in range(i64(MOST_KINDS)):
        for _copy in range(copies_in(bag, card)):
            cards = append(cards, card)
    return cards
