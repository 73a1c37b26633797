# drey: compiled
"""What the nets are told of a yard: the table, the sizes of the hands, and the seat's own cards."""

from typing import Final, cast

from librt.vecs import vec
from mypy_extensions import i64

from drey.ai.games.nuts.v1.greedy import greedy_move
from drey.ai.games.nuts.v1.hands import count_of, is_sure_to_win, nuts_in_hand, usefulness
from drey.ai.learning.judge import Judge
from drey.ai.learning.net import Reading
from drey.domain.games.nuts import cards, codes, rules
from drey.domain.games.nuts.cards import capacity, copies_in
from drey.domain.games.nuts.codes import action_of, card_used, detail_of, target_of
from drey.domain.games.nuts.rules import FULL_HAND, Yard
from drey.domain.games.nuts.spots import UNDEFENDED, card_of, defenses_of, nuts_in, room_in
from drey.domain.games.position import Position

_NOBODY: Final = -1
_MANY_NUTS: Final = 8
_MOST_USEFUL: Final = 100
_RACER_FEATURES: Final = 13
_SPOT_FEATURES: Final = 6


class YardJudge(Judge):
    def describe_standing(self, position: Position, seat: i64, reading: Reading) -> None:
        yard = cast(Yard, position)
        hand = yard.hands[seat]
        reading.put(2.0 / float(yard.seats))
        paces = 0.0
        for other in range(yard.seats):
            paces += _pace(yard, other)
        reading.put(2.0 * _pace(yard, seat) / paces)
        for card in range(i64(cards.KINDS)):
            reading.share(copies_in(hand, card), 3)
        nuts, room = nuts_in_hand(hand), yard.room(seat) + _room_in_hand(hand)
        reading.share(min(nuts, room), _MANY_NUTS)
        reading.flag(min(nuts, room) >= _need(yard, seat))
        reading.flag(seat == yard.active and is_sure_to_win(yard))
        reading.share(room, _MANY_NUTS)
        _describe_racer(yard, seat, seat, reading)
        leader = _leading_rival(yard, seat, _NOBODY)
        _describe_racer(yard, leader, seat, reading)
        _describe_racer(yard, _leading_rival(yard, seat, leader), seat, reading)

    def describe_moves(self, position: Position, moves: vec[i64], reading: Reading) -> None:
        yard = cast(Yard, position)
        seat = yard.active
        hand, leader = yard.hands[seat], _leading_rival(yard, seat, _NOBODY)
        reading.put(2.0 / float(yard.seats))
        reading.put(_nearness(yard, seat))
        reading.put(_nearness(yard, leader))
        reading.share(yard.plays_left(), rules.PLAYS_PER_TURN)
        reading.share(yard.loose_nuts, 3)
        reading.share(yard.room(seat), _MANY_NUTS)
        reading.share(_room_in_hand(hand), _MANY_NUTS)
        reading.share(nuts_in_hand(hand), _MANY_NUTS)
        reading.share(count_of(hand, cards.NUTCRACKER, cards.FIRE), 3)
        reading.share(copies_in(hand, cards.GUARDIAN), 1)
        habit = greedy_move(yard)
        reading.keep()
        for move in moves:
            action, card = action_of(move), card_used(move)
            # The first candidate stands in for the script's move.
            reading.flag(move == moves[0] and action == action_of(habit))
            reading.one_of(action, codes.DISCARD + 1)
            reading.one_of(card, cards.KINDS + 1)
            is_discard = action == codes.DISCARD
            reading.share(usefulness(yard, hand, card) if is_discard else 0, _MOST_USEFUL)
            reading.flag(is_discard and action_of(habit) != codes.DISCARD)
            is_aimed = action == codes.ATTACK or action == codes.OFFER_TRADE
            owner = target_of(move) if is_aimed else seat
            reading.share(yard.score(leader) - yard.score(owner) if is_aimed else 0, _MANY_NUTS)
            reading.share(yard.held[owner] if is_aimed else 0, FULL_HAND)
            if action == codes.ATTACK or action == codes.HIDE_NUT or action == codes.DEFEND:
                _describe_spot(yard.spot(owner, detail_of(move)), reading)
            else:
                reading.skip(_SPOT_FEATURES)
            reading.close()


def _need(yard: Yard, seat: i64) -> i64:
    return max(yard.goal - yard.score(seat), 0)


def _nearness(yard: Yard, seat: i64) -> float:
    return 4.0 / float(_need(yard, seat) + 3)


def _pace(yard: Yard, seat: i64) -> float:
    distance = float(_need(yard, seat) + 5)
    return 1.0 / (distance * distance * distance)


def _wait(yard: Yard, seat: i64) -> i64:
    """How many turns come before the seat's next."""
    return seat - yard.active + (yard.seats if seat < yard.active else i64(0))


def _leading_rival(yard: Yard, seat: i64, passed_over: i64) -> i64:
    leader: i64 = _NOBODY
    rival = yard.active
    for _step in range(yard.seats):
        is_ahead = leader == _NOBODY or yard.score(rival) > yard.score(leader)
        if is_ahead and rival != seat and rival != passed_over:
            leader = rival
        rival = yard.seat_after(rival)
    return leader


def _room_in_hand(hand: i64) -> i64:
    room: i64 = 0
    for card in range(i64(cards.NUTSACK), cards.BUSH + 1):
        room += copies_in(hand, card) * capacity(card)
    return room


def _describe_racer(yard: Yard, seat: i64, viewer: i64, reading: Reading) -> None:
    if seat == _NOBODY:
        reading.skip(_RACER_FEATURES)
        return
    exposed: i64 = 0
    lone_nuts: i64 = 0
    frail_room: i64 = 0
    full_spots: i64 = 0
    defenses: i64 = 0
    for place in range(yard.laid[seat]):
        spot = yard.spot(seat, place)
        defenses += defenses_of(spot)
        if defenses_of(spot) == UNDEFENDED:
            exposed += nuts_in(spot)
            if nuts_in(spot) == 1:
                lone_nuts += 1
                frail_room += room_in(spot)
            if room_in(spot) == 0:
                full_spots += 1
    need = _need(yard, seat)
    reading.put(float(need) / 10.0)
    reading.put(_nearness(yard, seat))
    reading.share(yard.room(seat), _MANY_NUTS)
    reading.share(max(need - yard.room(seat), 0), _MANY_NUTS)
    reading.share(exposed, 2 * _MANY_NUTS)
    reading.share(lone_nuts, 3)
    reading.share(frail_room, _MANY_NUTS)
    reading.share(full_spots, 3)
    reading.share(defenses, 3)
    reading.share(FULL_HAND - yard.held[seat], FULL_HAND)
    reading.share(_wait(yard, seat), yard.seats)
    reading.flag(seat == yard.active)
    reading.flag(_wait(yard, seat) < _wait(yard, viewer))


def _describe_spot(spot: i64, reading: Reading) -> None:
    reading.share(capacity(card_of(spot)), capacity(cards.BUSH))
    reading.share(nuts_in(spot), capacity(cards.BUSH))
    reading.flag(nuts_in(spot) == 1)
    reading.flag(room_in(spot) == 0)
    reading.flag(room_in(spot) == 1)
    reading.share(defenses_of(spot), 2)
