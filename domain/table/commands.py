"""What can be asked of a table. `by` is who asks; the server's own commands have none."""

from collections.abc import Sequence

from msgspec import Struct

from drey.domain.shapes import Move, Options
from drey.domain.terms import DEFAULT_LEVEL, Holder, Level, Seat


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


class Join(Struct, frozen=True):
    """Issues a token. With no `seat` it takes the lowest free one."""

    name: str
    seat: Seat | None = None
    entropy: str | None = None


class Start(Struct, frozen=True):
    by: Holder
    entropy: str | None = None
    first_seat: Seat | None = None
    bot_levels: Sequence[Level | None] | None = None


class MakeMove(Struct, frozen=True):
    by: Holder
    ply: int
    move: Move


class Chat(Struct, frozen=True):
    by: Holder
    text: str


class AskHint(Struct, frozen=True):
    by: Holder


class Leave(Struct, frozen=True):
    by: Holder


class Return(Struct, frozen=True):
    by: Holder


class Abandon(Struct, frozen=True):
    by: Holder


class MakeBotMove(Struct, frozen=True):
    ply: int
    move: Move
    bot_version: int
    fallback: bool = False


class TimeOut(Struct, frozen=True):
    """Calls time on the seat to move, if its deadline has passed."""


class Expire(Struct, frozen=True):
    """Abandons the table, if nothing has happened at it for this long."""

    idle_seconds: int


Command = (
    Join
    | Start
    | MakeMove
    | Chat
    | AskHint
    | Leave
    | Return
    | Abandon
    | MakeBotMove
    | TimeOut
    | Expire
)
