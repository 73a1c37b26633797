"""Fetches the histories of the ledger's tables, and checks each against its entries."""

import gzip
import itertools
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import Any, NamedTuple, cast

from drey.ai.parallel import spread
from drey.audit.checks.chain import seal_of
from drey.audit.reading.fetching import Unfetched
from drey.audit.reading.history import read_history
from drey.audit.reading.scanning import Scanned
from drey.audit.reading.sources import read_file
from drey.audit.report import Fault, OtherPackage, Unreadable
from drey.audit.server.context import RunContext
from drey.audit.server.findings import Evidence, Kind
from drey.audit.server.history_checks import check_history, history_path, text_of
from drey.audit.server.ledger_copy import LedgerCopy, table_name
from drey.audit.server.remote import Remote
from drey.audit.server.totals import HistoryFacts
from drey.audit.verification import check_events
from drey.domain.catalog import GAMES
from drey.domain.ledger.entries import LedgerEntry, decode_entry, entries_of, table_hash
from drey.domain.record.facts import TableCreated
from drey.domain.table.state import Table
from drey.files.atomic import write_shared

VERIFIED, WITH_BOTS = 1, 2
"""How far a table is `checked`, at least."""
MOST_STALLS = 3
_MOST_LACKING = 20

_GONE = HTTPStatus.NOT_FOUND, HTTPStatus.GONE
_STALLED = None, HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE


class _Outcome(NamedTuple):
    """`history` is there only if it is evidence. A `status` is that of a failed download."""

    table: str
    fault: Fault | None = None
    history: str | None = None
    doubts: int = 0
    facts: HistoryFacts | None = None
    is_fetched: bool = True
    status: int | None = None


