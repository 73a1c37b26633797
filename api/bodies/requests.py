"""The bodies that callers send."""

from typing import Annotated, ClassVar, Literal

from msgspec import UNSET, Meta, Raw, UnsetType, field

from drey.domain import limits
from drey.domain.catalog import GAMES
from drey.domain.players.decide import LABEL_LENGTH, LONGEST_TOKEN_SECONDS
from drey.domain.players.handles import HANDLE_PATTERN
from drey.domain.players.scopes import SCOPES, Scope
from drey.domain.shapes import Record
from drey.domain.table.dealing import PLEDGE_PATTERN
from drey.domain.table.signatures import KEY_PATTERN, SIGNATURE_PATTERN
from drey.domain.terms import DEFAULT_LEVEL, Level, PlayerKind
from drey.domain.tournaments.decide import ENTRANTS, ROUNDS
from drey.services import seeks

SAFE_INTEGER = 2**53 - 1
MOST_SEATS = max(game.max_seats for game in GAMES.values())


def _text(most: int, description: str) -> Meta:
    # Only stated here. The table checks it, and says which character it refuses.
    rules = {"minLength": 1, "maxLength": most, "pattern": r"^[^\x00-\x1f\x7f-\x9f]*$"}
    return Meta(description=description, extra_json_schema=rules)


def count(description: str, least: int = 0, most: int = SAFE_INTEGER) -> Meta:
    return Meta(ge=least, le=most, description=description)


Name = Annotated[str, _text(limits.NAME_LENGTH, "What the others call you.")]
Label = Annotated[str, _text(LABEL_LENGTH, "Tells it from your other tokens.")]
Entropy = Annotated[
    str, _text(limits.ENTROPY_LENGTH, "Random text of your own, mixed into every shuffle.")
]
PublicKey = Annotated[
    str,
    Meta(
        description="An Ed25519 key in hex. The seat then signs all that it does in the game.",
        pattern=KEY_PATTERN,
    ),
]
Signature = Annotated[
    str,
    Meta(description="In hex, from a seat that has a `public_key`.", pattern=SIGNATURE_PATTERN),
]
Cuts = Annotated[
    bool,
    Meta(
        description="Take part in the cut, by which you can prove that nobody chose the deal. "
        "The table then waits a few seconds for your `cut_deal` calls when it starts."
    ),
]
Ply = Annotated[int, count("How many moves have been made before this one.")]
SeatNumber = Annotated[int, count("A seat, from 0.", most=MOST_SEATS - 1)]
Seed = (
    Annotated[int, Meta(ge=-SAFE_INTEGER, le=SAFE_INTEGER)]
    | Annotated[str, Meta(min_length=1, max_length=256)]
)
Handle = Annotated[str, Meta(extra_json_schema={"pattern": HANDLE_PATTERN})]
BotLevels = Annotated[
    Annotated[list[Level | None], Meta(max_length=MOST_SEATS)] | None,
    Meta(description="By seat. Where it is null or runs out, the table's `bot_level`."),
]


Confirmed = Annotated[
    int,
    count(
        "The `version` of the view in which this was confirmed. If what it acts on has changed "
        "since, it is refused as `table_changed`.",
        1,
    ),
]


class Decision(Record, frozen=True):
    """One seat's move, by its `ply`, at a table that is over."""

    table: str
    seat: SeatNumber
    ply: Annotated[int, count("How many moves had been made before it.")]


class CreateTable(Record, frozen=True):
    """The terms of a new table."""

    needs_body: ClassVar[bool] = True
    # With `from` it is a `CreatePracticeTable`, and otherwise it needs `game` and `seats`.
    game: str | UnsetType = UNSET
    seats: int | UnsetType = UNSET
    from_: Decision | UnsetType = field(default=UNSET, name="from")
    name: (
        Annotated[
            Name | None,
            Meta(
                description="With a name the host sits in seat 0; with null, watches. "
                "Default: a player's handle, and for a guest null."
            ),
        ]
        | UnsetType
    ) = UNSET
    options: Raw = field(default_factory=lambda: Raw(b"{}"))
    bot_level: (
        Annotated[
            Level,
            Meta(extra_json_schema={"default": DEFAULT_LEVEL}),
        ]
        | UnsetType
    ) = UNSET
    turn_seconds: Annotated[
        Annotated[int, Meta(ge=1, le=limits.TURN_SECONDS)] | None,
        Meta(description="How long a person has for a turn before a bot finishes it."),
    ] = None
    hints: Annotated[bool, Meta(description="Allow hints even with several people.")] = False
    listed: Annotated[bool, Meta(description="Show the table in the lobby.")] = False
    seed: Annotated[
        Seed | None, Meta(description="Repeatable shuffles for tests. The table says `seeded`.")
    ] = None
    public_key: PublicKey | UnsetType = UNSET
    invite: Annotated[
        list[Handle],
        Meta(description="Players for whom the next seats are held.", max_length=MOST_SEATS),
    ] = field(default_factory=list)
    rated: Annotated[
        bool,
        Meta(
            description="For players and bots only, on standard options, with no seed and no "
            "hints. It needs `turn_seconds` if two or more players are to sit."
        ),
    ] = False
    start: Annotated[
        Literal["now", "when_full"] | None,
        Meta(description="`now`, with bots in the empty seats, or `when_full`. Null: by the host."),
    ] = None
    bot_levels: BotLevels = None
    cut: Cuts = False


