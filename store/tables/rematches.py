"""The table that follows one that has ended."""

import itertools

from drey.domain.refusals import Cause, Refusal
from drey.domain.table import commands
from drey.domain.table.guards import require_status
from drey.domain.terms import HOST
from drey.store.tables.cache import Tables
from drey.store.tables.entries import StoredTable
from drey.store.tables.mint import Mint, token_hash
from drey.store.tables.referee import Outcome, Referee, Request
from drey.store.tables.streams import Streams


class Rematches:
    def __init__(self, referee: Referee, tables: Tables, streams: Streams, mint: Mint) -> None:
        self._referee = referee
        self._tables = tables
        self._streams = streams
        self._mint = mint

    async def ask(self, table_id: str, token: str, *, retry_key: str | None = None) -> Outcome:
        """Seats the caller at the next table, whose id and tokens derive from the server key."""
        old = await self._tables.load(table_id)
        holder = old.holder_of(token)
        require_status(old.table, "a rematch", "finished", "abandoned")
        seat = old.table.viewer(holder)
        name = None if seat is None else old.table.chairs[seat].name
        was = old.table.terms
        terms = commands.Create(
            table=self._mint.table_id(self._mint.source("rematch", table_id)),
            game=was.game,
            seats=was.seats,
            options=was.options,
            name=name,
            seat=seat or 0,
            bot_level=was.bot_level,
            turn_seconds=was.turn_seconds,
            hints=was.hints,
            listed=was.listed,
            seeded=was.seeded,
        )
        # Whoever gave up their new seat and asks again needs a new token, so there is a series.
        sources = (self._mint.source("rematch seat", token, str(n)) for n in itertools.count())
        source = next(sources)
        seed = old.secret.value.hex() if was.seeded else None
        issued = self._mint.token(source)
        if table := await self._referee.open(terms, seed, issued, b"", is_fresh=False):
            return Outcome(table, HOST, issued)
        stored = await self._tables.load(terms.table)
        while held := stored.holders.get(token_hash(self._mint.token(source))):
            if held == HOST or any(chair.holder == held for chair in stored.table.chairs):
                await self._streams.confirm(terms.table)
                seated_at = held + (held == HOST and name is not None)
                version = stored.table.version if retry_key is None else seated_at
                return Outcome(
                    await self._tables.at(stored, version), held, self._mint.token(source)
                )
            source = next(sources)
        if name is None:
            raise Refusal(Cause.NOT_SEATED, "a player asked first, and hosts the rematch")

        def sit_down(at: StoredTable) -> commands.Join:
            return commands.Join(name, seat if seat in at.table.seats_of("empty") else None)

        key = self._mint.digest(source)
        return await self._referee.carry_out(
            Request(terms.table, sit_down, self._mint.token(source), True, key, content=key)
        )
