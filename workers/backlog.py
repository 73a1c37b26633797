"""Marks that a worker had no room for. They are due in Redis still, for any worker that has."""

import heapq
from collections import Counter
from collections.abc import Collection

from drey.domain.terms import Millis
from drey.store.projections.agendas import Mark, Page
from drey.workers.shares import Kind, Lane, Shares


class Backlog:
    """Remembers them, so that each is looked at once, and then again only when its turn comes."""

    def __init__(self) -> None:
        self._lines: dict[Lane, list[tuple[Millis, str, Page]]] = {}
        self._passed: dict[Page, set[tuple[str, Millis]]] = {}

    def add(self, mark: Mark, lane: Lane) -> None:
        heapq.heappush(self._lines.setdefault(lane, []), (mark.due, mark.subject, mark.page))
        self._passed.setdefault(mark.page, set()).add((mark.subject, mark.due))

    def passed(self, page: Page) -> Collection[tuple[str, Millis]]:
        return self._passed.get(page, ())

    def recall(self, shares: Shares) -> list[tuple[Page, Millis]]:
        """Forgets the oldest marks that there is room for now, and says where they are due."""
        recalled = []
        promised: Counter[Kind] = Counter()
        for lane, line in list(self._lines.items()):
            left = shares.room_for(lane.kind) - promised[lane.kind]
            count = min(shares.room_in(lane), left, len(line))
            if not count:
                continue
            promised[lane.kind] += count
            for _ in range(count):
                due, subject, page = heapq.heappop(line)
                self._passed[page].discard((subject, due))
                recalled.append((page, due))
            # To the back, so that callers take turns at whatever room there is.
            del self._lines[lane]
            if line:
                self._lines[lane] = line
        return recalled
