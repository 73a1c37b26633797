"""What can be asked of a table. `by` is who asks; the server's own commands have none.

A retry is known by a stored digest of its command, so a field that is added defaults to `UNSET`.
"""

from collections.abc import Sequence
from typing import Literal

from msgspec import UNSET, Struct, UnsetType

from drey.domain.games.game import Package
from drey.domain.record.facts import Identity, Invitation, Origin
from drey.domain.shapes import Move, Options
from drey.domain.terms import DEFAULT_LEVEL, Holder, Level, Seat


class Join(Struct, frozen=True):
    """Issues a token. With no `seat` it takes the one held for `player`, or the lowest free one."""

    name: str
    seat: Seat | None = None
    entropy: str | None = None
    player: Identity | UnsetType = UNSET
    public_key: str | UnsetType = UNSET
    bots_after: int | UnsetType = UNSET
    """The table starts by itself once this seat has waited so many seconds."""
    is_back: bool | UnsetType = UNSET
    """Whether this is the guest who had `seat` at the table before."""
    cut: bool | UnsetType = UNSET
    is_host: bool | UnsetType = UNSET
    """Whether this is the host of a rematch, who left their seat, and needs no new token."""


class ReplayMove(Struct, frozen=True):
    """A move of a practice table's past."""

    move: Move


class ReplayShuffle(Struct, frozen=True):
    """A shuffle of a practice table's past: the items' names, top first."""

    order: Sequence[str]


PastStep = ReplayMove | ReplayShuffle


class Create(Struct, frozen=True, kw_only=True):
    """Issues the host's token. With a `name` the host also sits down, in `seat`."""

    table: str
    game: str
    seats: int
    options: Options | None = None
    name: str | None = None
    seat: Seat = 0
    bot_level: Level = DEFAULT_LEVEL
    turn_seconds: int | None = None
    hints: bool = False
    listed: bool = False
    seeded: bool = False
    player: Identity | UnsetType = UNSET
    public_key: str | UnsetType = UNSET
    invitations: Sequence[Invitation] | UnsetType = UNSET
    rated: bool | UnsetType = UNSET
    start: Literal["now", "when_full"] | UnsetType = UNSET
    first_seat: Seat | UnsetType = UNSET
    """For a table that starts now."""
    bot_levels: Sequence[Level | None] | UnsetType = UNSET
    company: Sequence[Join] | UnsetType = UNSET
    """Players who are seated at once."""
    sought: bool | UnsetType = UNSET
    tournament: str | UnsetType = UNSET
    rematch_of: str | UnsetType = UNSET
    kept_seats: Sequence[Seat] | UnsetType = UNSET
    """Those that are held for the guests of the table before."""
    kept_names: Sequence[str] | UnsetType = UNSET
    follows: Sequence[str] | UnsetType = UNSET
    """At a rematch, the SHA-256 of the id of each table from which one can come to it."""
    practice: Origin | UnsetType = UNSET
    past: Sequence[PastStep] | UnsetType = UNSET
    """What leads from a practice table's start to its origin."""
    cut: bool | UnsetType = UNSET
    """Whether the host's seat takes part in the cut."""
    bot_version: int | UnsetType = UNSET
    """Names a rated table's bots beforehand, since a game can end before any of them has moved."""
    package: Package | UnsetType = UNSET
    """An auditor repeats what the history names. Else it is this process's own."""


class Decline(Struct, frozen=True):
    handle: str


class DeclineRematch(Struct, frozen=True):
    """From the guest for whom `seat` is held, who has no token of this table."""

    seat: Seat


class Claim(Struct, frozen=True):
    """Makes a guest's part in the table a player's too."""

    guest: Holder
    player: Identity


class Unseat(Struct, frozen=True):
    by: Holder
    seat: Seat


class Start(Struct, frozen=True):
    by: Holder
    entropy: str | None = None
    first_seat: Seat | None = None
    bot_levels: Sequence[Level | None] | None = None
    is_confirmed: bool | UnsetType = UNSET
    """Whether the caller has named the seating that they saw, held seats included."""


class Pledge(Struct, frozen=True):
    by: Holder
    pledge: str


class Reveal(Struct, frozen=True):
    by: Holder
    entropy: str
    head: str | UnsetType = UNSET
    signature: str | UnsetType = UNSET


class MakeMove(Struct, frozen=True):
    by: Holder
    ply: int
    move: Move
    signature: str | UnsetType = UNSET


class Chat(Struct, frozen=True):
    by: Holder
    text: str


class AskHint(Struct, frozen=True):
    by: Holder


class Leave(Struct, frozen=True):
    by: Holder
    signature: str | UnsetType = UNSET


class Return(Struct, frozen=True):
    by: Holder


class Resign(Struct, frozen=True):
    by: Holder
    signature: str | UnsetType = UNSET


class Abandon(Struct, frozen=True):
    by: Holder
    signature: str | UnsetType = UNSET


class PlayOn(Struct, frozen=True):
    """Withdraws a wish to abandon."""

    by: Holder


class CallClock(Struct, frozen=True):
    """Gives the seat to move a deadline, at a table that has no clock."""

    by: Holder
    seconds: int


class MakeBotMove(Struct, frozen=True):
    ply: int
    move: Move
    bot_version: int
    fallback: bool = False


class TimeOut(Struct, frozen=True):
    """Calls time on the seat to move, a step of the cut or the wait for company, if it is up."""


class Expire(Struct, frozen=True):
    """After so long with no event, abandons the table, or in a contest resigns the seat to move."""

    idle_seconds: int


class EndByOperator(Struct, frozen=True):
    """Abandons a table that is not over, whatever its seats wish."""


Command = (
    Join
    | Decline
    | DeclineRematch
    | Claim
    | Unseat
    | Start
    | Pledge
    | Reveal
    | MakeMove
    | Chat
    | AskHint
    | Leave
    | Return
    | Resign
    | Abandon
    | PlayOn
    | CallClock
    | MakeBotMove
    | ReplayMove
    | ReplayShuffle
    | TimeOut
    | Expire
    | EndByOperator
)
