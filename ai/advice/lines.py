"""The ways in which a seat can go on with its turn before it learns anything new."""

from collections.abc import Hashable
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from drey.ai.coach import AnyCoach, Moves
from drey.domain.games.position import Position


class Line(NamedTuple):
    """Steps, and one move that is no step. Lines with the same `key` come to the same thing."""

    moves: Moves
    key: Hashable
    detours: int = 0
    """How many of its later moves are not the usual ones."""


def stepped(coach: AnyCoach, position: Position, move: int) -> Position | None:
    """The position after a step, or None if the move is not one."""
    if coach.may_reveal(position, move):
        return None
    after = position.copy()
    after.apply(move)
    return after if (after.to_move, after.turn) == (position.to_move, position.turn) else None


def lines_from(coach: AnyCoach, position: Position, taken: Moves, move: int) -> list[Line]:
    """Those that go on with `move` where the steps `taken` led, the most usual first."""
    order = count()
    waiting = [(0, next(order), (*taken, move), position)]
    tried: set[Hashable] = set()
    lines: list[Line] = []
    while waiting and len(lines) < coach.breadth:
        detours, _, moves, before = heappop(waiting)
        key = coach.key(before, moves[-1])
        if key in tried:
            continue
        tried.add(key)
        if (after := stepped(coach, before, moves[-1])) is None:
            lines.append(Line(moves, key, detours))
            continue
        for place, onward in enumerate(coach.onward(after)):
            heappush(waiting, (detours + (place > 0), next(order), (*moves, onward), after))
    return lines
