"""An audit's report and its evidence, as lines for a terminal."""

from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

from drey.audit.replay.wording import labelled
from drey.audit.server.evidence import is_of_another_model
from drey.audit.server.findings import Audit, Evidence, Finding, OpenTable, TableCounts
from drey.audit.server.ledger_copy import table_name
from drey.domain.voice import counted, listed

_PROVED = "the server's own signatures prove it"
_UNPROVED = "nothing that the server signed contradicts it, and it rests on the auditor's word"
_OTHER_MODEL = "none: its figures are of another rating model than this Drey's, so were not checked"
_OPEN_SHOWN = 5
_MILLIS_A_DAY = 86_400_000


def report_lines(audit: Audit, folder: Path, *, bots: bool) -> list[str]:
    """The lines that follow the verdict, each safe to print."""
    return labelled(_findings(audit, folder, bots))


def evidence_lines(evidence: Evidence, *, proved: bool) -> list[str]:
    """The kind and the table have been checked. The sentence is the auditor's own."""
    fault = evidence.kind.replace("_", " ") + (
        f", at table {evidence.table}" * bool(evidence.table)
    )
    weight = _PROVED if proved else _UNPROVED
    if is_of_another_model(evidence):
        weight = _OTHER_MODEL
    return labelled([("Fault", fault), ("Says", evidence.detail), ("Weight", weight)])


def _findings(audit: Audit, folder: Path, bots: bool) -> Iterator[tuple[str, str]]:
    for finding in audit.faults:
        yield from _fault(finding, folder)
    if audit.unlisted_faults:
        yield "Fault", f"{audit.unlisted_faults:,} more of these kinds"
    if tables := audit.tables:
        yield "Ledger", f"{audit.origin}, {counted(audit.size, 'entry')}, {audit.new_entries:,} new"
        given = ", a key that was given" if audit.key_checked else ""
        yield "Signer", f"{audit.public_key}{given}"
        yield from _tables(audit, tables, bots)
    agreed = {
        "rating": audit.ratings,
        "tournament": audit.tournaments,
        "given checkpoint": audit.checkpoints,
        "given history": audit.histories,
    }
    if found := [counted(count, thing) for thing, count in agreed.items() if count]:
        yield "Agreed", f"the ledger bears out {listed(found)}"
    yield from (("Warning", warning) for warning in audit.warnings)


def _fault(finding: Finding, folder: Path) -> Iterator[tuple[str, str]]:
    if finding.evidence is None:
        yield "Unread", finding.detail
        return
    yield "Fault", f"({finding.kind.replace('_', ' ')}) {finding.detail}"
    yield "Evidence", f"{folder / finding.evidence}: {_PROVED if finding.proved else _UNPROVED}"


def _tables(audit: Audit, tables: TableCounts, bots: bool) -> Iterator[tuple[str, str]]:
    still_open = tables.entered - tables.closed
    yield "Tables", f"{tables.entered:,} opened, {tables.closed:,} closed, {still_open:,} open"
    yield from (("Open", _open(each)) for each in audit.oldest_open[:_OPEN_SHOWN])
    unlisted = tables.closed - tables.public
    public = f"{tables.verified:,} of {counted(tables.public, 'public history')}"
    yield "Verified", f"{public}, {audit.new_histories:,} in this run; {unlisted:,} unlisted"
    if tables.without_rules:
        yield "Unproven", f"{counted(tables.without_rules, 'history')} whose rules this Drey lacks"
    if tables.verified or audit.histories:
        yield "Deals", audit.deals_in_words()
    if bots:
        doubts = f", {tables.unproven:,} with moves that are unproven" * bool(tables.unproven)
        yield "Bots", f"recomputed in {counted(tables.with_bots, 'history')}{doubts}"


def _open(table: OpenTable) -> str:
    days = min(max(table.created_at // _MILLIS_A_DAY, 0), 1_000_000)
    players = f", with {' and '.join(table.players)}" if table.players else ""
    since = date(1970, 1, 1) + timedelta(days)
    return f"{table_name(table.table, table.table_hash)}, since {since}{players}"