class CreatePracticeTable(Record, frozen=True):
    """A table that goes on against bots from one decision of a game that is over."""

    from_: Decision = field(name="from")
    name: Name | UnsetType = UNSET
    bot_level: (
        Annotated[Level, Meta(description="Without it, each seat's old one.")] | UnsetType
    ) = UNSET


class JoinTable(Record, frozen=True):
    """Who sits down, and where. With no `seat`, the one held for you or the lowest free one.

    A player who leaves out `name` is not refused, and sits under their handle.
    """

    name: Name | UnsetType = UNSET
    seat: SeatNumber | None = None
    entropy: Entropy | None = None
    public_key: PublicKey | UnsetType = UNSET
    cut: Cuts = False


class FreeSeat(Record, frozen=True):
    """Which seat to free."""

    seat: SeatNumber
    version: Confirmed | UnsetType = UNSET


class ClaimSeat(Record, frozen=True):
    """The token that you were given at this table as a guest."""

    seat_token: str


class StartTable(Record, frozen=True):
    """How play begins. With no `first_seat`, one is drawn."""

    entropy: Entropy | None = None
    first_seat: SeatNumber | None = None
    bot_levels: BotLevels = None
    version: Confirmed | UnsetType = UNSET


class CutDeal(Record, frozen=True):
    """Either a `pledge`, or in the next step the `entropy` that it stood for."""

    needs_body: ClassVar[bool] = True
    pledge: (
        Annotated[
            str,
            Meta(description="The SHA-256 of your entropy as UTF-8.", pattern=PLEDGE_PATTERN),
        ]
        | UnsetType
    ) = UNSET
    entropy: Entropy | UnsetType = UNSET
    head: (
        Annotated[
            str,
            Meta(
                description="With `entropy`: the `head` of the view that asked you to reveal. "
                "A seat with a `public_key` must send it, and sign it.",
                pattern="^[0-9a-f]{64}$",
            ),
        ]
        | UnsetType
    ) = UNSET
    signature: Signature | UnsetType = UNSET


class MakeMove(Record, frozen=True):
    """An item of `legal_moves`, and the `ply` of the view that listed it."""

    ply: Ply
    move: Raw
    signature: Signature | UnsetType = UNSET


class Parting(Record, frozen=True):
    """It may be empty, unless the seat has a `public_key`."""

    signature: Signature | UnsetType = UNSET
    version: Confirmed | UnsetType = UNSET


class CallClock(Record, frozen=True):
    """How long the seat to move has from now."""

    seconds: Annotated[int, count("Seconds.", limits.CALLED_CLOCK_SECONDS, limits.TURN_SECONDS)] = (
        limits.USUAL_CALLED_CLOCK_SECONDS
    )
    version: Confirmed | UnsetType = UNSET


class SendChat(Record, frozen=True):
    """Table talk, which everyone sees. The history keeps what is said before the end."""

    text: Annotated[str, _text(limits.CHAT_LENGTH, "One line, in any language.")]


class AskReview(Record, frozen=True):
    """Whose moves to go through."""

    seat: SeatNumber


class AnswerPuzzle(Record, frozen=True):
    """An item of the puzzle's `legal_moves`."""

    move: Raw


class RegisterPlayer(Record, frozen=True):
    """A handle is for good, and unique whatever its letter case."""

    handle: Handle
    kind: PlayerKind = "person"


class IssueToken(Record, frozen=True):
    """A token for one more device or program."""

    label: Label
    scopes: Annotated[
        list[Scope], Meta(description="What it may do. Default: all.", min_length=1)
    ] = field(default_factory=lambda: [*SCOPES])
    expires_in: (
        Annotated[int, count("Seconds until it ends. Default: never.", 1, LONGEST_TOKEN_SECONDS)]
        | None
    ) = None


class Recover(Record, frozen=True):
    """A recovery code. Letter case, spaces and dashes do not count."""

    code: Annotated[str, Meta(max_length=200)]
    label: Annotated[str, _text(LABEL_LENGTH, "Of the new token.")] = "Recovered"


class Seek(Record, frozen=True):
    """The game that you want, on its standard options."""

    game: str
    seats: int
    rated: bool = False
    bots_after: (
        Annotated[
            int, count("Seconds after which bots take the empty seats.", 0, seeks.STANDS_SECONDS)
        ]
        | None
    ) = None
    entropy: Entropy | None = None
    public_key: PublicKey | UnsetType = UNSET
    cut: Cuts = False


class CreateTournament(Record, frozen=True):
    """The terms of a new tournament."""

    name: Annotated[str, _text(limits.NAME_LENGTH, "What it is called.")]
    game: str
    seats: int
    rounds: Annotated[int, count("How often everyone meets everyone.", 1, ROUNDS)]
    turn_seconds: Annotated[
        int, count("Whoever takes longer over a turn loses the game.", 1, limits.TURN_SECONDS)
    ]
    options: Raw = field(default_factory=lambda: Raw(b"{}"))
    bots: Annotated[
        list[Level], Meta(description="Built-in levels that take part.", max_length=ENTRANTS)
    ] = field(default_factory=list)
    rated: Annotated[bool, Meta(description="It takes the standard options.")] = False


class EnterTournament(Record, frozen=True):
    """Whether you will sign, and cut, at its tables."""

    public_key: PublicKey | UnsetType = UNSET
    cut: Cuts = False
