"""What the routes for players take and give."""

from typing import Annotated, Generic, Literal, TypeVar, get_args

from msgspec import UNSET, Meta, UnsetType

from drey.api.bodies.paging import Cursor, NextCursor
from drey.api.bodies.requests import LONGEST_WAIT, count
from drey.domain.ratings.fold import PLOTTED_GAMES
from drey.domain.record.facts import Result
from drey.domain.shapes import Record
from drey.domain.terms import Ending, Millis, PlayerKind, Status
from drey.store.players import feeds

T = TypeVar("T")

Token = Annotated[
    str, Meta(description="Send as `Authorization: Bearer TOKEN`. It cannot be looked up later.")
]
Provisional = Annotated[
    bool,
    Meta(description="True until enough games against the levels or settled players settle it."),
]
PageLimit = Annotated[int, count("The most tables in one page.", 1, 100)]


class FeedQuery(Record, frozen=True):
    after: (
        Annotated[
            str,
            Meta(
                description="An item's `cursor`, a page's `next`, or `now`. Without it, the feed "
                "begins with the oldest item that is kept.",
                pattern=feeds.CURSOR_PATTERN,
            ),
        ]
        | UnsetType
    ) = UNSET
    wait: Annotated[int, count("The most seconds to wait for an item.", 0, LONGEST_WAIT)] = 0
    limit: Annotated[int, count("The most items in one page.", 1, 100)] = 100


class PublicTablesQuery(Record, frozen=True):
    cursor: Cursor | UnsetType = UNSET
    limit: PageLimit = 20


class OwnTablesQuery(PublicTablesQuery, frozen=True):
    status: Annotated[Status, Meta(description="Only tables in this status.")] | UnsetType = UNSET
    turn: (
        Annotated[Literal["mine"], Meta(description="Only tables at which you are to move.")]
        | UnsetType
    ) = UNSET


class LevelRecord(Record, frozen=True):
    """Rated games in which a player ranked above, with, and below a level's best seat."""

    wins: int
    ties: int
    losses: int


class RatingPoint(Record, frozen=True):
    """A rating after a game."""

    at: Annotated[Millis, Meta(description="When the game ended, in Unix milliseconds.")]
    rating: int


class Rating(Record, frozen=True):
    """How a player has done in the rated tables of one game."""

    rating: float
    deviation: Annotated[float, Meta(description="How unsure the rating is. It falls with play.")]
    provisional: Provisional
    games: int
    record: Annotated[
        dict[str, LevelRecord], Meta(description="By each built-in level that they have played.")
    ]
    history: Annotated[
        list[RatingPoint], Meta(description=f"The last {PLOTTED_GAMES} games, oldest first.")
    ]


class Profile(Record, frozen=True):
    """A player, as anyone may see them."""

    handle: str
    kind: PlayerKind
    created_at: Annotated[Millis, Meta(description="In Unix milliseconds.")]
    ratings: Annotated[dict[str, Rating], Meta(description="By each game in which they are rated.")]


class Registration(Record, frozen=True):
    """A new player, and their first token."""

    token: Token
    player: Profile


class IssuedToken(Record, frozen=True):
    """A new token, and the id by which to revoke it."""

    id: str
    token: Token


class HeldToken(Record, frozen=True):
    """A token that is in force."""

    id: str
    label: str
    created_at: Annotated[Millis, Meta(description="In Unix milliseconds.")]
    current: Annotated[bool, Meta(description="Whether this call was made with it.")]


class TokenList(Record, frozen=True):
    """A player's tokens, oldest first."""

    items: list[HeldToken]


class Seating(Record, Generic[T], frozen=True):
    """The table at which a seek was seated."""

    table: T


class TablePage(Record, Generic[T], frozen=True):
    """A player's tables, newest first."""

    items: list[T]
    next: NextCursor


class FeedItem(Record, Generic[T], frozen=True):
    """Something that happened at one of a player's tables."""

    cursor: Annotated[str, Meta(description="Send as `after` to go on from this item.")]
    type: Annotated[str, Meta(extra_json_schema={"enum": [*get_args(feeds.ItemType)]})]
    table_id: str
    game: str
    view: Annotated[T, Meta(description="With `your_turn`: your view then.")] | UnsetType = UNSET
    by: Annotated[str, Meta(description="With an offer: the host's handle.")] | UnsetType = UNSET
    rematch_of: (
        Annotated[str, Meta(description="With `rematch_offered`: the old table's id.")] | UnsetType
    ) = UNSET
    ending: Ending | UnsetType = UNSET
    result: Result | UnsetType = UNSET
    text: Annotated[str, Meta(description="With `text=true`: it in a line.")] | UnsetType = UNSET


class FeedPage(Record, Generic[T], frozen=True):
    """Items in their order, with no gaps."""

    items: list[T]
    next: Annotated[str, Meta(description="The `after` to go on from, even with no items.")]
