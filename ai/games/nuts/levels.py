"""The levels, by the bot version in which they last changed."""

from drey.ai.games.nuts.v1 import levels as v1

VERSIONS = {1: v1.LEVELS}
