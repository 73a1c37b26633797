# drey: compiled
"""A hiding spot on the table: its card, its nuts and its defenses, packed into one integer."""

from typing import Final

from mypy_extensions import i64

from drey.domain.games.nuts.cards import DOG, GUARDIAN, RACCOON, SECOND_DEFENSE, capacity

MOST_SPOTS: Final = 30
"""Every hiding spot in the box."""

_NUTS_AT: Final = 2
_DEFENSES_AT: Final = 5

# Add or subtract these to change a spot. A spot with neither is just its card.
ONE_NUT: Final = 1 << _NUTS_AT
ONE_DEFENSE: Final = 1 << _DEFENSES_AT

# How far a spot is defended.
UNDEFENDED: Final = 0
GUARDED: Final = 1
DOUBLY_DEFENDED: Final = 2


def card_of(spot: i64) -> i64:
    return spot & (ONE_NUT - 1)


def nuts_in(spot: i64) -> i64:
    return (spot & (ONE_DEFENSE - 1)) >> _NUTS_AT


def defenses_of(spot: i64) -> i64:
    return spot >> _DEFENSES_AT


def room_in(spot: i64) -> i64:
    return capacity(card_of(spot)) - nuts_in(spot)


def outer_defense(spot: i64) -> i64:
    """The card that a defended spot would lose first."""
    return GUARDIAN if defenses_of(spot) == GUARDED else SECOND_DEFENSE


def can_defend(card: i64, spot: i64) -> bool:
    if card == GUARDIAN:
        return room_in(spot) == 0 and defenses_of(spot) == UNDEFENDED
    return defenses_of(spot) == GUARDED


def can_attack(card: i64, spot: i64) -> bool:
    if card == DOG:
        return defenses_of(spot) != UNDEFENDED
    if card == RACCOON:
        return defenses_of(spot) == GUARDED
    return defenses_of(spot) == UNDEFENDED
