"""The levels of version 2.

A world is drawn from the discards, the table, and cards that passed in trades or are left at a
reshuffle. A seat that let an attack through probably has no shield, and seldom keeps a card that it
could have played. `greedy` plays imagined games on, since the prior does not clearly outplay it.
The lead in nuts is part of the reward, so a won or lost seat still plays properly.

A search that the value cuts short gains nothing past a few hundred simulations, so `master` plays
games out. Memory counts for little here, so `easy` and `medium` also overlook cards in their hand.
"""

from msgspec.structs import replace

from drey.ai.games.nuts.v1.knowledge import YardKnowledge
from drey.ai.games.nuts.v2.features import YardJudge
from drey.ai.games.nuts.v2.tactics import LearnedYardTactics
from drey.ai.learning.weights import weights_in
from drey.ai.search.levels import Levels
from drey.ai.search.plan import Plan

_PLAN = Plan(simulations=0, exploration=0.1, prior_weight=0.05, playout=3, ripeness=300)

LEVELS = Levels(
    YardKnowledge,
    LearnedYardTactics(YardJudge(*weights_in(__package__).nets())),
    {
        "easy": replace(_PLAN, simulations=20, recall=0.25, slips=0.35),
        "medium": replace(_PLAN, simulations=30, recall=0.6, slips=0.15),
        "hard": replace(_PLAN, simulations=160, slips=0.04),
        # Cut short by the value, a search stops gaining at a few hundred simulations.
        "master": Plan(simulations=16_000, exploration=0.5, prior_weight=0.1, ripeness=1_000),
    },
)
