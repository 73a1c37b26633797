"""Finding and taking a rematch. Its id derives from the old table's, so no link is stored."""

import itertools
from collections.abc import Iterator

from drey.domain import limits
from drey.domain.refusals import Cause, Refusal
from drey.domain.table import commands, rematch
from drey.domain.table.guards import require_status
from drey.domain.table.state import Table
from drey.domain.terms import HOST, Holder
from drey.services.referee import Outcome, Referee, Request
from drey.store.ids import Ids, token_hash
from drey.store.log.entries import Retry
from drey.store.tables.stored_table import Credential, StoredTable
from drey.store.tables.table_log import Tables


class LeftOut(Refusal):
    """There is a rematch, and no seat at it for the caller."""

    def __init__(self, refusal: Refusal, table_id: str) -> None:
        super().__init__(refusal.cause, f"{refusal.detail}; it is the table {table_id}")
        self.table_id = table_id


class Rematches:
    """A table's rematch is the first of a series of ids that has not been abandoned."""

    def __init__(self, referee: Referee, tables: Tables, ids: Ids) -> None:
        self._referee = referee
        self._tables = tables
        self._ids = ids

    async def offered(self, table_id: str) -> Table | None:
        for next_id in self._series(table_id):
            stored = await self._tables.find(next_id)
            if stored is None or stored.table.status != "abandoned":
                return None if stored is None else stored.table
        return None

    async def until_offered(self, table_id: str) -> Table | None:
        """None only if there can be no more."""
        for next_id in self._series(table_id):
            stored = await self._tables.until_made(next_id)
            if stored.table.status != "abandoned":
                return stored.table
        return None

    async def ask(self, table_id: str, who: Credential, *, retry_key: str | None = None) -> Outcome:
        """Seats the caller at the rematch, which the first to ask creates."""
        old = await self._tables.load(table_id)
        holder = old.holder_of(who)
        require_status(old.table, "a rematch", "finished", "abandoned")
        key = b""
        if retry_key is not None:
            key = self._ids.digest(self._ids.source("ask", retry_key, table_id, str(holder)))
        for number, next_id in enumerate(self._series(table_id)):
            # The first rematch's tokens are a stored format, and derive from the old token alone.
            root = who if isinstance(who, str) and not number else f"{next_id} {holder}"
            asker = _Asker(old, holder, key, root, self._ids)
            if outcome := await self._take(asker, next_id):
                return outcome
        detail = f"this table's rematch has been called off {limits.REMATCHES} times"
        raise Refusal(Cause.TABLE_LIMIT, f"{detail}; create a new table")

    async def _take(self, asker: "_Asker", table_id: str) -> Outcome | None:
        """None if this one was called off."""
        old, key = asker.old.table, asker.key
        retry = Retry(key, key) if key else None
        stored = await self._tables.find(table_id)
        if stored is None:
            terms = rematch.terms_after(old, asker.holder, table_id)
            seed = asker.old.secret.value.hex() if old.terms.seeded else None
            token, _ = asker.place(None)
            if table := await self._referee.open(terms, seed, token, retry, is_fresh=False):
                return Outcome(table, HOST, token)
            stored = await self._tables.load(table_id)
        if first := stored.answered.get(key):
            stored = stored.as_of(await self._tables.at(stored, first.version))
        if stored.table.status == "abandoned":
            return None
        token, held = asker.place(stored)
        if held is not None:
            await self._tables.streams.confirm(table_id)
            table = stored.table
            if key and not first:
                # The answer to a key must never change, so it is the table as they first saw it.
                is_seated_host = held == HOST and old.viewer(asker.holder) is not None
                table = await self._tables.at(stored, held + is_seated_host)
            return Outcome(table, held, token)

        def sit_down(at: StoredTable) -> commands.Join:
            if asker.place(at) != (token, None) or at.table.status == "abandoned":
                raise _Overtaken
            return rematch.way_back(old, asker.holder, at.table)

        try:
            request = Request(table_id, sit_down, token, retry, issues_token=True)
            return await self._referee.carry_out(request)
        except _Overtaken:
            return await self._take(asker, table_id)
        except Refusal as refusal:
            raise LeftOut(refusal, table_id) from None

    def _series(self, table_id: str) -> Iterator[str]:
        for number in range(limits.REMATCHES):
            scope = [str(number)] if number else []
            yield self._ids.table_id(self._ids.source("rematch", table_id, *scope))


class _Overtaken(Exception):
    """Another call has seated the caller meanwhile, or the rematch was called off."""


class _Asker:
    def __init__(self, old: StoredTable, holder: Holder, key: bytes, root: str, ids: Ids) -> None:
        self.old = old
        self.holder = holder
        self.key = key
        self._root = root
        self._ids = ids

    def place(self, new: StoredTable | None) -> tuple[str, Holder | None]:
        """Their token for the rematch, and its holder if they are there already.

        Whoever gave up their seat and asks again needs a new token, so there is a series.
        """
        player = rematch.player_of(self.old.table, self.holder)
        for number in itertools.count():
            token = self._ids.token(self._ids.source("rematch seat", self._root, str(number)))
            if new is None or (held := new.holders.get(token_hash(token))) is None:
                break
            if held == HOST or any(occupant.holder == held for occupant in new.table.seats):
                return token, held
        # A player may have come by their invitation instead.
        return token, new.table.holder_of(player.handle) if new and player else None