class Tables:
    def __init__(self, context: RunContext, ledger: LedgerCopy, jobs: int, *, bots: bool) -> None:
        self._remote, self._state, self._findings_log, self._audit, self._on_progress = context
        self._ledger = ledger
        self._jobs = jobs
        self._bots = bots
        self._tried_up_to = 0
        self._stalls = 0

    def check_given(self, history: Sequence[Scanned]) -> str | None:
        """Checks a history that a player kept. Returns why, if the server is not answerable."""
        checked = check_events(history)
        outcome, signer = checked.outcome, seal_of([each.text for each in history])[1]
        if isinstance(outcome, Fault) and not (signer and checked.events):
            return f"it fails by itself, at {outcome}"
        if signer not in self._state.metadata.keys:
            return "it is not signed by a key of this server"
        table = cast("TableCreated[Any]", checked.events[0].data).table
        if isinstance(outcome, Fault) or not entries_of(outcome) or self._is_closed(table, history):
            checked, report = check_history(history, table, self._entries(table), bots=self._bots)
            if report.fault:
                self._accuse(report.fault.kind, table, str(report.fault), text_of(history))
                return None
            self._audit.histories += 1
            if entries_of(ended := cast("Table", checked.outcome)):
                with self._state.transaction():
                    HistoryFacts.of(ended, checked.events, report).keep(self._state)
            if report.bots and report.bots.unproven:
                self._audit.unproven_histories += 1
                self._audit.warnings.append(f"table {table} has bot moves that are unproven")
        return None

    def use_current_games(self) -> None:
        """Other rules or newer bots may prove what those of the last run could not."""
        games = [f"{g.id} {g.package} {g.rules_version} {g.bot_version}" for g in GAMES.values()]
        if games == (metadata := self._state.metadata).games:
            return
        with self._state.transaction():
            self._state.database.execute(
                f"UPDATE tables SET checked = {VERIFIED} * is_sound WHERE doubts"
            )
            if metadata.games:
                metadata.model = None  # A game brings the ratings of its levels.
            metadata.games, metadata.lacking = games, []

    def recount_kept(self) -> None:
        """Reads again the kept histories of which the totals hold nothing, as after an upgrade."""
        total = self._due("is_sound AND id NOT IN (SELECT id FROM histories)")
        work = partial(_examine_kept, self._state.folder)
        due = ((table, self._entries(table)) for table in self._due_ids())
        with closing(spread(work, due, min(self._jobs, total))) as outcomes:
            for done, outcome in enumerate(outcomes, 1):
                self._on_progress(done, total, "kept histories")
                if outcome.facts is None:
                    self._update(outcome.table, "checked = 0, is_sound = 0")
                    continue
                with self._state.transaction():
                    outcome.facts.keep(self._state)

    def check_open(self) -> None:
        """A public table that is not closed must be in play."""
        total = self._due("closed IS NULL")
        for done, table in enumerate(self._due_ids()):
            self._on_progress(done, total, "open tables")
            try:
                self._check_open(table)
            except Unfetched as error:
                if error.status != HTTPStatus.CONFLICT:
                    self._unfetched(table, error.fault, error.status)
            except OtherPackage:
                self._await_closing(table)
            except Unreadable as error:
                self._findings_log.note(f"the history of table {table}: {error}", table)

    def check_unopened(self) -> None:
        query = "SELECT id, hash, closed FROM tables WHERE opened IS NULL"
        for table, hashed, closed in self._state.database.execute(query):
            detail = (
                f"{table_name(table, hashed)} is closed by entry {closed:,}, and was never opened"
            )
            evidence = Evidence(kind="unopened", detail=detail, table=table)
            with self._state.transaction():
                self._findings_log.file(evidence, map(self._ledger.inclusion, [closed]))

    def check_closed(self) -> None:
        """Verifies the closed public tables that this run has not tried yet."""
        depth = WITH_BOTS if self._bots else VERIFIED
        total = self._due(f"closed >= {self._tried_up_to} AND checked < {depth}")
        self._tried_up_to = self._state.metadata.size
        work = partial(_fetch_and_examine, self._remote, self._state.folder, self._bots)
        due = ((table, self._entries(table)) for table in self._due_ids())
        with closing(spread(work, due, min(self._jobs, total))) as outcomes:
            for done, outcome in enumerate(outcomes, 1):
                self._on_progress(done, total, "histories")
                self._record(outcome, depth)

    def check_up_to(self, table: str) -> None:
        """Catches up with a table that is said to have ended since this run began."""
        self._await_closing(table)
        self.check_closed()

    def _await_closing(self, table: str) -> None:
        if self._state.places(table)[1] is None:
            try:
                self._remote.await_entries(table)
            except Unfetched as error:
                self._stalls += error.status in _STALLED
            self._ledger.catch_up()

    def _check_open(self, table: str) -> None:
        if self._state.places(table)[1] is not None:
            return
        history = read_history(self._remote.history(table))
        if fault := check_history(history, table, [], bots=False)[1].fault:
            self._accuse(fault.kind, table, str(fault), text_of(history))
        else:
            self._is_closed(table, history)

    def _is_closed(self, table: str, history: Sequence[Scanned]) -> bool:
        """Whether the ledger closes a table that has ended, if only just. Files a fault if not."""
        self._await_closing(table)
        opened, closed = self._state.places(table)
        if closed is None:
            kind: Kind = "unentered" if opened is None else "unclosed"
            lacks = "has no entry of it" if opened is None else "never closed it"
            self._accuse(kind, table, f"it has ended, and the ledger {lacks}", text_of(history))
            self._stop_if_stalled()
        return closed is not None

    def _record(self, outcome: _Outcome, depth: int) -> None:
        table, fault = outcome.table, outcome.fault
        if fault is None:
            self._audit.new_histories += 1
            cast("HistoryFacts", outcome.facts).keep(self._state)
            self._update(table, f"checked = {depth}, is_sound = 1, doubts = {outcome.doubts}")
        elif not outcome.is_fetched:
            self._unfetched(table, fault, outcome.status)
        elif fault.kind == "unreadable":
            self._findings_log.note(f"the history of table {table}: {fault}", table)
        elif fault.kind == "package":
            lacking = self._state.metadata.lacking
            if fault.detail not in lacking and len(lacking) < _MOST_LACKING:
                lacking.append(fault.detail)
            self._update(table, f"checked = {WITH_BOTS}, is_sound = 0, doubts = 1")
        elif self._accuse(fault.kind, table, str(fault), outcome.history):
            self._update(table, f"checked = {WITH_BOTS}, is_sound = 0, doubts = 0")

    def _unfetched(self, table: str, fault: Fault, status: int | None) -> None:
        if status in _GONE or status == HTTPStatus.CONFLICT:
            self._accuse("vanished", table, f"it is in the ledger, and is withheld: {fault}", None)
            return
        self._findings_log.note(fault.detail, table)
        # Such tables go last in the next run, so that they never keep it from the others.
        self._update(table, "tries = tries + 1")
        self._stalls += status in _STALLED
        self._stop_if_stalled()

    def _stop_if_stalled(self) -> None:
        if self._stalls >= MOST_STALLS:
            raise Stalled(f"{self._stalls} downloads stalled, so this run stops; the next goes on")

    def _accuse(self, kind: Kind, table: str, detail: str, history: str | None) -> bool:
        detail = f"table {table}: {detail}"
        evidence = Evidence(kind=kind, detail=detail, table=table, history=history)
        with self._state.transaction():
            return self._findings_log.file(
                evidence, map(self._ledger.inclusion, self._places(table))
            )

    def _entries(self, table: str) -> list[LedgerEntry]:
        return [decode_entry(self._state.tree.entry(index)) for index in self._places(table)]

    def _places(self, table: str) -> list[int]:
        return [index for index in self._state.places(table) if index is not None]

    def _update(self, table: str, change: str) -> None:
        with self._state.transaction():
            update = f"UPDATE tables SET {change} WHERE hash = ?"
            self._state.database.execute(update, [table_hash(table)])

    def _due(self, condition: str) -> int:
        """Lists public tables on disk, since the rows change while the list is gone through."""
        database = self._state.database
        database.executescript(
            "DROP TABLE IF EXISTS due; CREATE TEMP TABLE due AS SELECT id FROM tables"
            f" WHERE id NOT NULL AND {condition} ORDER BY tries, closed, opened"
        )
        return int(database.execute("SELECT count(*) FROM due").fetchone()[0])

    def _due_ids(self) -> Iterator[str]:
        # A cursor that an interruption left open would keep the folder locked.
        query = "SELECT id FROM due WHERE rowid = ?"
        for row in itertools.count(1):
            if not (found := self._state.database.execute(query, [row]).fetchall()):
                return
            yield found[0][0]


