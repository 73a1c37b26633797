"""The shapes of an audit's report, and of the evidence that it saves for each fault."""

from typing import Any, Literal

from msgspec import Struct

from drey.audit.replay.deals import DealTotals
from drey.audit.report import GRAVEST_FIRST, FaultKind, Verdict
from drey.domain.ledger.proofs import Inclusion
from drey.domain.terms import Millis

LedgerFaultKind = Literal[
    "checkpoint",
    "tiles",
    "shrunk",
    "rewritten",
    "split_view",
    "opened_twice",
    "closed_twice",
    "unopened",
    "unclosed",
    "unentered",
    "vanished",
    "rating",
    "standings",
]
Kind = LedgerFaultKind | FaultKind


class Evidence(Struct, kw_only=True, omit_defaults=True, tag="drey_evidence"):
    """One fault, with all that it takes to check it again offline."""

    kind: Kind
    detail: str
    table: str | None = None
    server: str = ""
    keys: list[str] = []
    checkpoints: list[str] = []
    inclusions: list[Inclusion] = []
    """Under the last of the checkpoints."""
    history: str | None = None
    served: list[dict[str, Any]] = []
    """What the server said without signing it."""
    model: str | None = None
    """The rating model that the server named."""


class LedgerFault(Exception):
    """A fault after which nothing more of the ledger can be taken on trust."""

    def __init__(self, evidence: Evidence) -> None:
        super().__init__(evidence.detail)
        self.evidence = evidence


class BadState(Exception):
    """A state folder that is damaged, in use, or another server's."""


class Finding(Struct, frozen=True):
    """It is `proved` if the server's own signatures show it, and not only the auditor's word."""

    kind: Kind
    detail: str
    table: str | None = None
    evidence: str | None = None
    proved: bool = False


class OpenTable(Struct, frozen=True):
    table_hash: str
    table: str | None
    created_at: Millis
    players: tuple[str, ...]


class TableCounts(Struct, frozen=True):
    entered: int
    closed: int
    public: int
    """Those that are closed, and whose histories anyone may fetch."""
    verified: int
    with_bots: int
    unproven: int
    """Those that are verified, but for some of their bots' moves."""
    without_rules: int
    """Those of games from outside whose rules this Drey lacks."""


class Farming(Struct, frozen=True):
    """A player whose rated wins at one game look arranged. The counts are of games."""

    handle: str
    game: str
    rating: float
    provisional: bool
    games: int
    given_up: int
    """Won from a player who resigned, left or ran out of time in their first few moves."""
    fed: int
    """Won from a player who does next to nothing but lose to this one."""
    rivals: dict[str, int]
    """Those who lost the most of these games."""


class Audit(DealTotals, Struct, kw_only=True):
    """The report of a run. The counts of `new` things are of that run alone."""

    server: str
    verdict: Verdict = "sound"
    origin: str | None = None
    size: int = 0
    root: str | None = None
    public_key: str | None = None
    key_checked: bool = False
    new_entries: int = 0
    new_histories: int = 0
    tables: TableCounts | None = None
    oldest_open: list[OpenTable] = []
    checkpoints: int = 0
    histories: int = 0
    unproven_histories: int = 0
    """Of those that were given."""
    ratings: int = 0
    farming: list[Farming] = []
    tournaments: int = 0
    faults: list[Finding] = []
    unlisted_faults: int = 0
    warnings: list[str] = []

    def set_verdict(self, *, bots: bool) -> None:
        met = {"unreadable" if each.kind == "unreadable" else "failed" for each in self.faults}
        doubts = self.tables and (self.tables.without_rules or (bots and self.tables.unproven))
        met.add("unproven" if doubts or self.unproven_histories else "sound")
        self.verdict = next(verdict for verdict in GRAVEST_FIRST if verdict in met)
