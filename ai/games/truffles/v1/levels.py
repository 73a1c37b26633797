"""The levels of version 1."""

from msgspec.structs import replace

from drey.ai.games.truffles.v1.knowledge import ForestKnowledge
from drey.ai.games.truffles.v1.tactics import ForestTactics
from drey.ai.search.levels import Levels
from drey.ai.search.plan import Plan

# Rivals can be searched fairly here: the only secrets are dots, which no choice or reward reads.
_PLAN = Plan(
    simulations=0, exploration=0.3, prior_weight=0.5, horizon=6, ripeness=20, rivals_in_tree=True
)


LEVELS = Levels(
    ForestKnowledge,
    ForestTactics(),
    {
        "easy": replace(_PLAN, simulations=10, horizon=2, recall=0.7),
        "medium": replace(_PLAN, simulations=100, recall=0.92),
        "hard": replace(_PLAN, simulations=400),
        "master": replace(_PLAN, simulations=80_000, exploration=0.2, horizon=12, ripeness=4),
    },
)
