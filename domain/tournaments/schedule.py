"""Who meets whom, and in which seats.

Entrants stand in a circle. A *pattern* picks one for each seat, and gives a table for each way of
turning it round the circle. So all play as often, and as often in each seat. Two entrants meet
once for each pair in a pattern that stands as far apart as they do, which leaves only the
distances to be evened out.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

from msgspec import Struct

Pattern = tuple[int, ...]
Plan = tuple[tuple[Pattern, ...], ...]
"""Each round's patterns."""

_TRIES = 6


class Fixture(Struct, frozen=True, gc=False):
    round: int
    """From 1."""
    entrants: tuple[int, ...]
    """By seat, as places in the order of entry."""


@lru_cache(maxsize=64)
def fixtures(plan: Plan, entrants: int) -> tuple[Fixture, ...]:
    return tuple(
        Fixture(number, seated)
        for number, patterns in enumerate(plan, 1)
        for pattern in patterns
        for seated in _turned(pattern, entrants)
    )


def tables_a_round(entrants: int, seats: int) -> int:
    [patterns] = planned(entrants, seats, 1)
    return sum(len(_turned(pattern, entrants)) for pattern in patterns)


def planned(entrants: int, seats: int, rounds: int) -> Plan:
    """The first round goes on until all have met. The others are as long, and even things out.

    Each round is remembered, so asking for one more at a time spreads the work.
    """
    if seats == 2:
        there = tuple((0, distance) for distance in range(1, entrants // 2 + 1))
        back = tuple(pattern[::-1] for pattern in there)
        return tuple(back if number % 2 else there for number in range(rounds))
    return _rounds(entrants, seats, rounds)[0]


@lru_cache(maxsize=4096)
def _rounds(entrants: int, seats: int, rounds: int) -> tuple[Plan, tuple[int, ...]]:
    """The plan, and the meetings that it comes to."""
    if rounds == 1:
        meetings, first = [0] * entrants, []
        while not all(meetings[1:]):
            first.append(_next_pattern(meetings, seats))
        return (tuple(first),), tuple(meetings)
    earlier, so_far = _rounds(entrants, seats, rounds - 1)
    meetings = list(so_far)
    last = tuple(_next_pattern(meetings, seats) for _ in earlier[0])
    return (*earlier, last), tuple(meetings)


def _turned(pattern: Pattern, entrants: int) -> list[tuple[int, ...]]:
    # Two who stand opposite each other would meet again half-way round.
    is_opposite = len(pattern) == 2 and 2 * abs(pattern[0] - pattern[1]) == entrants
    turns, circle = entrants // 2 if is_opposite else entrants, [*range(entrants)] * 2
    return [*zip(*(circle[place : place + turns] for place in pattern), strict=True)]


def _next_pattern(meetings: list[int], seats: int) -> Pattern:
    """Adds it to `meetings`, which counts those of two entrants by how far apart they stand."""
    rarest = sorted(range(1, len(meetings) // 2 + 1), key=meetings.__getitem__)[:_TRIES]
    tried = (_grown((0, distance), meetings, seats) for distance in rarest)
    pattern = min(tried, key=lambda pattern: _unevenness(_with(meetings, pattern)))
    meetings[:] = _with(meetings, pattern)
    return pattern


def _grown(pattern: Pattern, meetings: Sequence[int], seats: int) -> Pattern:
    so_far = _with(meetings, pattern)
    while len(pattern) < seats:
        place = _evenest_place(pattern, so_far)
        so_far = _met(so_far, [(place - other) % len(so_far) for other in pattern])
        pattern += (place,)
    return pattern


def _evenest_place(pattern: Pattern, meetings: list[int]) -> int:
    """The one whose joining leaves the least `_unevenness`, without working that out for each.

    The sum of squares grows with the meetings at the place's distances from the pattern, and where
    two of those distances are the same, which is when it stands half-way between two members.
    """
    size = len(meetings)
    as_seen_by = [meetings[size - other :] + meetings[: size - other] for other in pattern]
    met = [*map(sum, zip(*as_seen_by, strict=True))]
    halfway = Counter([(one + other) % size for one in pattern for other in pattern])
    free = [place for place in range(size) if place not in pattern]
    if unmet := {distance for distance in range(1, size) if not meetings[distance]}:
        reached = {
            place: len(unmet & {way * (place - each) % size for each in pattern for way in (1, -1)})
            for place in free
        }
        most = max(reached.values())
        free = [place for place in free if reached[place] == most]
    return min(free, key=lambda place: 2 * met[place] + halfway.get(2 * place % size, 0))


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
