"""The check of a finished game: what `drey verify` checks by default, and the ledger's growth."""

import asyncio
from pathlib import Path
from typing import Literal

from msgspec import Struct

from drey.audit.reading.history import read_history
from drey.audit.reading.kept import read_proofs, read_receipts
from drey.audit.report import Fault, Report, Unreadable, Unsound, Verdict
from drey.audit.verification import Checks, check_events, judge
from drey.domain.words.lines import inert
from drey.kit.client.ledger import BrokenLedger, Ledger
from drey.kit.client.records import KeptCut
from drey.kit.client.session import Session
from drey.kit.client.witness import Witness
from drey.kit.plain import Json, plain
from drey.transport.errors import BadAnswer, Problem


class Checked(Struct, frozen=True, kw_only=True):
    """A client's verdict on a game. `deal` is `proved` only by its own seat's receipt."""

    table: str
    seat: int | None
    verdict: Verdict
    deal: Literal["proved", "unproved"]
    reason: str
    """What failed, or else why the deal is or is not proved."""
    result: Json | None
    report: Report
    evidence: Path | None = None
    """A folder with what was kept, if something is wrong."""

    is_alarming: bool = False
    """Whether the check failed, or this client's own cut proves nothing."""

    def __str__(self) -> str:
        if self.report.fault and self.verdict == "unproven":
            said = f"the history is NOT PROVED: {self.reason}."
        elif self.report.fault:
            said = f"THE CHECK FAILED: {self.reason}."
        else:
            deal = "proved" if self.deal == "proved" else "NOT PROVED"
            said = f"the history is sound, and the deal is {deal}: {self.reason}."
        where = f" The evidence is in {self.evidence}" if self.evidence else ""
        return inert(f"Table {self.table}: {said}{where}")


class Examination:
    """One game's check, and the files that it rests on."""

    def __init__(self, witness: Witness, kept: KeptCut | None) -> None:
        self._table = witness.place.table
        self._witness = witness
        self._receipt = kept and kept.receipt
        self._opening = kept and kept.opening
        self._seat = ((kept and kept.deal_receipt) or {}).get("seat", witness.seat)
        self.files = {"receipt.json": self._receipt or None, "opening.json": self._opening or None}

    async def run(self, session: Session, ledger: Ledger, folder: Path) -> Checked:
        """Raises `Problem` for a game that is not over, and whatever keeps the server away."""
        keys, last_seen = await ledger.keys(), ledger.last_seen
        try:
            history = await session.download(f"/tables/{self._table}/history")
            self.files["history.jsonl"] = history
            report = await self._examined(history, session, ledger, keys, last_seen)
        except Problem as problem:
            is_early = problem.code == "wrong_status" and not self._witness.is_over
            is_away = problem.code != "table_damaged" and problem.status not in (404, 409)
            if is_early or is_away or self._seat is None:
                raise
            report = Report.of(Fault("link", f"the server withholds its record: {problem}"))
        except BrokenLedger as error:
            self.files["checkpoint"] = error.earlier.encode()
            report = Report.of(Fault("fork", str(error)))
        except Unreadable as error:
            report = Report.of(error.fault)
        except BadAnswer as error:
            report = Report.of(Fault("unreadable", str(error)))
        return self._verdict(report, folder)

    async def _examined(
        self,
        history: bytes,
        session: Session,
        ledger: Ledger,
        keys: tuple[str, ...],
        last_seen: str | None,
    ) -> Report:
        checked = await asyncio.to_thread(
            lambda: check_events(read_history(history)).of_table(self._table)
        )
        if isinstance(table := checked.outcome, Fault):
            return Report.of(table)
        proofs = read_proofs(self._opening) if self._opening else []
        if table.has_started:
            proof = await session.download(f"/tables/{self._table}/proof")
            self.files["proof.json"] = proof
            proofs += read_proofs(proof)
        checks = Checks(
            keys=keys,
            receipts=tuple(read_receipts(self._receipt) if self._receipt else ()),
            seen=tuple(sorted(self._witness.events)),
            seat=self._seat,
            proofs=tuple(proofs),
        )
        if (report := await asyncio.to_thread(judge, checked, checks)).fault:
            return report
        try:
            if self._seat is not None:
                await asyncio.to_thread(self._witness.check, checked.events, self._seat)
        except Unsound as error:
            return Report.of(error.fault)
        if proofs:
            *before, latest = (each.checkpoint for each in proofs)
            await ledger.follow(latest, last_seen, *before)
        return report

    def _verdict(self, report: Report, folder: Path) -> Checked:
        is_proved = False
        if fault := report.fault:
            reason = str(fault)
            if fault.kind == "key":
                reason = "it is not signed by a key that this server had when it was first met"
            if fault.kind == "key" or "checkpoint" in self.files:
                reason += f"; if the server was set up anew or restored, remove {folder}"
        elif report.cut is None or (report.ledger and report.ledger.closed is None):
            reason = "the ledger does not show how the table ended"
        elif self._receipt or report.deal == "unproved":
            is_proved = report.deal == "proved" and self._seat in report.cut.proved_for
            reason = report.cut.reason
        else:
            reason = "this client has no receipt for it"
        return Checked(
            table=self._table,
            seat=self._seat,
            verdict=report.verdict,
            deal="proved" if is_proved else "unproved",
            reason=reason,
            result=plain(report.table and report.table.result),
            report=report,
        )
