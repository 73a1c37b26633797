"""What the conformance suite needs to know of Hide Your Nuts, taken from its rules alone."""

from collections import Counter

from drey.domain.games.nuts import cards, codes, spots
from drey.domain.games.nuts.moves import Trade

OPTIONS = [{}, {"goal": 1}, {"goal": 6}, {"goal": 18}]
"""Choices of options that work with every seat count, and between them use every option."""


def components(yard):
    """Everything in the box, wherever it is. The same at every decision of a game."""
    found = Counter(yard.deck[yard.drawn :]) + Counter(yard.discards)
    for seat in range(yard.seats):
        found.update(cards.cards_in(yard.hands[seat]))
        for spot in row(yard, seat):
            defenses = [cards.GUARDIAN, cards.SECOND_DEFENSE][: spots.defenses_of(spot)]
            found.update([spots.card_of(spot), *defenses])
    return found


def sight(yard, viewer):
    """All that a person in this seat, or a spectator, sees on the table between two moves."""

    def hand(seat):
        held = list(cards.cards_in(yard.hands[seat]))
        return held if seat == viewer else len(held)

    attack = yard.attack
    if attack != codes.NO_MOVE and codes.card_used(attack) == cards.TRADE and viewer != yard.active:
        attack = ("trade", codes.target_of(attack))
    return (
        (yard.to_move, yard.active, yard.plays),
        (yard.loose_nuts, yard.nuts_from, attack),
        len(yard.deck) - yard.drawn,
        list(yard.discards),
        [(hand(seat), row(yard, seat)) for seat in range(yard.seats)],
    )


def sight_of_move(move, mover, viewer):
    """All that this viewer sees of a move being made. The card to give is held face down."""
    return ("trade", move.target) if isinstance(move, Trade) and viewer != mover else move


def row(yard, seat):
    return [yard.spot(seat, place) for place in range(yard.laid[seat])]
