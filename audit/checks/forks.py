"""Holds the histories of one run against each other, since a table has only one."""

import os
import sqlite3

from drey.audit.report import Fault, Report
from drey.domain.table.local import LOCAL_KEY


class Heads:
    """The first head met for each table. They spill to disk, so that memory stays flat."""

    def __init__(self) -> None:
        self._met = sqlite3.connect("")
        self._met.execute("CREATE TABLE met (id PRIMARY KEY, head, signer, place) WITHOUT ROWID")

    def close(self) -> None:
        self._met.close()

    def compared(self, place: str, report: Report) -> tuple[Report, str | None]:
        """The report, failed if it is a fork. And the earlier place, if it only repeats that."""
        table = report.table
        if table is None:
            return report, None
        # Local tables share one id, and a key that anyone has.
        known_as = table.head if table.public_key == LOCAL_KEY.public_key else table.id
        receipt = f"{table.events}:{table.head}"
        earlier = self._met.execute("SELECT * FROM met WHERE id = ?", [known_as]).fetchone()
        if earlier is None:
            row = known_as, receipt, table.public_key, os.fsencode(place)
            self._met.execute("INSERT INTO met VALUES (?, ?, ?, ?)", row)
            return report, None
        _, other_receipt, other_signer, other = earlier
        if other_receipt == receipt:
            return report, os.fsdecode(other)
        signed = "one key" if other_signer == table.public_key else "different keys"
        detail = (
            f"table {table.id} has two histories, signed by {signed}:"
            f" {os.fsdecode(other)} ends at {other_receipt}, and {place} at {receipt}"
        )
        return Report.of(Fault("fork", detail, table.events)), None
