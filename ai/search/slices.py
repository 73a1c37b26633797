"""Long work that pauses every few milliseconds, and comes out the same wherever it pauses."""

from collections.abc import Generator
from typing import TypeVar

from drey.ai.search.mcts import Search
from drey.ai.search.proof import Proof
from drey.domain.build import IS_COMPILED

T = TypeVar("T")

Sliced = Generator[None, None, T]
"""Each `next` does one slice of the work. The last raises `StopIteration` with the result."""

SLICE = 128 if IS_COMPILED else 2
"""Imagined games a slice. It is a count, so that pauses tell no more than the budget does."""


def finished(work: Sliced[T]) -> T:
    """The result, with no pause."""
    try:
        while True:
            next(work)
    except StopIteration as end:
        result: T = end.value
        return result


def running(search: Search, *, hurry: bool = False) -> Sliced[None]:
    while search.advance(SLICE, hurry):
        yield


def running_evenly(search: Search) -> Sliced[None]:
    while search.advance_evenly(SLICE):
        yield


def proving(proof: Proof) -> Sliced[None]:
    while proof.advance():
        yield


def trying(search: Search, index: int, runs: int) -> Sliced[list[float]]:
    """The rewards of the search's nth move on so many runs of luck."""
    rewards: list[float] = []
    for first in range(0, runs, SLICE):
        yield
        rewards += [search.trial(index, run) for run in range(first, min(first + SLICE, runs))]
    return rewards
