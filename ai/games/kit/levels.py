"""The levels of every kit game. They never change, since audits recompute their moves."""

from msgspec.structs import replace

from drey.ai.games.kit.adapter import KitTactics
from drey.ai.games.kit.judgement import Judgement
from drey.ai.games.kit.knowledge import KitKnowledge
from drey.ai.search.levels import Levels
from drey.ai.search.plan import Plan

_PLAN = Plan(simulations=0, exploration=0.4, ripeness=2)

LEVELS = Levels(
    KitKnowledge,
    KitTactics(Judgement()),
    {
        "easy": replace(_PLAN, simulations=12, recall=0.5),
        "medium": replace(_PLAN, simulations=100),
        "hard": replace(_PLAN, simulations=500),
        "master": replace(_PLAN, simulations=1500),
    },
)

VERSIONS = {1: LEVELS}
