"""What the conformance suite needs to know of Trüffeln Schnüffeln, taken from its rules alone."""

from collections import Counter

from drey.domain.games.position import OVER

OPTIONS = [
    {},
    {"expert": True},
    {"clever": True},
    {"expert": True, "clever": True},
    {
        "board": {"spaces": 40, "leaves": [1, 11, 21, 31], "clovers": [6, 26]},
        "acorns": [1, 2, 2, 3, 4, 5],
    },
]
"""Choices of options that work with every seat count, and between them use every option."""


def components(forest):
    """Everything in the box, wherever it is. The same at every decision of a game."""
    tiles = Counter(("truffle", dots) for oak in range(4) for dots in on_oak(forest, oak))
    for seat in range(forest.seats):
        tiles.update({("truffle", dots): forest.tiles_with(seat, dots) for dots in (1, 2, 3, 4)})
    return tiles + Counter(("acorn", acorns) for acorns in forest.acorns)


def sight(forest, viewer):
    """All that a person in this seat, or a spectator, sees on the table between two moves."""

    def basket(seat):
        tiles = [forest.tiles_with(seat, dots) for dots in (1, 2, 3, 4)]
        face_up = not forest.expert or seat == viewer or forest.to_move == OVER
        return tiles if face_up else sum(tiles)

    oaks = [on_oak(forest, oak) for oak in range(4)]
    return (
        forest.to_move,
        list(forest.pigs),
        (forest.open_slot, forest.acorns[forest.open_slot]),
        [len(tiles) if forest.expert else sorted(tiles) for tiles in oaks],
        [basket(seat) for seat in range(forest.seats)],
    )


def sight_of_move(move, mover, viewer):
    """All that this viewer sees of a move being made."""
    return move


def on_oak(forest, oak):
    return [forest.tile(oak, place) for place in range(forest.left[oak])]
