"""The levels of version 1."""

from msgspec.structs import replace

from drey.ai.games.nuts.v1.knowledge import YardKnowledge
from drey.ai.games.nuts.v1.tactics import YardTactics
from drey.ai.search.levels import Levels
from drey.ai.search.plan import Plan

# Most moves differ by little, so a node that is grown early only adds noise to its parent.
_CAREFUL = Plan(simulations=0, exploration=0.6, horizon=5, ripeness=300)


LEVELS = Levels(
    YardKnowledge,
    YardTactics(),
    {
        "easy": replace(_CAREFUL, simulations=12, horizon=3, random_rollouts=True, recall=0.25),
        "medium": replace(_CAREFUL, simulations=20, recall=0.7),
        "hard": replace(_CAREFUL, simulations=30, prior_weight=0.05),
        "master": Plan(simulations=80_000, exploration=0.5, prior_weight=0.1, ripeness=1_000),
    },
)
