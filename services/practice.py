"""Preparing a practice table from a stored game."""

import asyncio
import os
import time

from drey.domain.table import commands, practice
from drey.domain.table.redeal import redealt
from drey.domain.terms import Seat
from drey.store.tables.stored_table import StoredTable
from drey.store.tables.table_log import Tables

REDEAL_SECONDS = 0.5
"""The most CPU time for dealing again."""


async def past_of(
    tables: Tables, source: StoredTable, seat: Seat, ply: int
) -> list[commands.PastStep]:
    """The game up to `ply`, with all that the seat had not seen dealt again."""
    table = source.table
    steps = practice.steps_before(await tables.events(source, 0, table.version), ply)

    def redeal() -> list[commands.PastStep]:
        until, first_seat = time.thread_time() + REDEAL_SECONDS, table.in_play.first_seat
        return redealt(
            table.game, first_seat, steps, seat, os.urandom(32), lambda: time.thread_time() < until
        )

    return await asyncio.to_thread(redeal)
