# drey: compiled
"""Moves as integers: a verb, and the cell, side, card or pair of cards that it is done to."""

from typing import Final

from mypy_extensions import i64

from drey.domain.games.squirrels.cards import MOST_KINDS

PLACE: Final = 0
STEP: Final = 1
DIG: Final = 2
BURY: Final = 3
FORAGE: Final = 4
DISCARD: Final = 5
END: Final = 6

_TARGET_BITS: Final = 6
_TARGET_MASK: Final = 63

END_TURN: Final = END << _TARGET_BITS


def coded(verb: i64, target: i64) -> i64:
    return (verb << _TARGET_BITS) | target


def verb_of(move: i64) -> i64:
    return move >> _TARGET_BITS


def target_of(move: i64) -> i64:
    return move & _TARGET_MASK


def pair_of(first: i64, second: i64) -> i64:
    return min(first, second) * MOST_KINDS + max(first, second)


def cards_of(pair: i64) -> tuple[i64, i64]:
    return pair // MOST_KINDS, pair % MOST_KINDS
