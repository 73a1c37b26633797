"""Games from outside, in the catalog for one module's tests and for no others."""

import random

import pytest

import drey
from drey.domain.catalog import GAMES
from tests.source import ROOT

EXAMPLES = {
    "kuhn": f"{ROOT}/examples/games/kuhn.py:Kuhn",
    "liars_dice": f"{ROOT}/examples/games/liars_dice.py:LiarsDice",
    "oh_hell": f"{ROOT}/examples/games/oh_hell.py:OhHell",
}

every_example = pytest.mark.parametrize("game", EXAMPLES)


@pytest.fixture(scope="module", autouse=True)
def catalog():
    """It has the examples, and forgets whatever else is added."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(GAMES, "_games", dict(GAMES))
        patch.setattr(GAMES, "given", [])
        for name in EXAMPLES.values():
            drey.add_game(name)
        yield GAMES


def match_of(game, seed=0, seats=None, **options):
    return drey.Match(
        game, seats or GAMES[game].min_seats, options=options, seed=seed, first_seat=0
    )


def played(match, moves=10**6, seed=0):
    """After so many random moves, or at its end."""
    chooser = random.Random(seed)
    while moves and match.result is None:
        match.play(chooser.choice(match.legal_moves()))
        moves -= 1
    return match


def faces(view, name, owner=None):
    piles = view["state"]["piles"]
    return next(p["faces"] for p in piles if (p["name"], p["owner"]) == (name, owner))
