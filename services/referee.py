"""The one path of every command: load, decide, append, and on a conflict decide again."""

import asyncio
import os
import time
from collections.abc import Awaitable, Callable
from weakref import WeakValueDictionary

from msgspec import Struct, UnsetType
from msgspec.structs import replace

from drey.domain.record.codec import encode_event
from drey.domain.record.facts import Identity
from drey.domain.record.secret import SECRET_BYTES, Secret
from drey.domain.record.signing import ServerKey
from drey.domain.refusals import Refusal
from drey.domain.table import commands
from drey.domain.table.decide import Decision, create, decide
from drey.domain.table.draft import Context
from drey.domain.table.opening import check_rated_clock, terms_of
from drey.domain.table.state import Table
from drey.domain.terms import BOT_VERSION, HOST, Holder, Millis
from drey.store import clock
from drey.store.counters.metrics import Metrics
from drey.store.errors import KeyReused, NoSuchTable, Unavailable, WrongToken
from drey.store.ids import DIGEST_BYTES, Ids, content_digest, token_hash
from drey.store.redis.link import CONTENTION_SECONDS
from drey.store.tables.cache import Tables
from drey.store.tables.entries import Answered, Credential, Entry, StoredTable, grown
from drey.store.tables.streams import Streams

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
    """A command for a table, who sends it, and the digest of its retry key."""

    table_id: str
    command: Callable[[StoredTable], commands.Command]
    who: Credential | None = None
    issues_token: bool = False
    key: bytes = b""
    content: bytes = b""
    """Stands for the command under `key`, where that depends on the table."""
    not_before: Callable[[Table], Millis] = lambda _: 0

    @property
    def issued(self) -> str | None:
        return self.who if self.issues_token and isinstance(self.who, str) else None


