"""The levels of version 2.

A world is drawn from the acorn tiles that the seat remembers, followed through swaps, and `easy`
and `medium` forget some. Nothing is inferred from others' play. `greedy` plays imagined games on,
since the prior does not clearly outplay it. A shared win counts for less than a win alone.
"""

from msgspec.structs import replace

from drey.ai.games.truffles.v1.knowledge import ForestKnowledge
from drey.ai.games.truffles.v2.features import ForestJudge
from drey.ai.games.truffles.v2.tactics import LearnedForestTactics
from drey.ai.learning.weights import weights_in
from drey.ai.search.levels import Levels
from drey.ai.search.plan import Plan

_PLAN = Plan(
    simulations=0, exploration=0.15, prior_weight=0.4, playout=1, ripeness=4, rivals_in_tree=True
)

LEVELS = Levels(
    ForestKnowledge,
    LearnedForestTactics(ForestJudge(*weights_in(__package__).nets())),
    {
        "easy": replace(_PLAN, simulations=30, recall=0.7, slips=0.25),
        "medium": replace(_PLAN, simulations=100, recall=0.92, slips=0.1),
        "hard": replace(_PLAN, simulations=500, slips=0.03),
        "master": replace(_PLAN, simulations=16_000, proving=250),
    },
)
