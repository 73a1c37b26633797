"""The levels of Pebbles, which need no weights."""

from drey.ai.games.pebbles.knowledge import PebblesKnowledge
from drey.ai.games.pebbles.play import PebblesTactics
from drey.ai.search.levels import Levels
from drey.ai.search.plan import Plan
from drey.domain.terms import LEVELS

PLANS = {level: Plan(simulations=4 * 8**n) for n, level in enumerate(LEVELS)}
VERSIONS = {1: Levels(PebblesKnowledge, PebblesTactics(), PLANS)}