class Referee:
    """Each method may raise a `Refusal`, which is always made against the table's true tip.

    `retry_key` is a caller's idempotency key. Sent again with the same command it gets the first
    outcome, and with another it raises `KeyReused`.
    """

    def __init__(self, tables: Tables, streams: Streams, key: ServerKey, metrics: Metrics) -> None:
        self._tables = tables
        self._streams = streams
        self._key = key
        self._ids = Ids(key)
        self._metrics = metrics
        self._queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def create(
        self,
        terms: commands.Create,
        *,
        seed: int | str | None = None,
        retry_key: str | None = None,
        allow: Allowance | None = None,
    ) -> Outcome:
        """Fills in `terms.table` and `terms.seeded`, and issues the host's token."""
        check_rated_clock(terms)
        source = self._ids.source("create", retry_key, *_scope(terms.player))
        terms = replace(terms, table=self._ids.table_id(source), seeded=seed is not None)
        token = self._ids.token(source)
        retry = b"" if retry_key is None else self._ids.digest(source) + content_digest(terms, seed)
        if allow is not None and terms.player:
            terms_of(terms, "")  # What is refused anyway uses up no allowance.
            if not await self._has_answered(terms.table, retry[:DIGEST_BYTES]):
                await allow()
        if table := await self.open(terms, seed, token, retry, is_fresh=retry_key is None):
            return Outcome(table, HOST, token)
        stored = await self._tables.load(terms.table)
        first = stored.answered[retry[:DIGEST_BYTES]]
        return Outcome(await self._first_answer(stored, first, retry), HOST, token)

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
        key = b"" if retry_key is None else self._ids.digest(source)
        if allow is not None and command.player and not await self._has_answered(table_id, key):
            await allow()
        return await self.carry_out(
            Request(table_id, lambda _: command, self._ids.token(source), True, key)
        )

    async def submit(
        self,
        table_id: str,
        who: Credential,
        command: Callable[[Holder], commands.Command],
        *,
        retry_key: str | None = None,
    ) -> Outcome:
        """A token holder's command, such as `lambda by: commands.Chat(by, "hello")`."""
        key = self._retry_digest(table_id, who, retry_key)
        # A player's holder changes with their seat, and a retry is the same command even so.
        content = content_digest(command(HOST)) if key and isinstance(who, Identity) else b""
        return await self.carry_out(
            Request(
                table_id, lambda stored: command(stored.issued_to(who)), who, False, key, content
            )
        )

    async def decline(
        self, table_id: str, player: Identity, *, retry_key: str | None = None
    ) -> Outcome:
        """The one command of a player who has no part in the table."""
        key = self._retry_digest(table_id, player, retry_key)
        return await self.carry_out(
            Request(table_id, lambda _: commands.Decline(player.handle), player, False, key)
        )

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

    async def start_ahead(self, table_id: str) -> Outcome:
        """Ends the wait for bots at a table whose time lies ahead of a clock that stepped back."""
        request = Request(
            table_id,
            lambda _: commands.TimeOut(),
            not_before=lambda table: table.starts_at or 0,
        )
        return await self.carry_out(request)

    async def open(
        self,
        terms: commands.Create,
        seed: int | str | None,
        token: str,
        retry: bytes,
        *,
        is_fresh: bool,
    ) -> Table | None:
        """None if a table with this id exists."""
        secret = Secret(os.urandom(SECRET_BYTES)) if seed is None else Secret.from_seed(seed)
        if terms.rated:
            terms = replace(terms, bot_version=BOT_VERSION)
        decision = create(terms, Context(clock.now(), secret, self._key))
        if not is_fresh and await self._tables.is_archived(terms.table):
            return None
        entries = _entries(decision, token, retry)
        entries[0] = replace(entries[0], secret=secret.value)
        return decision.table if await self._append(None, entries, decision, b"") else None

    async def open_unhosted(self, terms: commands.Create) -> Table | None:
        """Nobody is given the host's token, so nobody can start it early or free a seat."""
        unheld = self._ids.token(self._ids.source("unheld", None))
        return await self.open(terms, None, unheld, b"", is_fresh=False)

    async def carry_out(self, request: Request) -> Outcome:
        cached = self._tables.cached(request.table_id)
        if cached is not None and (outcome := await self._attempt(request, cached, is_tip=False)):
            return outcome
        # Those who lose a race within this process queue up, so as not to race all over again.
        deadline = time.monotonic() + CONTENTION_SECONDS
        queue = self._queues.setdefault(request.table_id, asyncio.Lock())
        while time.monotonic() < deadline:
            stored = await self._tables.load(request.table_id)
            async with queue:
                latest = self._tables.cached(request.table_id) or stored
                if latest.table.version <= stored.table.version:
                    latest = stored
                if outcome := await self._attempt(request, latest, is_tip=latest is stored):
                    return outcome
        raise Unavailable("too many commands are racing for this table")

    async def _attempt(
        self, request: Request, stored: StoredTable, *, is_tip: bool
    ) -> Outcome | None:
        """None if it takes a newer table. Only an append can vouch for one that is not the tip."""
        retry = b""
        try:
            if request.key:
                retry = request.key + (request.content or content_digest(request.command(stored)))
                first = stored.answered.get(request.key)
                if first is None and is_tip:
                    first = await self._idle_answer(stored, retry)
                if first is not None:
                    if not is_tip or first.version > stored.table.version:
                        return None
                    table = await self._first_answer(stored, first, retry)
                    return _outcome(request, stored, table)
            now = max(clock.now(), request.not_before(stored.table))
            context = Context(now, stored.secret, self._key)
            decision = decide(stored.table, request.command(stored), context)
        except (Refusal, WrongToken):
            if is_tip:
                raise
            return None
        if not decision.events and (not retry or stored.table.is_over):
            if not is_tip:
                return None
            await self._streams.confirm(request.table_id)
            return _outcome(request, stored, stored.table)
        entries = _entries(decision, request.issued, retry)
        after = await self._append(stored, entries, decision, retry)
        return _outcome(request, after, after.table) if after else None

    async def _append(
        self, before: StoredTable | None, entries: list[Entry], decision: Decision, retry: bytes
    ) -> StoredTable | None:
        table = decision.table
        if not await self._streams.append(before.table if before else None, entries, table, retry):
            self._metrics.count("drey_conflicts_total")
            return None
        if entries:
            self._metrics.count("drey_appends_total")
        after = grown(before, entries, decision.events, table)
        self._tables.remember(after)
        return after

    async def _has_answered(self, table_id: str, key: bytes) -> bool:
        try:
            return bool(key) and key in (await self._tables.load(table_id)).answered
        except NoSuchTable:
            return False

    def _retry_digest(self, table_id: str, who: Credential, retry_key: str | None) -> bytes:
        if retry_key is None:
            return b""
        scope = (who.handle, table_id) if isinstance(who, Identity) else (who,)
        return self._ids.digest(self._ids.source("submit", retry_key, *scope))

    async def _idle_answer(self, stored: StoredTable, retry: bytes) -> Answered | None:
        table = stored.table
        note = await self._streams.idle_answer(table.id, retry)
        if note is None or note.version <= table.version:
            return note
        if note.version <= (await self._tables.load(table.id)).table.version:
            return note
        # The table was put back to before the note, which speaks of a history that is gone.
        await self._streams.forget_idle_answer(table.id, retry)
        return None

    async def _first_answer(self, stored: StoredTable, first: Answered, retry: bytes) -> Table:
        if first.content != retry[DIGEST_BYTES:]:
            raise KeyReused
        await self._streams.confirm(stored.table.id)
        return await self._tables.at(stored, first.version)


def _scope(player: Identity | UnsetType) -> list[str]:
    """A player's retry keys are their own, so they need not be unguessable."""
    return [player.handle] if player else []


def _entries(decision: Decision, issued: str | None, retry: bytes) -> list[Entry]:
    entries = [Entry(encode_event(event)) for event in decision.events]
    if issued is not None:
        entries[0] = replace(entries[0], token=token_hash(issued))
    if retry and entries:
        entries[-1] = replace(entries[-1], retry=retry)
    return entries


def _outcome(request: Request, stored: StoredTable, table: Table) -> Outcome:
    who = request.who
    if isinstance(who, Identity):
        return Outcome(table, table.holder_of(who.handle))
    return Outcome(table, None if who is None else stored.issued_to(who), request.issued)
