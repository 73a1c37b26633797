# drey: compiled
"""The best simple player: a list of priorities, read off its own hand and the table.

The game is a race through the deck. Every card that leaves the hand is replaced next turn, so this
player uses all that it can, and discards what it is least likely to use. Its thresholds were tuned
by self-play.
"""

from typing import Final

from mypy_extensions import i64

from drey.ai.games.nuts.v1.hands import (
    best_nut_card,
    best_spot_card,
    count_of,
    is_sure_to_win,
    least_useful,
    nuts_in_hand,
    room_in_reach,
    strands_golden_nut,
    usefulness,
    winning_theft,
)
from drey.domain.games.nuts import cards, codes, rules
from drey.domain.games.nuts.cards import (
    NO_CARD,
    capacity,
    copies_in,
    has,
    has_any,
    without_card,
    worth,
)
from drey.domain.games.nuts.codes import NO_MOVE, coded, playing
from drey.domain.games.nuts.rules import Yard
from drey.domain.games.nuts.spots import (
    UNDEFENDED,
    can_attack,
    can_defend,
    card_of,
    defenses_of,
    nuts_in,
    room_in,
)

_NOBODY: Final = -1
_LOWEST: Final = -1000
_JUNK: Final = 15
_TOO_GOOD_TO_TRADE: Final = 40


def greedy_move(yard: Yard) -> i64:
    return move_noticing(yard, yard.hands[yard.to_move])


def move_noticing(yard: Yard, noticed: i64) -> i64:
    """The move of a player who thinks of playing only this part of its hand, unless it can win."""
    if yard.phase == rules.PLACING:
        return _placing(yard)
    hand = yard.hands[yard.to_move]
    if yard.phase == rules.ANSWERING:
        return codes.blocking() if has(hand, cards.SHIELD) else codes.allowing()
    move: i64 = NO_MOVE
    if yard.plays_left() > 0 and yard.score(yard.active) < yard.goal:
        move = _play(yard, noticed)
    return playing(codes.DISCARD, least_useful(yard, hand)) if move == NO_MOVE else move


def _play(yard: Yard, hand: i64) -> i64:
    if is_sure_to_win(yard):
        return playing(codes.PLAY_NUT_CARD, best_nut_card(hand))
    move = winning_theft(yard)
    if move != NO_MOVE:
        return move
    move = _first_priority(yard, hand)
    if move == NO_MOVE or not strands_golden_nut(yard, move):
        return move
    return playing(codes.PLAY_NUT_CARD, cards.GOLDEN_NUT) if yard.can_play_nut_card() else NO_MOVE


def _first_priority(yard: Yard, hand: i64) -> i64:
    move = _weather(yard, hand, 2)
    if move == NO_MOVE:
        move = _trade(yard, hand, _JUNK)
    if move == NO_MOVE and (yard.room(yard.active) > 0 or best_spot_card(hand) != NO_CARD):
        move = _attack(yard, hand, cards.CHIPMUNK)
    if move == NO_MOVE:
        move = _nut_card(yard, hand)
    if move == NO_MOVE:
        move = _attack(yard, hand, cards.RACCOON)
    if move == NO_MOVE:
        move = _attack(yard, hand, cards.DOG)
    if move == NO_MOVE:
        move = _attack(yard, hand, cards.CHIPMUNK)
    if move == NO_MOVE:
        move = _defense(yard, hand, cards.GUARDIAN)
    if move == NO_MOVE:
        move = _attack(yard, hand, cards.NUTCRACKER)
    if move == NO_MOVE:
        move = _defense(yard, hand, cards.SECOND_DEFENSE)
    if move == NO_MOVE:
        move = _weather(yard, hand, 0)
    return _trade(yard, hand, _TOO_GOOD_TO_TRADE) if move == NO_MOVE else move


def _nut_card(yard: Yard, hand: i64) -> i64:
    """The best one that fits, or else the smallest if that wastes little or unclogs the hand."""
    card = best_nut_card(hand)
    if card == NO_CARD or not yard.can_play_nut_card():
        return NO_MOVE
    room = room_in_reach(yard)
    while worth(card) > room and has_any(hand, cards.BABY_NUT, card - 1):
        card -= 1
        while not has(hand, card):
            card -= 1
    is_clogged = has(hand, cards.GUARDIAN) or nuts_in_hand(hand) > worth(card)
    if worth(card) - room > (3 if is_clogged else 1):
        return NO_MOVE
    return playing(codes.PLAY_NUT_CARD, card)


