"""Reviews that nobody has to ask for, from which come a player's insights and own puzzles.

One is queued as a person's game ends. That request may be lost or turned away, so a player's latest
games are looked at again whenever they ask for a puzzle or their insights. A program,
which may play without end, gets reviews in that way alone.
"""

from collections.abc import Sequence
from contextlib import suppress

from drey.domain.puzzles import facts
from drey.domain.puzzles.learner import Learner
from drey.domain.table.state import Table
from drey.domain.terms import Seat
from drey.services.budgets import WORK, Budgets
from drey.services.callers import Callers
from drey.store.errors import NoWorker, QueueFull
from drey.store.players.learners import Learners
from drey.store.players.lists import Lists
from drey.store.projections.advice import Answers
from drey.store.redis.meter import current_caller

FEWEST_MOVES = 5
"""A game that was given up before the player had made so many says nothing about them."""
CAUGHT_UP = 10
"""How many of a player's latest games are looked at again."""


def reviewed_seats(table: Table) -> dict[str, Seat]:
    """By handle. A second try is left out, since its player has seen how the first went on."""
    if table.ending is None or table.ending.result is None or table.is_practice:
        return {}
    fewest = 1 if table.ending.reason == "played_out" else FEWEST_MOVES
    return {
        occupant.player.handle: seat
        for seat, occupant in enumerate(table.seats)
        if occupant.player and occupant.has_played and table.movers.count(seat) >= fewest
    }


class AutoReviews:
    """A subject is `TABLE:HANDLE`."""

    def __init__(
        self,
        answers: Answers,
        learners: Learners,
        lists: Lists,
        callers: Callers,
        budgets: Budgets,
        is_on: bool,
    ) -> None:
        self._answers = answers
        self._learners = learners
        self._lists = lists
        self._callers = callers
        self._budgets = budgets
        self._is_on = is_on

    async def queue(self, table_id: str, handle: str) -> None:
        """Safe to repeat. It does nothing if there is no worker, no room, or no budget left."""
        if not self._is_on:
            return
        caller = current_caller() or await self._callers.of_player(handle)
        if await self._budgets.allows(caller, WORK):
            with suppress(NoWorker, QueueFull):
                await self._answers.ask("auto-reviews", f"{table_id}:{handle}", caller)

    async def catch_up(self, handle: str) -> int:
        """Says how many of the player's games now wait for their review."""
        reviewed, waiting = (await self._learners.of(handle)).reviewed, 0
        for table_id in await self._lists.latest(handle, "finished", CAUGHT_UP):
            if table_id not in reviewed:
                await self.queue(table_id, handle)
                waiting += await self._answers.is_pending("auto-reviews", f"{table_id}:{handle}")
        return waiting

    async def record(
        self, handle: str, review: facts.GameReviewed, puzzles: Sequence[facts.PuzzleFound]
    ) -> None:
        """Safe to repeat."""

        def decide(learner: Learner) -> list[facts.PracticeFact]:
            if review.table in learner.reviewed:
                return []
            return [review, *(each for each in puzzles if not learner.own_puzzle(each.puzzle))]

        await self._learners.record(handle, decide)
