# drey: compiled
"""The best simple player: a list of priorities, read off its own hand and the table.

The game is a race through the deck. Every card that leaves the hand is replaced next turn, so this
player uses all that it can, and discards what it is least likely to use.
"""

from typing import Final

from mypy_extensions import i64

from drey.domain.nuts import cards, codes, rules
from drey.domain.nuts.cards import NO_CARD, capacity, copies_in, has, has_any, without_card, worth
from drey.domain.nuts.codes import NO_MOVE, coded, playing
from drey.domain.nuts.rules import Yard
from drey.domain.nuts.spots import (
    UNDEFENDED,
    can_attack,
    can_defend,
    card_of,
    defenses_of,
    nuts_in,
    room_in,
)

NOWHERE: Final = -1


def greedy_move(yard: Yard) -> i64:
    if yard.phase == rules.PLACING:
        return _placing(yard)
    hand = yard.hands[yard.to_move]
    if yard.phase == rules.ANSWERING:
        return codes.blocking() if has(hand, cards.SHIELD) else codes.allowing()
    if yard.plays_left() > 0 and yard.score(yard.active) < yard.goal:
        move = _play(yard, hand)
        if move != NO_MOVE:
            return move
    return playing(codes.DISCARD, least_useful(yard, hand))


def is_sure_to_win(yard: Yard) -> bool:
    """Whether the active seat can reach the goal this turn in a way that nobody can stop."""
    hand = yard.hands[yard.active]
    wanted = yard.goal - yard.score(yard.active)
    nuts, room, plays = yard.loose_nuts, yard.room(yard.active), yard.plays_left()
    while nuts < wanted or room < wanted:
        card = _best_nut_card(hand) if nuts < wanted else _best_spot_card(hand)
        if card == NO_CARD or plays == 0:
            return False
        if nuts < wanted:
            nuts += worth(card)
        else:
            room += capacity(card)
        hand = without_card(hand, card)
        plays -= 1
    return True


def _best_of(hand: i64, first: i64, last: i64) -> i64:
    if has_any(hand, first, last):
        for card in range(last, first - 1, -1):
            if has(hand, card):
                return card
    return NO_CARD


def _best_nut_card(hand: i64) -> i64:
    return _best_of(hand, cards.BABY_NUT, cards.GOLDEN_NUT)


def _best_spot_card(hand: i64) -> i64:
    return _best_of(hand, cards.NUTSACK, cards.BUSH)


def _count(hand: i64, first: i64, last: i64) -> i64:
    count: i64 = 0
    for card in range(first, last + 1):
        count += copies_in(hand, card)
    return count


def _play(yard: Yard, hand: i64) -> i64:
    move = _nut_card(yard, hand)
    if move != NO_MOVE:
        return move
    for card in range(i64(cards.TORNADO), cards.FIRE + 1):
        if has(hand, card) and nuts_wrecked(yard, card) >= 2:
            return playing(codes.PLAY_WEATHER, card)
    for card in (
        cards.RACCOON,
        cards.DOG,
        cards.CHIPMUNK,
        cards.GUARDIAN,
        cards.NUTCRACKER,
        cards.SECOND_DEFENSE,
    ):
        if has(hand, card):
            move = _defense(yard, card) if card <= cards.SECOND_DEFENSE else _attack(yard, card)
            if move != NO_MOVE:
                return move
    return _trade(yard, hand) if has(hand, cards.TRADE) else NO_MOVE


def _nut_card(yard: Yard, hand: i64) -> i64:
    best = _best_nut_card(hand)
    if best == NO_CARD or not yard.can_play_nut_card():
        return NO_MOVE
    if is_sure_to_win(yard):
        return playing(codes.PLAY_NUT_CARD, best)
    room = yard.room(yard.active)
    spare = hand
    for _ in range(yard.plays_left() - 1):
        spot_card = _best_spot_card(spare)
        if spot_card == NO_CARD:
            break
        room += capacity(spot_card)
        spare = without_card(spare, spot_card)
    for card in range(best, cards.BABY_NUT - 1, -1):
        if has(hand, card) and worth(card) <= room:
            return playing(codes.PLAY_NUT_CARD, card)
    return NO_MOVE