def _placing(yard: Yard) -> i64:
    """Lays every spot that it can spare a play for, and fills the smallest spots first."""
    seat = yard.active
    hand = yard.hands[seat]
    move: i64 = NO_MOVE
    best: i64 = _LOWEST
    for place in range(yard.laid[seat]):
        spot = yard.spot(seat, place)
        appeal = -3 * capacity(card_of(spot)) - room_in(spot)
        if room_in(spot) > 0 and appeal > best:
            move = codes.hiding_in(place)
            best = appeal
    card = best_spot_card(hand)
    if card != NO_CARD and yard.plays_left() > 0 and _is_worth_laying(yard, hand, card):
        return playing(codes.LAY_SPOT, card)
    return codes.dropping() if move == NO_MOVE else move


def _is_worth_laying(yard: Yard, hand: i64, card: i64) -> bool:
    room = yard.room(yard.active)
    if room == 0 and yard.owes_a_nut():
        return True
    if is_sure_to_win(yard):
        return room == 0 and yard.score(yard.active) < yard.goal
    if strands_golden_nut(yard, playing(codes.LAY_SPOT, card)):
        return False
    better_plays = count_of(hand, cards.BABY_NUT, cards.GOLDEN_NUT) + _bites(hand)
    return better_plays < yard.plays_left() or room < yard.loose_nuts + nuts_in_hand(hand)


def _bites(hand: i64) -> i64:
    """How many undefended nuts it can take from rivals."""
    return copies_in(hand, cards.NUTCRACKER) + copies_in(hand, cards.CHIPMUNK)


def _defense(yard: Yard, hand: i64, card: i64) -> i64:
    move: i64 = NO_MOVE
    if has(hand, card):
        most: i64 = 0
        for place in range(yard.laid[yard.active]):
            spot = yard.spot(yard.active, place)
            if can_defend(card, spot) and nuts_in(spot) > most:
                move = coded(codes.DEFEND, card, 0, place)
                most = nuts_in(spot)
    return move


def _attack(yard: Yard, hand: i64, card: i64) -> i64:
    """Goes for the leader, and above all for a big spot that can be emptied."""
    move: i64 = NO_MOVE
    if has(hand, card):
        bites = _bites(hand)
        most: i64 = _LOWEST
        target = yard.seat_after(yard.active)
        while target != yard.active:
            for place in range(yard.laid[target]):
                spot = yard.spot(target, place)
                if can_attack(card, spot):
                    harm = 8 * yard.score(target) + _harm(spot, bites)
                    if harm > most:
                        move = coded(codes.ATTACK, card, target, place)
                        most = harm
            target = yard.seat_after(target)
    return move


def _harm(spot: i64, bites: i64) -> i64:
    if defenses_of(spot) != UNDEFENDED:
        return nuts_in(spot) + 8 * defenses_of(spot)
    size = capacity(card_of(spot))
    return 14 + 4 * size if nuts_in(spot) <= bites else size - 5 if room_in(spot) == 0 else size


def _weather(yard: Yard, hand: i64, fewest_nuts: i64) -> i64:
    if has_any(hand, cards.TORNADO, cards.FIRE):
        for card in range(i64(cards.TORNADO), cards.FIRE + 1):
            if has(hand, card) and _nuts_wrecked(yard, card) >= fewest_nuts:
                return playing(codes.PLAY_WEATHER, card)
    return NO_MOVE


def _nuts_wrecked(yard: Yard, weather: i64) -> i64:
    nuts: i64 = 0
    for victim in range(yard.seats):
        if victim != yard.active:
            for place in range(yard.laid[victim]):
                spot = yard.spot(victim, place)
                if card_of(spot) == cards.wrecked_by(weather) and defenses_of(spot) == UNDEFENDED:
                    nuts += nuts_in(spot)
    return nuts


def _trade(yard: Yard, hand: i64, limit: i64) -> i64:
    """Gives the leader the least useful card, if its usefulness is under `limit`."""
    if not has(hand, cards.TRADE):
        return NO_MOVE
    leader: i64 = _NOBODY
    target = yard.seat_after(yard.active)
    while target != yard.active:
        if yard.held[target] > 0 and (leader == _NOBODY or yard.score(target) > yard.score(leader)):
            leader = target
        target = yard.seat_after(target)
    others = without_card(yard.hands[yard.active], cards.TRADE)
    give = least_useful(yard, others)
    if leader == _NOBODY or usefulness(yard, others, give) >= limit:
        return NO_MOVE
    return codes.trading(leader, give)
