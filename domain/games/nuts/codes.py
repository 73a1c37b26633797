# drey: compiled
"""A move as one integer: an action, and the card, the target seat and the detail that it names."""

from typing import Final

from mypy_extensions import i64

from drey.domain.games.nuts.cards import NO_CARD, SHIELD, TRADE

# Actions.
PLAY_NUT_CARD: Final = 0
HIDE_NUT: Final = 1
LAY_SPOT: Final = 2
DROP_NUTS: Final = 3
DEFEND: Final = 4
ATTACK: Final = 5
OFFER_TRADE: Final = 6
PLAY_WEATHER: Final = 7
BLOCK: Final = 8
ALLOW: Final = 9
DISCARD: Final = 10

NO_MOVE: Final = -1

_CARD_AT: Final = 4
_TARGET_AT: Final = 9
_DETAIL_AT: Final = 13


def coded(action: i64, card: i64, target: i64, detail: i64) -> i64:
    return action | card << _CARD_AT | target << _TARGET_AT | detail << _DETAIL_AT


def playing(action: i64, card: i64) -> i64:
    return coded(action, card, 0, 0)


def hiding_in(place: i64) -> i64:
    return coded(HIDE_NUT, NO_CARD, 0, place)


def trading(target: i64, give: i64) -> i64:
    return coded(OFFER_TRADE, TRADE, target, give)


def dropping() -> i64:
    return playing(DROP_NUTS, NO_CARD)


def blocking() -> i64:
    return playing(BLOCK, SHIELD)


def allowing() -> i64:
    return playing(ALLOW, NO_CARD)


def _field(move: i64, start: i64, end: i64) -> i64:
    one: i64 = 1
    return (move & ((one << end) - 1)) >> start


def action_of(move: i64) -> i64:
    return _field(move, 0, _CARD_AT)


def card_used(move: i64) -> i64:
    """The card that leaves the mover's hand, or NO_CARD."""
    return _field(move, _CARD_AT, _TARGET_AT)


def target_of(move: i64) -> i64:
    return _field(move, _TARGET_AT, _DETAIL_AT)


def detail_of(move: i64) -> i64:
    """A spot's place in its owner's row, or the card given in a trade."""
    return move >> _DETAIL_AT
