"""What the API sends, beside the domain's own views, events and advice."""

from typing import Annotated, Any, Literal, Self

from msgspec import UNSET, Meta, UnsetType

from drey.api.http.problems import KINDS
from drey.domain.games.game import Package
from drey.domain.shapes import Options, Record
from drey.domain.table.epilogue import ChatLine
from drey.domain.table.filter import SeenEvent
from drey.domain.table.views import AnyView, SeatView
from drey.domain.terms import Millis, Seat, Status
from drey.services.rematches import Standing

NextCursor = Annotated[str | None, Meta(description="The next page's `cursor`; null at the end.")]


class OptionSchema(Record, frozen=True, rename="camel"):
    """The part of JSON Schema 2020-12 that describes options. It holds no references."""

    type: str | UnsetType = UNSET
    description: str | UnsetType = UNSET
    default: Annotated[Any, Meta(description="A value of this schema.")] = UNSET
    enum: list[str | int | None] | UnsetType = UNSET
    any_of: "list[OptionSchema] | UnsetType" = UNSET
    minimum: int | UnsetType = UNSET
    maximum: int | UnsetType = UNSET
    exclusive_minimum: int | UnsetType = UNSET
    exclusive_maximum: int | UnsetType = UNSET
    multiple_of: int | UnsetType = UNSET
    min_length: int | UnsetType = UNSET
    max_length: int | UnsetType = UNSET
    pattern: str | UnsetType = UNSET
    items: "OptionSchema | bool | UnsetType" = UNSET
    prefix_items: "list[OptionSchema] | UnsetType" = UNSET
    min_items: int | UnsetType = UNSET
    max_items: int | UnsetType = UNSET
    unique_items: bool | UnsetType = UNSET
    properties: "dict[str, OptionSchema] | UnsetType" = UNSET
    required: list[str] | UnsetType = UNSET
    additional_properties: "OptionSchema | bool | UnsetType" = UNSET


class Game(Record, frozen=True):
    """A rule set. `credit` names its makers.

    `package` is null for a built-in game. `board_module` is the path of its own board, if any.
    """

    id: str
    name: str
    credit: str
    min_seats: int
    max_seats: int
    options: OptionSchema
    package: Package | None
    board_module: str | None


class GameList(Record, frozen=True):
    """Every game that this server referees."""

    items: list[Game]


class Key(Record, frozen=True):
    """An Ed25519 key that signs, or once signed, this server's histories."""

    public_key: Annotated[str, Meta(pattern="^[0-9a-f]{64}$")]


class KeyList(Record, frozen=True):
    """The key in use, and the retired ones."""

    items: list[Key]


class Admission(Record, frozen=True):
    """A token for one table, and its holder's view. The token cannot be looked up later."""

    token: Annotated[str, Meta(description="Send as `Authorization: Bearer TOKEN`.")]
    table: AnyView


class ListingText(Record, frozen=True):
    """With `text=true`: what each seat is called, as in a view."""

    names: list[str]


class RematchOffer(Record, frozen=True):
    """The next table as a spectator sees it; null if nobody has asked, or it was called off."""

    table: AnyView | None
    standing: Annotated[
        Standing | None,
        Meta(description="Whether a seat there is `held` for you, you are `seated`, or `none`."),
    ] = None
    seat: Annotated[Seat | None, Meta(description="That seat.")] = None


class ChatPage(Record, frozen=True):
    """What was said after the end, in order."""

    items: list[ChatLine]
    next: Annotated[int, Meta(description="The `after` to go on from, even with no items.")]


class Gathering(Record, frozen=True):
    """What a waiting table's view does not say of its seats."""

    held: Annotated[
        list[Seat], Meta(description="Empty, and held for an invited player or for a rematch.")
    ]
    may_start_at: Annotated[
        Millis | None,
        Meta(description="From when the caller may start it, as things stand; null if never."),
    ]


class Listing(Record, frozen=True):
    """A table in the lobby."""

    id: str
    game: str
    options: Options
    status: Status
    seats: list[SeatView]
    turn_seconds: int | None
    hints: bool
    seeded: bool
    created_at: Millis
    rated: bool
    host_name: Annotated[str | None, Meta(description="Null for a guest who has no seat.")]
    free_seats: Annotated[list[Seat], Meta(description="Those that anybody may take.")]
    tournament: str | UnsetType = UNSET
    text: ListingText | UnsetType = UNSET


class LobbyPage(Record, frozen=True):
    """Listed tables, newest first."""

    items: list[Listing]
    next: NextCursor


class EventPage(Record, frozen=True):
    """Events in order of version, with no gaps."""

    items: list[SeenEvent]
    next: Annotated[int | None, Meta(description="The next page's `after`; null if none is left.")]


class PendingReview(Record, frozen=True):
    """A review that a worker has been asked for."""

    status: Literal["pending"]
    seat: Seat


class Health(Record, frozen=True):
    """All is well."""

    status: Literal["ok"]


class ProblemType(Record, frozen=True):
    """What all problems of one type share."""

    code: str
    status: int
    title: str

    @classmethod
    def of(cls, code: str) -> Self:
        return cls(code, *KINDS[code])
