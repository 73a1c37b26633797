"""The one path of every command to a table: decide it by the rules, and append its events."""

import os
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from drey.domain.catalog import game_named
from drey.domain.record.codec import encode_event
from drey.domain.record.facts import Identity
from drey.domain.record.secret import SECRET_BYTES, Secret
from drey.domain.record.signing import ServerKey
from drey.domain.refusals import Cause, Refusal
from drey.domain.table import commands
from drey.domain.table.confirmations import require_unchanged
from drey.domain.table.decide import Decision, create, decide
from drey.domain.table.draft import Context
from drey.domain.table.opening import check_rated_clock, terms_of
from drey.domain.table.state import Table
from drey.domain.terms import HOST, Holder, Millis
from drey.services.start_checks import StartChecks, removal
from drey.store import clock
from drey.store.errors import NoSuchTable
from drey.store.ids import Ids, content_digest, token_hash
from drey.store.log.entries import Entry, Retry
from drey.store.log.event_log import Change
from drey.store.tables.stored_table import Credential, StoredTable, grown
from drey.store.tables.table_log import Tables

Allowance = Callable[[], Awaitable[None]]
"""Raises if the caller is past a limit. It is not asked for a retry of what was carried out."""


class Outcome(Struct, frozen=True):
    """The table after a command, who asked, and the token if the command issued one.

    One that is issued to a player is for nobody to see: their own token is all that they need.
    """

    table: Table
    holder: Holder | None = None
    token: str | None = None


class Request(Struct, frozen=True):
    """A command for a table, and who sends it. One that issues a token has that as its `who`."""

    table_id: str
    command: Callable[[StoredTable], commands.Command]
    who: Credential | None = None
    retry: Retry | None = None
    issues_token: bool = False
    not_before: Callable[[Table], Millis] = lambda _: 0
    """The earliest time at which the command counts as given."""
    confirmed_at: int | UnsetType = UNSET
    """The version at which a person saw what the command acts on."""

    @property
    def issued(self) -> str | None:
        return self.who if self.issues_token and isinstance(self.who, str) else None


class _SomebodyIsAbsent(Exception):
    """The command would start a table with a player who has gone."""


