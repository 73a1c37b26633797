"""Verifies one history against its table's ledger entries, for an audit and for its evidence."""

from collections.abc import Sequence
from pathlib import Path

from drey.audit.checks.entries import check_entries
from drey.audit.reading.scanning import Scanned
from drey.audit.report import Report, Unsound
from drey.audit.verification import CheckedHistory, Checks, check_events, judge
from drey.domain.ledger.entries import LedgerEntry, table_hash
from drey.domain.table.state import Table


def check_history(
    history: Sequence[Scanned], table_id: str, entries: Sequence[LedgerEntry], *, bots: bool
) -> tuple[CheckedHistory, Report]:
    """No key is asked for: the checkpoint's signer vouches for the head, and so for every event."""
    checked = check_events(history).of_table(table_id)
    if isinstance(checked.outcome, Table):
        try:
            check_entries(checked.outcome, entries)
        except Unsound as error:
            return checked, Report.of(error.fault)
    return checked, judge(checked, Checks(bots=bots))


def text_of(history: Sequence[Scanned]) -> str:
    return "".join(f"{each.text.decode()}\n" for each in history)


def history_path(folder: Path, table_id: str) -> Path:
    return folder / "histories" / table_hash(table_id)[:2] / f"{table_id}.jsonl.gz"
