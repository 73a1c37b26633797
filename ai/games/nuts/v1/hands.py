# drey: compiled
"""Sizing up the active seat's hand against the table."""

from typing import Final

from mypy_extensions import i64

from drey.domain.games.nuts import cards, codes
from drey.domain.games.nuts.cards import (
    NO_CARD,
    capacity,
    copies_in,
    has,
    has_any,
    without_card,
    worth,
)
from drey.domain.games.nuts.codes import NO_MOVE, action_of, card_used, target_of
from drey.domain.games.nuts.rules import Yard

_PRICELESS: Final = 1000


def _last_of(hand: i64, first: i64, last: i64) -> i64:
    if not has_any(hand, first, last):
        return NO_CARD
    while not has(hand, last):
        last -= 1
    return last


def best_nut_card(hand: i64) -> i64:
    return _last_of(hand, cards.BABY_NUT, cards.GOLDEN_NUT)


def best_spot_card(hand: i64) -> i64:
    return _last_of(hand, cards.NUTSACK, cards.BUSH)


def count_of(hand: i64, first: i64, last: i64) -> i64:
    """How many cards it holds of the kinds from `first` to `last`."""
    count: i64 = 0
    for card in range(first, last + 1):
        count += copies_in(hand, card)
    return count


def nuts_in_hand(hand: i64) -> i64:
    nuts: i64 = 0
    for card in range(i64(cards.BABY_NUT), cards.GOLDEN_NUT + 1):
        nuts += copies_in(hand, card) * worth(card)
    return nuts


def room_in_reach(yard: Yard) -> i64:
    """The room for a nut card that is played now: on the table, and in spots that could be laid."""
    hand, room = yard.hands[yard.active], yard.room(yard.active)
    for _play in range(yard.plays_left() - 1):
        card = best_spot_card(hand)
        if card == NO_CARD:
            break
        room += capacity(card)
        hand = without_card(hand, card)
    return room


def is_sure_to_win(yard: Yard) -> bool:
    """Whether the active seat can reach the goal this turn in a way that nobody can stop."""
    return _reaches_goal(yard, yard.loose_nuts, yard.plays_left())


def winning_theft(yard: Yard) -> i64:
    """A theft that wins the game unless it is shielded, from the smallest hand, or NO_MOVE."""
    hand = yard.hands[yard.active]
    if not has_any(hand, cards.CHIPMUNK, cards.RACCOON) or yard.plays_left() == 0:
        return NO_MOVE
    theft: i64 = NO_MOVE
    if _reaches_goal(yard, 1, yard.plays_left() - 1):
        for move in yard.legal_moves():
            is_theft = cards.CHIPMUNK <= card_used(move) <= cards.RACCOON
            if (
                action_of(move) == codes.ATTACK
                and is_theft
                and (theft == NO_MOVE or yard.held[target_of(move)] < yard.held[target_of(theft)])
            ):
                theft = move
    return theft


def strands_golden_nut(yard: Yard, play: i64) -> bool:
    """Whether this play would leave nothing else to discard."""
    if not has(yard.hands[yard.active], cards.GOLDEN_NUT) or card_used(play) == cards.GOLDEN_NUT:
        return False
    needs_a_spot = action_of(play) == codes.PLAY_NUT_CARD and yard.room(yard.active) == 0
    return yard.held[yard.active] == (3 if needs_a_spot else 2)


def _reaches_goal(yard: Yard, nuts: i64, plays: i64) -> bool:
    hand, room = yard.hands[yard.active], yard.room(yard.active)
    wanted = yard.goal - yard.score(yard.active)
    if nuts + nuts_in_hand(hand) < wanted:
        return False
    while nuts < wanted or room < wanted:
        card = best_nut_card(hand) if nuts < wanted else best_spot_card(hand)
        if card == NO_CARD or plays == 0:
            return False
        if nuts < wanted:
            nuts += worth(card)
        else:
            room += capacity(card)
        hand = without_card(hand, card)
        plays -= 1
    return True


def least_useful(yard: Yard, hand: i64) -> i64:
    worst: i64 = NO_CARD
    least: i64 = _PRICELESS + 1
    for card in range(i64(cards.KINDS)):
        if has(hand, card):
            use = usefulness(yard, hand, card)
            if use < least:
                worst = card
                least = use
    return worst


def usefulness(yard: Yard, hand: i64, card: i64) -> i64:
    """What a card is worth keeping for the next turn. At 0 or less it only clogs the hand."""
    if card == cards.GOLDEN_NUT:
        return _PRICELESS
    if cards.is_nut(card):
        return 45 + 15 * worth(card) - 20 * count_of(hand, cards.BABY_NUT, cards.GOLDEN_NUT)
    if cards.is_spot(card):
        spares = count_of(hand, cards.NUTSACK, cards.BUSH)
        return 25 + 6 * capacity(card) - 3 * yard.room(yard.active) - 12 * spares
    if card == cards.SECOND_DEFENSE:
        return -30
    if card == cards.GUARDIAN or card == cards.DOG:
        return -15
    if card == cards.TRADE or card == cards.RACCOON:
        return 12
    if card == cards.NUTCRACKER or cards.is_weather(card):
        return 35
    return 60
