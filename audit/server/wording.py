"""An audit of a server, in words."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from pathlib import Path

from drey.audit.server.findings import Audit, Evidence, Finding, OpenTable, Tables
from drey.audit.server.following import called
from drey.audit.telling.wording import labelled

_PROVED = "the server's own signatures prove it"
_UNPROVED = "it agrees with what the server signed, and rests on the auditor's word for the rest"
_OPEN_SHOWN = 5
_MILLIS_A_DAY = 86_400_000


def explained(audit: Audit, folder: Path, *, bots: bool) -> list[str]:
    """The lines that follow the verdict, each safe to print."""
    return labelled(_findings(audit, folder, bots))


def weighed(evidence: Evidence, keys: Sequence[str], *, proved: bool) -> list[str]:
    """The kind and the table have been checked. The sentence is the auditor's own."""
    fault = evidence.kind.replace("_", " ") + (
        f", at table {evidence.table}" * bool(evidence.table)
    )
    weight = _PROVED if proved else _UNPROVED
    unpinned = f"the signer was not checked against a known key: {', '.join(evidence.keys)}"
    lines = [("Fault", fault), ("Says", evidence.detail), ("Weight", weight)]
    return labelled(lines if keys else [*lines, ("Warning", unpinned)])


def _findings(audit: Audit, folder: Path, bots: bool) -> Iterator[tuple[str, str]]:
    for finding in audit.faults:
        yield from _fault(finding, folder)
    if audit.unlisted_faults:
        yield "Fault", f"{audit.unlisted_faults:,} more of these kinds"
    if tables := audit.tables:
        yield "Ledger", f"{audit.origin}, {audit.size:,} entries, {audit.new_entries:,} of them new"
        given = ", a key that was given" if audit.key_checked else ""
        yield "Signer", f"{audit.public_key}{given}"
        yield from _tables(audit, tables, bots)
        yield "Ratings", f"{audit.ratings:,} on the leaderboards agree with the ledger"
    if audit.tournaments:
        yield (
            "Contests",
            f"the standings of {audit.tournaments:,} tournaments agree with their games",
        )
    if audit.checkpoints:
        yield "Given", f"{audit.checkpoints:,} checkpoints are of this same ledger"
    if audit.histories:
        yield "Given", f"{audit.histories:,} histories agree with the ledger"
    yield from (("Warning", warning) for warning in audit.warnings)


def _fault(finding: Finding, folder: Path) -> Iterator[tuple[str, str]]:
    if finding.evidence is None:
        yield "Unread", finding.detail
        return
    yield "Fault", f"({finding.kind.replace('_', ' ')}) {finding.detail}"
    yield "Evidence", f"{folder / finding.evidence}: {_PROVED if finding.proved else _UNPROVED}"


def _tables(audit: Audit, tables: Tables, bots: bool) -> Iterator[tuple[str, str]]:
    still_open = tables.entered - tables.closed
    yield "Tables", f"{tables.entered:,} opened, {tables.closed:,} closed, {still_open:,} open"
    yield from (("Open", _open(each)) for each in audit.oldest_open[:_OPEN_SHOWN])
    unlisted = tables.closed - tables.public
    yield (
        "Verified",
        f"{tables.verified:,} of {tables.public:,} public histories,"
        f" {audit.new_histories:,} in this run; {unlisted:,} are unlisted",
    )
    if bots:
        doubts = f", of which {tables.unproven:,} have moves that are unproven"
        yield (
            "Bots",
            f"recomputed in {tables.with_bots:,} histories{doubts * bool(tables.unproven)}",
        )


def _open(table: OpenTable) -> str:
    days = min(max(table.created_at // _MILLIS_A_DAY, 0), 1_000_000)
    players = f", with {' and '.join(table.players)}" if table.players else ""
    since = date(1970, 1, 1) + timedelta(days)
    return f"{called(table.table, table.table_hash)}, since {since}{players}"
