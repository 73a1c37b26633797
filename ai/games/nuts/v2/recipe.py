"""How the weights beside this file were trained."""

from drey.ai.games.nuts.v2.features import YardJudge
from drey.ai.games.nuts.v2.tactics import LearnedYardTactics
from drey.ai.learning.recipe import Recipe

RECIPE = Recipe(
    YardJudge,
    LearnedYardTactics,
    tables=[
        *((seats, {}) for seats in (2, 2, 2, 2, 2, 2, 3, 3, 4, 4, 5, 7, 10)),
        *((seats, {"goal": goal}) for seats, goal in ((2, 6), (2, 25), (4, 5), (4, 16))),
    ],
    generations=10,
    games=6800,
    lessons=0.1,
    lookahead=1,
    warmth=0.002,
    prior_units=16,
)
