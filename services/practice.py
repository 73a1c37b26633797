"""Preparing the past of a practice table from a stored game."""

import asyncio
import os
import time

from drey.domain.table import commands, practice
from drey.domain.table.redeal import redealt
from drey.domain.terms import Seat
from drey.services.budgets import Budgets
from drey.store.redis.meter import current_caller
from drey.store.tables.stored_table import StoredTable
from drey.store.tables.table_log import Tables

REDEAL_SECONDS = 0.5
"""The most CPU time for dealing again."""


class PracticePasts:
    """One is dealt at a time, in a thread, and its time is charged to the caller as a bot's is."""

    def __init__(self, tables: Tables, budgets: Budgets) -> None:
        self._tables = tables
        self._budgets = budgets
        self._turn = asyncio.Lock()

    async def of(self, source: StoredTable, seat: Seat, ply: int) -> list[commands.PastStep]:
        """The game up to `ply`, with all that the seat had not seen dealt again."""
        table = source.table

        def redeal() -> tuple[list[commands.PastStep], float]:
            began = time.thread_time()

            def has_time() -> bool:
                time.sleep(0)  # Lets go of the GIL, for which other requests would wait 5 ms.
                return time.thread_time() < began + REDEAL_SECONDS

            first_seat = table.in_play.first_seat
            past = redealt(table.game, first_seat, steps, seat, os.urandom(32), has_time)
            return past, time.thread_time() - began

        async with self._turn:
            steps = practice.steps_before(await self._tables.events(source, 0, table.version), ply)
            past, seconds = await asyncio.to_thread(redeal)
        self._budgets.charge_work(current_caller(), round(seconds * 1000))
        return past
