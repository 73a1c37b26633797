"""Long work, a few milliseconds at a time. Compiled code lets in no other thread and no signal."""

from drey.ai.search.mcts import Search
from drey.ai.search.proof import Proof

SLICE = 128
"""Imagined games a slice. The result is the same for any number."""


def run(search: Search, *, hurry: bool = False) -> None:
    while search.advance(SLICE, hurry):
        pass


def prove(proof: Proof) -> None:
    while proof.advance():
        pass