class Referee:
    """Each method may raise a `Refusal`, which is always made against the table's true tip.

    `retry_key` is a caller's idempotency key. Sent again with the same command it gets the first
    outcome, and with another it raises `KeyReused`.
    """

    def __init__(self, tables: Tables, key: ServerKey, start_checks: StartChecks) -> None:
        self._tables = tables
        self._key = key
        self._ids = Ids(key)
        self._start_checks = start_checks

    async def create(
        self,
        terms: commands.Create,
        *,
        seed: int | str | None = None,
        retry_key: str | None = None,
        allow: Allowance | None = None,
        past: Callable[[], Awaitable[Sequence[commands.PastStep]]] | None = None,
    ) -> Outcome:
        """Fills in `terms.table`, `terms.seeded` and `terms.past`, and issues the host's token."""
        check_rated_clock(terms)
        source = self._ids.source("create", retry_key, *_scope(terms.player))
        terms = replace(terms, table=self._ids.table_id(source), seeded=seed is not None)
        token, retry = self._ids.token(source), None
        if retry_key is not None:
            retry = Retry(self._ids.digest(source), content_digest(terms, seed))
        if not (terms.player and await self._has_answered(terms.table, retry)):
            if allow is not None and terms.player:
                terms_of(terms, "")  # What is refused anyway uses up no allowance.
                await allow()
            if past is not None:  # It is random, so it is no part of what a retry is known by.
                terms = replace(terms, past=await past())
            if table := await self.open(terms, seed, token, retry, is_fresh=retry is None):
                return Outcome(table, HOST, token)
        assert retry is not None
        stored = await self._tables.load(terms.table)
        first = stored.answered[retry.key]
        retry.require_same(first.content)
        await self._tables.streams.confirm(terms.table)
        return Outcome(await self._tables.at(stored, first.version), HOST, token)

    async def join(
        self,
        table_id: str,
        command: commands.Join,
        *,
        retry_key: str | None = None,
        allow: Allowance | None = None,
    ) -> Outcome:
        """Issues a token for the seat."""
        source = self._ids.source("join", retry_key, table_id, *_scope(command.player))
        retry = None
        if retry_key is not None:
            retry = Retry(self._ids.digest(source), content_digest(command))
        if allow is not None and command.player and not await self._has_answered(table_id, retry):
            await allow()
        token = self._ids.token(source)
        return await self.carry_out(
            Request(table_id, lambda _: command, token, retry, issues_token=True)
        )

    async def submit(
        self,
        table_id: str,
        who: Credential,
        command: Callable[[Holder], commands.Command],
        *,
        retry_key: str | None = None,
        confirmed_at: int | UnsetType = UNSET,
    ) -> Outcome:
        """A token holder's command, such as `lambda by: commands.Chat(by, "hello")`."""
        retry = None
        if retry_key is not None:
            # A player's holder changes with their seat, and a retry is the same command even so.
            holder = HOST if isinstance(who, Identity) else await self._holder(table_id, who)
            retry = self._retry(table_id, who, retry_key, command(holder))

        def given(stored: StoredTable) -> commands.Command:
            return command(stored.issued_to(who))

        return await self.carry_out(Request(table_id, given, who, retry, confirmed_at=confirmed_at))

    async def decline(
        self, table_id: str, player: Identity, *, retry_key: str | None = None
    ) -> Outcome:
        """The one command of a player who has no part in the table."""
        command = commands.Decline(player.handle)
        retry = None if retry_key is None else self._retry(table_id, player, retry_key, command)
        return await self.carry_out(Request(table_id, lambda _: command, player, retry))

    async def rehearse(
        self, table_id: str, who: Credential, command: Callable[[Holder], commands.Command]
    ) -> None:
        """Raises what `submit` would be refused with, and records nothing."""
        stored = await self._tables.load(table_id)
        context = Context(clock.now(), stored.secret, self._key)
        decide(stored.table, command(stored.holder_of(who)), context)

    async def submit_own(
        self, table_id: str, command: Callable[[Table], commands.Command]
    ) -> Outcome:
        """One of the server's own commands: a bot's move, a timeout or an expiry."""
        return await self.carry_out(Request(table_id, lambda stored: command(stored.table)))

    async def remove_absentees(self, table: Table) -> bool:
        """Ends the wait of closed and barred accounts, and of seekers who have gone, if any."""
        absentees = await self._start_checks.absentees(table)
        for handle in absentees:
            with suppress(Refusal):  # They have gone from it already, or it waits no longer.
                await self.submit_own(table.id, partial(removal, handle=handle))
        return bool(absentees)

    async def open(
        self,
        terms: commands.Create,
        seed: int | str | None,
        token: str,
        retry: Retry | None,
        *,
        is_fresh: bool,
    ) -> Table | None:
        """None if a table with this id exists."""
        secret = Secret(os.urandom(SECRET_BYTES)) if seed is None else Secret.from_seed(seed)
        if terms.rated:
            terms = replace(terms, bot_version=game_named(terms.game).bot_version)
        decision = create(terms, Context(clock.now(), secret, self._key))
        if not is_fresh and await self._tables.is_archived(terms.table):
            return None
        await self._start_checks.count_bot_game(decision.table)
        entries = _entries(decision, token, retry)
        entries[0] = replace(entries[0], secret=secret.value)
        change = Change(entries, grown(None, entries, decision.events, decision.table))
        return decision.table if await self._tables.append(terms.table, None, change) else None

    async def open_unhosted(self, terms: commands.Create) -> Table | None:
        """Nobody is given the host's token, so nobody can start it early or free a seat."""
        unheld = self._ids.token(self._ids.source("unheld", None))
        return await self.open(terms, None, unheld, None, is_fresh=False)

    async def carry_out(self, request: Request) -> Outcome:
        table_id, who = request.table_id, request.who
        try:
            stored, version = await self._tables.change(
                table_id, partial(self._decide, request), request.retry
            )
        except _SomebodyIsAbsent:
            await self.remove_absentees((await self._tables.load(table_id)).table)
            return await self.carry_out(request)
        table = await self._tables.at(stored, version)
        if isinstance(who, Identity):
            return Outcome(table, table.holder_of(who.handle))
        return Outcome(table, None if who is None else stored.issued_to(who), request.issued)

    async def _decide(self, request: Request, stored: StoredTable | None) -> Change[StoredTable]:
        if stored is None:
            raise NoSuchTable
        before = stored.table
        context = Context(max(clock.now(), request.not_before(before)), stored.secret, self._key)
        decision = decide(before, command := request.command(stored), context)
        if not decision.events:
            return Change((), stored)
        if version := request.confirmed_at:
            if version > before.version:
                raise Refusal(Cause.TABLE_CHANGED, f"the table has no `version` {version}")
            require_unchanged(await self._tables.at(stored, version), before, command)
        if decision.table.has_started and not before.has_started:
            if await self._start_checks.absentees(before):
                raise _SomebodyIsAbsent
            await self._start_checks.count_bot_game(decision.table)
        entries = _entries(decision, request.issued, request.retry)
        return Change(entries, grown(stored, entries, decision.events, decision.table))

    async def _has_answered(self, table_id: str, retry: Retry | None) -> bool:
        if retry is None:
            return False
        stored = await self._tables.find(table_id)
        return stored is not None and retry.key in stored.answered

    async def _holder(self, table_id: str, token: str) -> Holder:
        cached = self._tables.cached(table_id)
        if cached is not None and (holder := cached.holders.get(token_hash(token))) is not None:
            return holder
        return (await self._tables.load(table_id)).issued_to(token)

    def _retry(
        self, table_id: str, who: Credential, retry_key: str, command: commands.Command
    ) -> Retry:
        scope = (who.handle, table_id) if isinstance(who, Identity) else (who,)
        source = self._ids.source("submit", retry_key, *scope)
        return Retry(self._ids.digest(source), content_digest(command))


def _scope(player: Identity | UnsetType) -> list[str]:
    """A player's retry keys are their own, so they need not be unguessable."""
    return [player.handle] if player else []


def _entries(decision: Decision, issued: str | None, retry: Retry | None) -> list[Entry]:
    entries = [Entry(encode_event(event)) for event in decision.events]
    if issued is not None:
        entries[0] = replace(entries[0], token=token_hash(issued))
    if retry is not None:
        entries[-1] = replace(entries[-1], retry=bytes(retry))
    return entries
