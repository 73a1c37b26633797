"""Claims and chat: the commands that a table takes both before its end and after."""

from drey.domain.record.facts import Identity
from drey.domain.refusals import Cause, Refusal
from drey.domain.table import commands, epilogue
from drey.domain.table.epilogue import Epilogue, EpilogueFact
from drey.domain.terms import Holder
from drey.services.referee import Outcome, Referee, Request
from drey.store.errors import WrongToken
from drey.store.ids import Ids, content_digest, token_hash
from drey.store.log.entries import Retry
from drey.store.tables.stored_table import Credential, StoredTable
from drey.store.tables.table_log import Tables


class EpilogueCommands:
    """Each goes to the referee, and to the table's epilogue if that finds the table over."""

    def __init__(self, referee: Referee, tables: Tables, ids: Ids) -> None:
        self._referee = referee
        self._tables = tables
        self._ids = ids

    async def claim(
        self, table_id: str, seat_token: str, player: Identity, *, retry_key: str | None = None
    ) -> Outcome:
        retry = self._retry(retry_key, table_id, player.handle, token_hash(seat_token).hex())

        def command(stored: StoredTable) -> commands.Claim:
            return commands.Claim(_guest(stored, seat_token), player)

        try:
            return await self._referee.carry_out(Request(table_id, command, player, retry))
        except Refusal:
            if not (stored := await self._tables.load(table_id)).table.is_over:
                raise

        async def facts(so_far: Epilogue | None) -> list[EpilogueFact]:
            return epilogue.claim(stored.table, so_far, command(stored))

        table = stored.table
        # A stream cannot be asked to record nothing before it exists.
        if await self._tables.epilogues.state(table_id) or await facts(None):
            table = epilogue.with_claims(
                table, await self._tables.epilogues.record(table_id, facts, retry)
            )
        return Outcome(table, table.holder_of(player.handle))

    async def chat(
        self, table_id: str, who: Credential, text: str, *, retry_key: str | None = None
    ) -> Outcome:
        try:
            return await self._referee.submit(
                table_id, who, lambda by: commands.Chat(by, text), retry_key=retry_key
            )
        except Refusal:
            if not (stored := await self._tables.load(table_id)).table.is_over:
                raise
        command = commands.Chat(stored.holder_of(who), text)
        retry = self._retry(retry_key, table_id, str(command.by), command)

        async def facts(so_far: Epilogue | None) -> list[EpilogueFact]:
            return epilogue.chat(stored.table, so_far, command)

        await self._tables.epilogues.record(table_id, facts, retry)
        return Outcome(stored.table, command.by)

    def _retry(self, key: str | None, table_id: str, caller: str, asked: object) -> Retry | None:
        if key is None:
            return None
        source = self._ids.source("epilogue", key, table_id, caller)
        return Retry(self._ids.digest(source), content_digest(asked))


def _guest(stored: StoredTable, seat_token: str) -> Holder:
    """Never a 401, which would tell a client that the player's own token is bad."""
    try:
        return stored.holder_of(seat_token)
    except (WrongToken, Refusal):
        detail = "`seat_token` is not one of this table's, or its seat was given up"
        raise Refusal(Cause.INVALID_SEAT_TOKEN, detail) from None
