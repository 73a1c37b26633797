"""What the routes for players give."""

from typing import Annotated, get_args

from msgspec import UNSET, Meta, UnsetType

from drey.api.bodies.answers import NextCursor
from drey.domain.players.scopes import Scope
from drey.domain.ratings.fold import PLOTTED_GAMES
from drey.domain.record.facts import Result
from drey.domain.shapes import Record
from drey.domain.table.filter import SeenEvent
from drey.domain.table.views import AnyView
from drey.domain.terms import Ending, Millis, PlayerKind
from drey.store.players.feed_items import ItemType

Token = Annotated[
    str, Meta(description="Send as `Authorization: Bearer TOKEN`. It cannot be looked up later.")
]
ExpiresAt = Annotated[Millis | None, Meta(description="In Unix milliseconds. Null is never.")]
Provisional = Annotated[
    bool,
    Meta(description="True until enough games against the levels or settled players settle it."),
]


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
    """A player, and a new token of theirs."""

    token: Token
    player: Profile


class RecoveryCode(Record, frozen=True):
    """It names its handle, and cannot be looked up later."""

    code: str


class RecoveryState(Record, frozen=True):
    """When the recovery code in force was issued, in Unix milliseconds; null if there is none."""

    created_at: Millis | None


class IssuedToken(Record, frozen=True):
    """A new token, and the id by which to revoke it."""

    id: str
    token: Token
    scopes: list[Scope]
    expires_at: ExpiresAt


class HeldToken(Record, frozen=True):
    """A token that is in force."""

    id: str
    label: str
    created_at: Annotated[Millis, Meta(description="In Unix milliseconds.")]
    current: Annotated[bool, Meta(description="Whether this call was made with it.")]
    scopes: list[Scope]
    expires_at: ExpiresAt
    client_id: Annotated[
        str | None, Meta(description="If a program signed in for it: what that calls itself.")
    ]


class TokenList(Record, frozen=True):
    """A player's tokens, oldest first."""

    items: list[HeldToken]


class Seating(Record, frozen=True):
    """The table at which a seek was seated."""

    table: AnyView


class TablePage(Record, frozen=True):
    """A player's tables, newest first."""

    items: list[AnyView]
    next: NextCursor


class FeedItem(Record, frozen=True):
    """Something that happened at one of a player's tables."""

    cursor: Annotated[str, Meta(description="Send as `after` to go on from this item.")]
    type: Annotated[str, Meta(extra_json_schema={"enum": [*get_args(ItemType)]})]
    table_id: str
    game: str
    view: (
        Annotated[AnyView, Meta(description="With `your_turn`, `your_cut` or `seats_changed`.")]
        | UnsetType
    ) = UNSET
    by: Annotated[str, Meta(description="With an offer: the host's handle.")] | UnsetType = UNSET
    rematch_of: (
        Annotated[str, Meta(description="With `rematch_offered`: the old table's id.")] | UnsetType
    ) = UNSET
    ending: Ending | UnsetType = UNSET
    result: Result | UnsetType = UNSET
    event: Annotated[SeenEvent, Meta(description="With `event`: as you see it.")] | UnsetType = (
        UNSET
    )
    text: Annotated[str, Meta(description="With `text=true`: it in a line.")] | UnsetType = UNSET


class FeedPage(Record, frozen=True):
    """Items in their order, with no gaps."""

    items: list[FeedItem]
    next: Annotated[str, Meta(description="The `after` to go on from, even with no items.")]
