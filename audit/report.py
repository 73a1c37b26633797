"""What verifying a history finds: its verdict, and its first fault or its summary."""

from collections.abc import Callable, Sequence
from typing import Literal

from msgspec import Struct

from drey.domain.record.facts import Origin, Resignation, Result
from drey.domain.terms import Ending, Seat, Viewer

Verdict = Literal["sound", "failed", "unreadable", "unproven"]

Deal = Literal["proved", "cut", "unproved"]
"""Whether nobody chose the deal: shown for some seat, known to its seats alone, or not known."""

OnBotMove = Callable[[int, int], object] | None
"""Is told how many bot moves of a history have been recomputed, and of how many."""

FaultKind = Literal[
    "unreadable",
    "package",
    "shape",
    "chain",
    "time",
    "salt",
    "commitment",
    "signature",
    "shuffle",
    "cut",
    "turn",
    "rule",
    "label",
    "timeout",
    "result",
    "unfinished",
    "after_end",
    "key",
    "receipt",
    "seen",
    "bot",
    "fork",
    "link",
    "seat_signature",
    "player_key",
    "proof",
    "entry",
]

StandInReason = Literal["timeout", "timeouts", "left", "resigned"]

GRAVEST_FIRST: tuple[Verdict, ...] = ("failed", "unreadable", "unproven", "sound")


class Fault(Struct, frozen=True):
    """The first thing wrong. Input that is unreadable has no `version`, and may have no `line`."""

    kind: FaultKind
    detail: str
    version: int | None = None
    line: int | None = None

    @property
    def verdict(self) -> Verdict:
        if self.kind == "package":
            return "unproven"
        return "unreadable" if self.kind == "unreadable" else "failed"

    def __str__(self) -> str:
        if self.version is None or self.kind == "unreadable":
            return self.detail if self.line is None else f"line {self.line}: {self.detail}"
        line = "" if self.line is None else f", line {self.line}"
        return f"version {self.version}{line} ({self.kind.replace('_', ' ')}): {self.detail}"


class Unreadable(ValueError):
    """Input that is no history, or none that this Drey can judge."""

    kind: FaultKind = "unreadable"

    def __init__(self, detail: str, line: int | None = None) -> None:
        super().__init__(detail, line)
        self.fault = Fault(self.kind, detail, line=line)

    def __str__(self) -> str:
        return str(self.fault)


class OtherPackage(Unreadable):
    """A history whose chain holds, of a game from outside whose rules this Drey does not have."""

    kind = "package"


class Unsound(Exception):
    """Stops a check at the first event that is wrong."""

    def __init__(self, version: int, kind: FaultKind, detail: str) -> None:
        super().__init__(version, kind, detail)
        self.fault = Fault(kind, detail, version)


class Entropy(Struct, frozen=True):
    """One contribution to the shuffles. `seat` is None for a host who only watched."""

    version: int
    seat: Seat | None
    name: str | None
    stayed: bool


class Doubt(Struct, frozen=True):
    """A bot's move that could be neither proved nor disproved."""

    version: int
    reason: str


class BotProof(Struct, frozen=True):
    proved: int
    unproven: list[Doubt]


class SeenMatch(Struct, frozen=True):
    """How many saved events were compared, and whose view they are. None is a spectator."""

    events: int
    viewers: list[Viewer]


class StandIn(Struct, frozen=True):
    """The moves that a bot made for a seat, because of the event at `version`."""

    reason: StandInReason
    version: int
    plies: list[int]


class SignedSeat(Struct, frozen=True):
    """A seat with a key. `acts` counts its signed reveal, leavings, resignations and so on."""

    seat: Seat
    public_key: str
    moves: int
    acts: int
    stand_ins: list[StandIn]
    resigned: Resignation | None


class Entered(Struct, frozen=True):
    """Where a proof puts a table's two entries, in a ledger of `size` that `public_key` signed."""

    origin: str
    size: int
    public_key: str
    opened: int
    closed: int | None


class CutReport(Struct, frozen=True):
    """What stands behind a report's `deal`. Each list is of seats."""

    reason: str
    proved_for: Sequence[Seat] = ()
    """Those whose receipt or signature proves it. Each proof is as good as that seat's word."""
    seats: Sequence[Seat] = ()
    """Those that asked to cut."""
    unpledged: Sequence[Seat] = ()
    unrevealed: Sequence[Seat] = ()
    """Those that pledged and have no reveal. They, or the server, spoiled the cut."""


class Summary(Struct, frozen=True, kw_only=True):
    """What a history in which nothing failed says of its table."""

    id: str
    game: str
    names: list[str]
    events: int
    moves: int
    bot_moves: int
    head: str
    ending: Ending
    result: Result | None
    public_key: str
    seeded: bool
    entropy: list[Entropy]
    signed: Sequence[SignedSeat] = ()
    called: Sequence[str] = ()
    """The seats' names as the page shows them."""
    origin: Origin | None = None
    """Where a practice table began."""


class Report(Struct, frozen=True, kw_only=True):
    """The verdict on one history. It has either a `fault` or a `table`."""

    verdict: Verdict
    fault: Fault | None = None
    table: Summary | None = None
    key_checked: bool = False
    receipts: int = 0
    seen: SeenMatch | None = None
    bots: BotProof | None = None
    warnings: tuple[str, ...] = ()
    player_keys: tuple[str, ...] = ()
    ledger: Entered | None = None
    deal: Deal = "unproved"
    cut: CutReport | None = None

    @classmethod
    def of(cls, fault: Fault) -> "Report":
        return cls(verdict=fault.verdict, fault=fault)