def _placing(yard: Yard) -> i64:
    seat = yard.active
    hand = yard.hands[seat]
    chosen: i64 = NOWHERE
    least: i64 = 7
    for place in range(yard.laid[seat]):
        room = room_in(yard.spot(seat, place))
        if 0 < room < least:
            chosen = place
            least = room
    spot_card = _best_spot_card(hand) if yard.plays_left() > 0 else NO_CARD
    if spot_card == NO_CARD:
        return codes.dropping() if chosen == NOWHERE else codes.hiding_in(chosen)
    if chosen == NOWHERE or (
        _count(hand, cards.NUTSACK, cards.BUSH) >= 2 and not is_sure_to_win(yard)
    ):
        return playing(codes.LAY_SPOT, spot_card)
    return codes.hiding_in(chosen)


def _defense(yard: Yard, card: i64) -> i64:
    move: i64 = NO_MOVE
    most: i64 = 0
    for place in range(yard.laid[yard.active]):
        spot = yard.spot(yard.active, place)
        if can_defend(card, spot) and nuts_in(spot) > most:
            move = coded(codes.DEFEND, card, 0, place)
            most = nuts_in(spot)
    return move


def _attack(yard: Yard, card: i64) -> i64:
    move: i64 = NO_MOVE
    most: i64 = -1
    target = yard.seat_after(yard.active)
    while target != yard.active:
        lead = 10 * yard.score(target)
        for place in range(yard.laid[target]):
            spot = yard.spot(target, place)
            if can_attack(card, spot):
                harm = lead + nuts_in(spot)
                if defenses_of(spot) == UNDEFENDED:
                    harm = lead + (7 + room_in(spot) if nuts_in(spot) == 1 else 6 - room_in(spot))
                if harm > most:
                    move = coded(codes.ATTACK, card, target, place)
                    most = harm
        target = yard.seat_after(target)
    return move


def _trade(yard: Yard, hand: i64) -> i64:
    chosen: i64 = NOWHERE
    target = yard.seat_after(yard.active)
    while target != yard.active:
        if yard.held[target] > 0 and (chosen == NOWHERE or yard.score(target) > yard.score(chosen)):
            chosen = target
        target = yard.seat_after(target)
    if chosen == NOWHERE:
        return NO_MOVE
    return codes.trading(chosen, least_useful(yard, without_card(hand, cards.TRADE)))


def nuts_wrecked(yard: Yard, weather: i64) -> i64:
    nuts: i64 = 0
    for victim in range(yard.seats):
        if victim != yard.active:
            for place in range(yard.laid[victim]):
                spot = yard.spot(victim, place)
                if card_of(spot) == cards.wrecked_by(weather) and defenses_of(spot) == UNDEFENDED:
                    nuts += nuts_in(spot)
    return nuts


def least_useful(yard: Yard, hand: i64) -> i64:
    worst: i64 = NO_CARD
    least: i64 = 1000
    for card in range(i64(cards.KINDS)):
        if has(hand, card):
            use = usefulness(yard, hand, card)
            if use < least:
                worst = card
                least = use
    return worst


def usefulness(yard: Yard, hand: i64, card: i64) -> i64:
    if cards.is_nut(card):
        return 30 + 15 * worth(card)
    if cards.is_spot(card):
        return 30 + 5 * capacity(card) - 3 * yard.room(yard.active)
    if card == cards.SECOND_DEFENSE:
        return 0
    if card == cards.DOG:
        return 5
    if card == cards.GUARDIAN or card == cards.TRADE or card == cards.RACCOON:
        return 20
    if card == cards.SHIELD:
        return 15
    return 50
