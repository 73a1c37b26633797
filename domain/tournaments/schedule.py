"""Who meets whom, and in which seats.

Entrants stand in a circle. A *pattern* picks one for each seat, and gives a table for each way of
turning it round the circle. So all play as often, and as often in each seat. Two entrants meet
once for each pair in a pattern that stands as far apart as they do, which leaves only the
distances to be evened out.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations

from msgspec import Struct

Pattern = tuple[int, ...]
Plan = tuple[tuple[Pattern, ...], ...]
"""Each round's patterns."""

_TRIES = 6


class Fixture(Struct, frozen=True):
    round: int
    """From 1."""
    entrants: tuple[int, ...]
    """By seat, as places in the order of entry."""


def fixtures(plan: Plan, entrants: int) -> tuple[Fixture, ...]:
    return tuple(
        Fixture(number, seated)
        for number, patterns in enumerate(plan, 1)
        for pattern in patterns
        for seated in _turned(pattern, entrants)
    )


def tables_a_round(entrants: int, seats: int) -> int:
    return len(fixtures(planned(entrants, seats, 1), entrants))


@lru_cache(maxsize=256)
def planned(entrants: int, seats: int, rounds: int) -> Plan:
    """The first round goes on until all have met. The others are as long, and even things out."""
    if seats == 2:
        there = tuple((0, distance) for distance in range(1, entrants // 2 + 1))
        back = tuple(pattern[::-1] for pattern in there)
        return tuple(back if number % 2 else there for number in range(rounds))
    meetings = [0] * entrants
    first: list[Pattern] = []
    while not all(meetings[1:]):
        first.append(_next_pattern(meetings, seats))
    later = (tuple(_next_pattern(meetings, seats) for _ in first) for _ in range(1, rounds))
    return tuple(first), *later


def _turned(pattern: Pattern, entrants: int) -> Iterator[tuple[int, ...]]:
    # Two who stand opposite each other would meet again half-way round.
    is_opposite = len(pattern) == 2 and 2 * abs(pattern[0] - pattern[1]) == entrants
    for turn in range(entrants // 2 if is_opposite else entrants):
        yield tuple((place + turn) % entrants for place in pattern)


def _next_pattern(meetings: list[int], seats: int) -> Pattern:
    """Adds it to `meetings`, which counts those of two entrants by how far apart they stand."""
    rarest = sorted(range(1, len(meetings) // 2 + 1), key=meetings.__getitem__)[:_TRIES]
    tried = (_grown((0, distance), meetings, seats) for distance in rarest)
    pattern = min(tried, key=lambda pattern: _unevenness(_with(meetings, pattern)))
    meetings[:] = _with(meetings, pattern)
    return pattern


def _grown(pattern: Pattern, meetings: Sequence[int], seats: int) -> Pattern:
    size = len(meetings)
    while len(pattern) < seats:
        so_far = _with(meetings, pattern)
        added = {
            place: [(place - other) % size for other in pattern]
            for place in range(size)
            if place not in pattern
        }
        pattern += (min(added, key=lambda place: _unevenness(_met(so_far, added[place]))),)
    return pattern


def _with(meetings: Sequence[int], pattern: Pattern) -> list[int]:
    return _met(meetings, [(b - a) % len(meetings) for a, b in combinations(pattern, 2)])


def _met(meetings: Sequence[int], distances: Sequence[int]) -> list[int]:
    after = list(meetings)
    for distance in distances:
        after[distance] += 1
        after[-distance] += 1
    return after


def _unevenness(meetings: Sequence[int]) -> tuple[int, int]:
    return meetings.count(0), sum(count * count for count in meetings)
