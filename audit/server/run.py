"""One run of an audit: the ledger, then its tables, then what is worked out from them."""

import time
from collections.abc import Iterable
from http import HTTPStatus
from pathlib import Path

from msgspec import Struct

from drey.audit.reading.fetching import Unfetched
from drey.audit.reading.history import read_histories
from drey.audit.reading.links import without_login
from drey.audit.reading.sources import read_source
from drey.audit.report import OtherPackage, Unreadable
from drey.audit.server.context import OnProgress, RunContext
from drey.audit.server.findings import Audit, LedgerFault, OpenTable, TableCounts
from drey.audit.server.findings_log import FindingsLog
from drey.audit.server.leaderboards import UnknownModel, check_leaderboard
from drey.audit.server.ledger_copy import LedgerCopy
from drey.audit.server.remote import Remote
from drey.audit.server.state import State, opened_state
from drey.audit.server.tables import WITH_BOTS, Stalled, Tables
from drey.audit.server.totals import add_totals
from drey.audit.server.tournament_checks import check_tournaments
from drey.domain.catalog import GAMES
from drey.domain.ledger.entries import Opened, decode_entry

LONG_OPEN_DAYS = 31
_MOST_NAMED = 20


class AuditOptions(Struct, frozen=True, kw_only=True):
    """`checkpoints` are notes that others were given, and `histories` the sources of theirs."""

    keys: tuple[str, ...] = ()
    checkpoints: tuple[str, ...] = ()
    histories: Iterable[str] = ()
    bots: bool = False
    jobs: int = 1


def audit_server(url: str, folder: Path, options: AuditOptions, on_progress: OnProgress) -> Audit:
    """Raises `BadState`. Whatever is wrong with the server is in the answer."""
    with opened_state(folder) as state:
        return _Run(Remote(url, options.jobs), state, options, on_progress).audit()


class _Run:
    def __init__(
        self, remote: Remote, state: State, options: AuditOptions, on_progress: OnProgress
    ) -> None:
        self._remote = remote
        self._state = state
        self._options = options
        self._audit = audit = Audit(server=remote.shown)
        self._findings_log = findings_log = FindingsLog(state, remote.shown)
        self._context = context = RunContext(remote, state, findings_log, audit, on_progress)
        self._ledger = LedgerCopy(context)
        self._tables = Tables(context, self._ledger, options.jobs, bots=options.bots)

    def audit(self) -> Audit:
        try:
            self._check()
        except LedgerFault as fault:
            with self._state.transaction():
                self._findings_log.file(fault.evidence)
        except (Unreadable, Stalled) as error:
            self._findings_log.note(str(error))
        self._finish_report()
        return self._audit

    def _check(self) -> None:
        options = self._options
        self._tables.use_current_games()
        self._tables.recount_kept()
        self._ledger.begin(options.keys)
        for note in options.checkpoints:
            self._ledger.compare(note)
        for source in options.histories:
            self._check_given(source)
        self._tables.check_open()
        self._tables.check_unopened()
        self._tables.check_closed()
        check_tournaments(self._context, self._tables.check_up_to)
        for game in GAMES:
            try:
                check_leaderboard(self._context, game, self._ledger.catch_up)
            except UnknownModel as unknown:
                if str(unknown) not in self._audit.warnings:
                    self._audit.warnings.append(str(unknown))
            except Unfetched as error:
                # An auditor may have a game from outside that this server has not.
                if error.status != HTTPStatus.NOT_FOUND or GAMES[game].package is None:
                    raise

    def _check_given(self, source: str) -> None:
        name = f"--history {without_login(source)}"
        try:
            for history in read_histories(read_source(source)):
                try:
                    if doubt := self._tables.check_given(history):
                        self._findings_log.note(f"{name}: {doubt}")
                except OtherPackage as error:
                    self._audit.unproven_histories += 1
                    self._audit.warnings.append(f"{name}: {error}")
        except Unreadable as error:
            self._findings_log.note(f"{name}: {error}")

    def _finish_report(self) -> None:
        audit, state = self._audit, self._state
        if signed := state.signed:
            audit.origin, audit.size = signed.checkpoint.origin, signed.size
            audit.root, audit.public_key = signed.checkpoint.root.hex(), signed.public_key
            audit.tables, audit.oldest_open = self._counted(), self._oldest_open()
            if not audit.key_checked:
                audit.warnings.append("the ledger's key was not checked against a known key")
        limit = (time.time() - LONG_OPEN_DAYS * 24 * 3600) * 1000
        query = "SELECT count(*) FROM tables WHERE closed IS NULL AND created_at < ?"
        if stale := state.database.execute(query, [limit]).fetchone()[0]:
            audit.warnings.append(
                f"tables still open after {LONG_OPEN_DAYS} days, as a dropped one stays: {stale:,}"
            )
        audit.warnings += state.metadata.lacking
        add_totals(state, audit)
        audit.faults, audit.unlisted_faults = (
            self._findings_log.findings,
            self._findings_log.unlisted,
        )
        audit.set_verdict(bots=self._options.bots)

    def _counted(self) -> TableCounts:
        counts = self._state.database.execute(
            "SELECT count(*), count(closed), total(id NOT NULL AND closed NOT NULL),"
            f" total(is_sound), total(is_sound AND checked >= {WITH_BOTS}), "
            " total(is_sound AND doubts), total(doubts AND NOT is_sound) FROM tables"
        )
        return TableCounts(*map(int, counts.fetchone()))

    def _oldest_open(self) -> list[OpenTable]:
        query = "SELECT opened FROM tables WHERE closed IS NULL ORDER BY opened LIMIT ?"
        places = self._state.database.execute(query, [_MOST_NAMED]).fetchall()
        entries = (decode_entry(self._state.tree.entry(index)) for (index,) in places)
        return [
            OpenTable(entry.table_hash, entry.table, entry.created_at, entry.players)
            for entry in entries
            if isinstance(entry, Opened)
        ]
