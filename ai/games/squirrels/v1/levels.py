"""The levels of version 1."""

from drey.ai.games.squirrels.v1.knowledge import ParkKnowledge
from drey.ai.games.squirrels.v1.tactics import ParkTactics
from drey.ai.search.levels import Levels
from drey.ai.search.plan import Plan

LEVELS = Levels(
    ParkKnowledge,
    ParkTactics(),
    {
        # A tree only pays once its moves have had many visits: before that it plays worse than
        # the rollouts do.
        "easy": Plan(simulations=12, exploration=0.4, prior_weight=1.0, ripeness=60, recall=0.5),
        "medium": Plan(
            simulations=150, exploration=0.5, prior_weight=0.5, ripeness=60, recall=0.85
        ),
        "hard": Plan(simulations=500, exploration=0.5, prior_weight=0.4, ripeness=60),
        "master": Plan(
            simulations=40_000, exploration=0.5, prior_weight=0.4, ripeness=150, rivalry=0.05
        ),
    },
)
