"""How the weights beside this file were trained."""

from drey.ai.games.squirrels.v2.features import ParkJudge
from drey.ai.games.squirrels.v2.tactics import LearnedParkTactics
from drey.ai.learning.recipe import Recipe

_OPTIONS: tuple[dict[str, object], ...] = ({}, {}, {"shorter_fall": True})

RECIPE = Recipe(
    ParkJudge,
    LearnedParkTactics,
    tables=[(seats, options) for options in _OPTIONS for seats in (2, 2, 2, 2, 2, 3, 4, 5)],
    generations=11,
    games=2880,
    lessons=0.2,
    lookahead=4,
    warmth=0.008,
    rivalry=0.4,
    prior_units=16,
)
