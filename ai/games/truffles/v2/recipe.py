"""How the weights beside this file were trained."""

from drey.ai.games.truffles.v2.features import ForestJudge
from drey.ai.games.truffles.v2.tactics import LearnedForestTactics
from drey.ai.learning.recipe import Recipe

_LONG_PATH: dict[str, object] = {
    "board": {"spaces": 40, "leaves": [0, 9, 21, 30], "clovers": [5, 15, 26, 35]},
    "acorns": [1, 2, 3, 4, 5, 7],
}
_OPTIONS: tuple[dict[str, object], ...] = (
    {},
    {},
    {},
    {"clever": True},
    {"expert": True},
    _LONG_PATH,
)

RECIPE = Recipe(
    ForestJudge,
    LearnedForestTactics,
    tables=[(seats, options) for options in _OPTIONS for seats in (2, 2, 3, 4)],
    generations=8,
    games=4800,
    lessons=0.2,
    lookahead=3,
    warmth=0.02,
)
