"""What the conformance suite needs to know of Pebbles."""

from collections import Counter

from drey.domain.games.position import OVER

OPTIONS = [{}, {"pebbles": 20}]


def components(bag):
    return Counter(bag.pebbles)


def sight(bag, viewer):
    shown = [seat for seat in range(bag.seats) if seat == viewer or bag.to_move == OVER]
    return bag.to_move, [bag.score(seat) for seat in shown]


def sight_of_move(move, mover, viewer):
    return move
