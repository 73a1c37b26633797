"""The levels, by the bot version in which they last changed."""

from drey.ai.games.nuts.v1 import levels as v1
from drey.ai.games.nuts.v2 import levels as v2

VERSIONS = {1: v1.LEVELS, 2: v2.LEVELS}
