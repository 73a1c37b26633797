# drey: compiled
"""The 108 cards, and a hand of them packed into one integer."""

from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

NUTSACK: Final = 0
HOLE: Final = 1
BUSH: Final = 2
BABY_NUT: Final = 3
SHRIVELED_NUT: Final = 4
HAIRY_NUT: Final = 5
MUSTACHIO_NUT: Final = 6
TOUGH_NUT: Final = 7
GOLDEN_NUT: Final = 8
GUARDIAN: Final = 9
SECOND_DEFENSE: Final = 10
SHIELD: Final = 11
NUTCRACKER: Final = 12
TRADE: Final = 13
CHIPMUNK: Final = 14
RACCOON: Final = 15
DOG: Final = 16
TORNADO: Final = 17
FLOOD: Final = 18
FIRE: Final = 19
KINDS: Final = 20
NO_CARD: Final = 20

_IN_THE_BOX: Final = {
    NUTSACK: 15,
    HOLE: 10,
    BUSH: 5,
    BABY_NUT: 7,
    SHRIVELED_NUT: 7,
    HAIRY_NUT: 6,
    MUSTACHIO_NUT: 6,
    TOUGH_NUT: 6,
    GOLDEN_NUT: 1,
    GUARDIAN: 9,
    SECOND_DEFENSE: 5,
    SHIELD: 5,
    NUTCRACKER: 6,
    TRADE: 5,
    CHIPMUNK: 6,
    RACCOON: 3,
    DOG: 3,
    TORNADO: 1,
    FLOOD: 1,
    FIRE: 1,
}
COPIES: Final = tuple(_IN_THE_BOX[card] for card in range(KINDS))

NUTSACK_HOLDS: Final = 2
HOLE_HOLDS: Final = 4
BUSH_HOLDS: Final = 6

BABY_OR_SHRIVELED_BRINGS: Final = 1
HAIRY_OR_MUSTACHIO_BRINGS: Final = 2
TOUGH_BRINGS: Final = 3
GOLDEN_BRINGS: Final = 5


def whole_deck() -> vec[i64]:
    return vec[i64]([card for card, copies in enumerate(COPIES) for _ in range(copies)])


def is_spot(card: i64) -> bool:
    return card <= BUSH


def is_nut(card: i64) -> bool:
    return BABY_NUT <= card <= GOLDEN_NUT


def is_weather(card: i64) -> bool:
    return TORNADO <= card <= FIRE


def capacity(spot_card: i64) -> i64:
    if spot_card == NUTSACK:
        return NUTSACK_HOLDS
    return HOLE_HOLDS if spot_card == HOLE else BUSH_HOLDS


def worth(nut_card: i64) -> i64:
    if nut_card <= SHRIVELED_NUT:
        return BABY_OR_SHRIVELED_BRINGS
    if nut_card <= MUSTACHIO_NUT:
        return HAIRY_OR_MUSTACHIO_BRINGS
    return TOUGH_BRINGS if nut_card == TOUGH_NUT else GOLDEN_BRINGS


def wrecked_by(weather: i64) -> i64:
    return NUTSACK if weather == TORNADO else HOLE if weather == FLOOD else BUSH


# A hand counts each kind in three bits. It has no order, so none can give anything away.
EMPTY_HAND: Final = 0
_COUNT_BITS: Final = 3
_COUNT_MASK: Final = (1 << _COUNT_BITS) - 1


def _one(card: i64) -> i64:
    one: i64 = 1
    return one << (card * _COUNT_BITS)


def copies_in(hand: i64, card: i64) -> i64:
    return (hand >> (card * _COUNT_BITS)) & _COUNT_MASK


def has(hand: i64, card: i64) -> bool:
    return copies_in(hand, card) != 0


def has_any(hand: i64, first: i64, last: i64) -> bool:
    """Whether it holds any of the kinds from `first` to `last`."""
    return hand & (_one(last + 1) - _one(first)) != 0


def with_card(hand: i64, card: i64) -> i64:
    return hand + _one(card)


def without_card(hand: i64, card: i64) -> i64:
    return hand - _one(card)


def cards_in(hand: i64) -> vec[i64]:
    cards = vec[i64]()
    for card in range(i64(KINDS)):
        for _copy in range(copies_in(hand, card)):
            cards = append(cards, card)
    return cards
