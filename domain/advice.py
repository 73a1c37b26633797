"""What a bot has to say about a person's moves. A value is the prospect for that seat, 0 to 1."""

from typing import Annotated, Generic, Literal, TypeVar

from msgspec import UNSET, Meta, UnsetType

from drey.domain.shapes import Move, Record
from drey.domain.terms import Seat

MoveT = TypeVar("MoveT", bound=Move)

Theme = Literal[
    "finishing",
    "memory",
    "deduction",
    "odds",
    "gathering",
    "hand",
    "tempo",
    "position",
    "attack",
    "defense",
    "foresight",
]
"""The skill that a better move calls for. Attempts at puzzles store these names."""

THEMES: dict[Theme, str] = {
    "finishing": "Taking a win that is there",
    "memory": "Using what you have seen",
    "deduction": "Working out what you have not seen",
    "odds": "Taking the better gamble",
    "gathering": "Getting and storing what scores",
    "hand": "Keeping the right cards",
    "tempo": "Making full use of a turn",
    "position": "Ending a turn in the right place",
    "attack": "Hindering a rival",
    "defense": "Protecting what you have",
    "foresight": "Looking further ahead",
}


class RankedMove(Record, Generic[MoveT], frozen=True):
    """A legal move, and the seat's prospects after it, from 0 to 1. `text` is its label.

    A step is worth the best that can follow it. `sure_win` says that the seat can then make certain
    of being among the winners, which a `value` does not show where a shared win is worth less.
    `as_good` marks the best move, and each that cannot be told from it. The first move of a hint
    has a `reason`, and a `theme` if that tells it from a worse one.
    """

    move: MoveT
    value: float
    text: str | UnsetType = UNSET
    sure_win: bool = False
    as_good: bool = False
    reason: str | None = None
    theme: Theme | None = None


class Hints(Record, Generic[MoveT], frozen=True):
    """Every legal move at this ply, best first, judged by what the seat knows."""

    ply: int
    moves: list[RankedMove[MoveT]]


class ReviewedMove(Record, Generic[MoveT], frozen=True):
    """A move (event `version`) beside the best one. `cost` is the difference in value.

    A costly move has a `theme`, and a `reason` why the best move was better where that can be put
    into words. So has a clear mistake that cost little only because the game was as good as lost.
    Its `line` is then the best move and the steps that were to follow it in that turn.
    """

    ply: int
    version: int
    played: RankedMove[MoveT]
    best: RankedMove[MoveT]
    cost: float
    costly: bool
    reason: str | None = None
    theme: Theme | None = None
    line: list[MoveT] = []  # noqa: RUF012


class ThemeCost(Record, frozen=True):
    """The moves of one theme, and what they cost together."""

    theme: Theme
    moves: int
    cost: float


class Summary(Record, frozen=True):
    """How a seat played and how it fared. `start + skill + luck + rivals` is `result`."""

    text: Annotated[str, Meta(description="The verdict, in a few sentences.")]
    scale: Annotated[str, Meta(description="What a value means, as points out of 100.")]
    decisions: Annotated[int, Meta(description="The choices that were the seat's own.")]
    accuracy: Annotated[
        float, Meta(description="Their mean, from 0 to 1. Over games, weigh it by `decisions`.")
    ]
    start: Annotated[float, Meta(description="The seat's prospects at its first choice.")]
    skill: Annotated[float, Meta(description="What its moves gained on a good bot's, or lost.")]
    luck: Annotated[
        float, Meta(description="What it gained or lost between them while anything was hidden.")
    ]
    rivals: Annotated[
        float, Meta(description="The same while nothing was, and so by its rivals' play alone.")
    ]
    result: Annotated[float, Meta(description="What the ending was worth, if it was played out.")]
    themes: Annotated[list[ThemeCost], Meta(description="Its mistakes, the costliest kind first.")]


class Review(Record, Generic[MoveT], frozen=True):
    """A seat's real choices in a finished game, each judged by what the seat knew then.

    `summary` is null if the seat made no choice, or if the review is from before an upgrade.
    """

    seat: Seat
    moves: list[ReviewedMove[MoveT]]
    summary: Summary | None = None
