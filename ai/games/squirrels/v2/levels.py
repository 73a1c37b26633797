"""The levels of version 2.

A world is drawn from the seat's own burials, and a replay of the rivals' digs with guessed cards. A
guarded cache probably holds a treat. A rival may be a thief, or have no plan and play at random.
The learned prior plays imagined games on, and a doomed squirrel still gains a little by eating.

`easy` and `medium` forget their own caches. `hard` and `master` would give 30% and 40% of their
reward to starve their rivals.
"""

from msgspec.structs import replace

from drey.ai.games.squirrels.v1.knowledge import ParkKnowledge
from drey.ai.games.squirrels.v2.features import ParkJudge
from drey.ai.games.squirrels.v2.tactics import LearnedParkTactics
from drey.ai.learning.weights import weights_in
from drey.ai.search.levels import Levels
from drey.ai.search.plan import Plan

_PLAN = Plan(simulations=0, exploration=0.2, prior_weight=0.5, playout=2, ripeness=30)

LEVELS = Levels(
    ParkKnowledge,
    LearnedParkTactics(ParkJudge(*weights_in(__package__).nets())),
    {
        "easy": replace(_PLAN, simulations=20, recall=0.5, slips=0.35),
        "medium": replace(_PLAN, simulations=50, recall=0.85, slips=0.15),
        "hard": replace(_PLAN, simulations=300, playout=3, slips=0.03, rivalry=0.3),
        "master": replace(_PLAN, simulations=2_200, playout=4, rivalry=0.4),
    },
)
