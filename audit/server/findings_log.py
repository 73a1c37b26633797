"""The faults that have been found, each with its evidence written out.

One that the server's signatures prove stands for good. Any other is looked for anew by each run.
"""

import hashlib
from collections import Counter
from collections.abc import Iterable

import msgspec

from drey.audit.report import Unreadable
from drey.audit.server.evidence import ALL_ENTRIES, NEED_ALL_ENTRIES, is_proved
from drey.audit.server.findings import Evidence, Finding, Kind
from drey.audit.server.state import State
from drey.domain.ledger.proofs import Inclusion
from drey.files.atomic import write_shared

MOST_OF_A_KIND = 50


class FindingsLog:
    def __init__(self, state: State, server: str) -> None:
        self._state = state
        self._server = server
        self.folder = state.folder / "evidence"
        self._passing: list[Finding] = []
        self._copied: int | None = None
        self._counts: Counter[Kind] = Counter()

    @property
    def findings(self) -> list[Finding]:
        rows = self._state.database.execute("SELECT json FROM findings ORDER BY rowid")
        return [*(msgspec.json.decode(text, type=Finding) for (text,) in rows), *self._passing]

    @property
    def unlisted(self) -> int:
        return sum(max(0, count - MOST_OF_A_KIND) for count in self._counts.values())

    def note(self, detail: str, table: str | None = None) -> None:
        """What could not be fetched or read accuses nobody, and needs no evidence."""
        if self._has_room("unreadable"):
            self._passing.append(Finding("unreadable", detail, table))

    def file(self, evidence: Evidence, inclusions: Iterable[Inclusion] = ()) -> bool:
        """Writes the evidence out, and returns whether it is proved, and so kept for later runs."""
        if not self._has_room(evidence.kind):
            return False
        state = self._state
        evidence.inclusions += inclusions
        evidence.server, evidence.keys = self._server, state.metadata.keys
        if not evidence.checkpoints and state.signed:
            evidence.checkpoints = [state.signed.note]
        if evidence.kind in NEED_ALL_ENTRIES:
            self._copy_entries()
        try:
            proved = is_proved(evidence, evidence.keys, self.folder)
        except Unreadable as error:
            detail = f"it leads to a fault ({evidence.kind}) that does not bear checking: {error}"
            raise state.damaged(detail) from error
        digest = hashlib.sha256(evidence.detail.encode(errors="replace")).hexdigest()[:12]
        path = self.folder / f"{evidence.kind}-{digest}.json"
        write_shared(path, [msgspec.json.format(msgspec.json.encode(evidence)), b"\n"])
        name = f"{self.folder.name}/{path.name}"
        finding = Finding(evidence.kind, evidence.detail, evidence.table, name, proved)
        if proved:
            row = name, msgspec.json.encode(finding)
            state.database.execute("REPLACE INTO findings VALUES (?, ?)", row)
        else:
            self._passing.append(finding)
        return proved

    def _has_room(self, kind: Kind) -> bool:
        self._counts[kind] += 1
        return self._counts[kind] <= MOST_OF_A_KIND

    def _copy_entries(self) -> None:
        """A longer copy serves older evidence too, since the ledger that is kept only grows."""
        size = self._state.metadata.size
        if self._copied != size:
            entries = self._state.entries()
            lines = (msgspec.json.encode(entry.decode()) + b"\n" for entry in entries)
            write_shared(self.folder / ALL_ENTRIES, lines)
            self._copied = size
