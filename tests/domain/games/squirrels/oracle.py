"""What the conformance suite needs to know of Sneaky Squirrels, taken from its rules alone."""

from collections import Counter

from drey.domain.games.squirrels.cards import NO_CARD, cards_in
from drey.domain.games.squirrels.moves import SquirrelBury, SquirrelDiscard

OPTIONS = [
    {},
    {"shorter_fall": True},
    {"fox": {"clockwise": 1, "counterclockwise": 0, "across": 7}},
]
"""Choices of options that work with every seat count. A `food` deck fits only one."""


def options_for(seats):
    """Further choices for this seat count, so that every option is used."""
    rare = [("Pecan", 4, 1), ("Bark", 0, 2), ("Maïs 🌽", 2, 3), ("Fig", 6, 1), ("Seed", 1, 2)]
    acorns = {2: 32, 3: 38, 4: 52, 5: 67}[seats] - 9 - seats - 4
    kinds = [("Acorn", 1, acorns), *rare, ("Rock", 0, seats), ("Beechnut", 2, 4)]
    return [{"food": [dict(zip(("name", "nutrition", "count"), k, strict=True)) for k in kinds]}]


def components(park):
    """Everything in the box, wherever it is. The same at every decision of a game."""
    food = [card for card in park.buried if card != NO_CARD]
    food += [card for side in range(4) for card in in_woods(park, side)]
    food += cards_in(park.boxed)
    for squirrel in park.squirrels:
        food += [*cards_in(squirrel.hand), *cards_in(squirrel.discards), *cards_in(squirrel.eaten)]
    return Counter([*(("food", card) for card in food), *(("fox", c) for c in park.fox_cards)])


def sight(park, viewer):
    """All that a person in this seat, or a spectator, sees on the table between two moves."""

    def player(seat, squirrel):
        hand = list(cards_in(squirrel.hand))
        return (
            squirrel.cell,
            hand if seat == viewer else len(hand),
            len(cards_in(squirrel.discards)),
            list(cards_in(squirrel.eaten)),
        )

    return (
        (park.to_move, park.winter, park.round, park.moves_left, park.actions_left),
        [card != NO_CARD for card in park.buried],
        [len(in_woods(park, side)) for side in range(4)],
        (park.fox, list(park.fox_cards)[: park.fox_moves]),
        [player(seat, squirrel) for seat, squirrel in enumerate(park.squirrels)],
    )


def sight_of_move(move, mover, viewer):
    """All that this viewer sees of a move being made. Cards are put down face down."""
    face_down = isinstance(move, SquirrelBury | SquirrelDiscard)
    return type(move) if face_down and viewer != mover else move


def in_woods(park, side):
    return [park.woods[park.woods_place(side, height)] for height in range(park.woods_left[side])]