class Stalled(Exception):
    """The server is too slow or too busy to be asked any more."""


def _fetch_and_examine(
    remote: Remote, folder: Path, bots: bool, due: tuple[str, list[LedgerEntry]]
) -> Iterator[_Outcome]:
    table, entries = due
    try:
        content = remote.history(table)
        history = read_history(content)
        checked, report = check_history(history, table, entries, bots=bots)
    except Unfetched as error:
        yield _Outcome(table, error.fault, is_fetched=False, status=error.status)
    except Unreadable as error:
        yield _Outcome(table, error.fault)
    else:
        if report.fault:
            yield _Outcome(table, report.fault, text_of(history))
            return
        packed = gzip.compress(content, compresslevel=1, mtime=0)
        write_shared(history_path(folder, table), [packed])
        doubts = len(report.bots.unproven) if report.bots else 0
        facts = HistoryFacts.of(cast("Table", checked.outcome), checked.events, report)
        yield _Outcome(table, doubts=doubts, facts=facts)


def _examine_kept(folder: Path, due: tuple[str, list[LedgerEntry]]) -> Iterator[_Outcome]:
    """Without `facts` if the copy is lost or damaged, which is no fault of the server's."""
    table, entries = due
    facts = None
    with suppress(Unreadable):
        history = read_history(read_file(history_path(folder, table)))
        checked, report = check_history(history, table, entries, bots=False)
        if report.fault is None:
            facts = HistoryFacts.of(cast("Table", checked.outcome), checked.events, report)
    yield _Outcome(table, facts=facts)
