"""What can happen at any table, whatever its game."""

from typing import Generic, Literal, TypeVar

from msgspec import UNSET, UnsetType

from drey.domain.games.game import Package
from drey.domain.shapes import Fact, Move, Options, PublicFact, Record
from drey.domain.terms import Author, CutStep, Ending, Level, PlayerKind, Seat, Viewer

OptionsT = TypeVar("OptionsT", bound=Options)
MoveT = TypeVar("MoveT", bound=Move)

SEATS_PILE = "seats"

Resignation = Literal["asked", "left", "timeout", "idle"]


class Result(Record, frozen=True):
    """How a game ended. Any number of seats may win, or none."""

    winners: list[Seat]
    scores: list[int]


class Identity(Record, frozen=True):
    """A registered player, as a table knows them."""

    handle: str
    kind: PlayerKind


class Invitation(Record, frozen=True):
    """A seat that is held for a player."""

    seat: Seat
    handle: str


class Origin(Record, frozen=True):
    """Where a practice table begins: at one seat's decision in the history that ends in `head`.

    An id is an invitation, so `table` is given only if that one is listed or rated.
    """

    head: str
    seat: Seat
    ply: int
    table: str | UnsetType = UNSET


class TableCreated(PublicFact, Generic[OptionsT], frozen=True):
    """The first event: everything in force, and the SHA-256 of the table's secret."""

    kind = "table_created"
    shown = (
        "format table game rules seats options bot_level turn_seconds hints listed "
        "follows practice "
        "seeded commitment host invitations rated starts_when_full sought tournament bot_version "
        "package"
    )
    format: int
    table: str
    game: str
    rules: int
    seats: int
    options: OptionsT
    bot_level: Level
    turn_seconds: int | None
    hints: bool
    listed: bool
    seeded: bool
    commitment: str
    host: Identity | UnsetType = UNSET
    invitations: list[Invitation] | UnsetType = UNSET
    rated: bool | UnsetType = UNSET
    starts_when_full: bool | UnsetType = UNSET
    sought: bool | UnsetType = UNSET
    tournament: str | UnsetType = UNSET
    rematch_of: str | UnsetType = UNSET
    kept_seats: list[Seat] | UnsetType = UNSET
    bot_levels: list[Level] | UnsetType = UNSET
    kept_names: list[str] | UnsetType = UNSET
    follows: list[str] | UnsetType = UNSET
    practice: Origin | UnsetType = UNSET
    bot_version: int | UnsetType = UNSET
    package: Package | UnsetType = UNSET


class SeatTaken(PublicFact, frozen=True):
    """Somebody sat down before the start: a guest, or a `player`, who may be a program."""

    kind = "seat_taken"
    shown = "seat name host entropy player public_key bots_after cut"
    seat: Seat
    name: str
    host: bool
    entropy: str | None
    player: Identity | UnsetType = UNSET
    public_key: str | UnsetType = UNSET
    bots_after: int | UnsetType = UNSET
    cut: bool | UnsetType = UNSET


class SeatVacated(PublicFact, frozen=True):
    """A seat was given up before the start, or freed `by_host`."""

    kind = "seat_vacated"
    shown = "seat by_host"
    seat: Seat
    by_host: bool | UnsetType = UNSET
    signature: str | UnsetType = UNSET


class InvitationDeclined(PublicFact, frozen=True):
    """The player for whom a seat was held will not come, and anybody may take it."""

    kind = "invitation_declined"
    shown = "seat handle"
    seat: Seat
    handle: str


class RematchDeclined(PublicFact, frozen=True):
    """The guest for whom a seat was held will not play again, and anybody may take it."""

    kind = "rematch_declined"
    shown = "seat"
    seat: Seat


class SeatClaimed(PublicFact, frozen=True):
    """A guest's seat is this player's too. `seat` is null for a host who only watches."""

    kind = "seat_claimed"
    shown = "seat player"
    seat: Seat | None
    player: Identity


class TableStarted(PublicFact, frozen=True):
    """The table started. `levels` says how strong a bot plays each seat whenever one does."""

    kind = "table_started"
    shown = "entropy chosen_first_seat bots levels"
    entropy: str | None
    chosen_first_seat: Seat | None
    bots: list[Seat]
    levels: list[Level]


class CutPledged(PublicFact, frozen=True):
    """A seat that cuts gave the SHA-256 of its entropy."""

    kind = "cut_pledged"
    shown = "seat pledge"
    seat: Seat
    pledge: str


class CutRevealed(PublicFact, frozen=True):
    """A seat revealed the entropy that it had pledged, having seen `head`."""

    kind = "cut_revealed"
    shown = "seat entropy head"
    seat: Seat
    entropy: str
    head: str | UnsetType = UNSET
    signature: str | UnsetType = UNSET


class CutTimedOut(PublicFact, frozen=True):
    """These seats did not answer a step of the cut in time, by the server's word."""

    kind = "cut_timed_out"
    shown = "step seats"
    step: CutStep
    seats: list[Seat]


class PileShuffled(Fact, frozen=True):
    """All chance: draw number `draw` put a pile in `order`, top first. Nobody sees the order.

    In a practice table's past the order is `given`, and does not derive from the secret.
    """

    kind = "pile_shuffled"
    draw: int
    pile: str
    size: int
    order: list[str] | UnsetType = UNSET
    given: bool | UnsetType = UNSET

    def seen_by(self, viewer: Viewer) -> "PileShuffled":
        return PileShuffled(self.draw, self.pile, self.size, given=self.given)


class PlayBegan(PublicFact, frozen=True):
    """The first seat is known, and the game is set up."""

    kind = "play_began"
    shown = "first_seat"
    first_seat: Seat


class MoveMade(Fact, Generic[MoveT], frozen=True):
    """One move. A bot's carries its version, and `fallback` if its search failed."""

    kind = "move_made"
    seat: Seat
    ply: int
    move: MoveT
    by: Author
    bot_version: int | UnsetType = UNSET
    fallback: bool | UnsetType = UNSET
    signature: str | UnsetType = UNSET

    def seen_by(self, viewer: Viewer) -> "MoveMade[Move]":
        move = self.move.seen(own=viewer == self.seat)
        return MoveMade(self.seat, self.ply, move, self.by, self.bot_version, self.fallback)


class ChatSent(PublicFact, frozen=True):
    """Table talk. `seat` and `name` are null for a host who only watches."""

    kind = "chat_sent"
    shown = "seat name text"
    seat: Seat | None
    name: str | None
    text: str


class HintAsked(PublicFact, frozen=True):
    """A seat asked for a hint at this ply."""

    kind = "hint_asked"
    shown = "seat ply"
    seat: Seat
    ply: int


class TurnTimedOut(PublicFact, frozen=True):
    """A deadline passed. A bot moves for the seat until the turn passes on."""

    kind = "turn_timed_out"
    shown = "seat"
    seat: Seat


class ClockCalled(PublicFact, frozen=True):
    """At a table with no clock, seat `by` gave `seat` this many seconds to move."""

    kind = "clock_called"
    shown = "seat by seconds"
    seat: Seat
    by: Seat
    seconds: int


class SeatHandedOver(PublicFact, frozen=True):
    """A bot holds a person's seat until they return."""

    kind = "seat_handed_over"
    shown = "seat reason"
    seat: Seat
    reason: Literal["left", "timeouts"]
    signature: str | UnsetType = UNSET


class SeatTakenBack(PublicFact, frozen=True):
    """A person returned to their seat."""

    kind = "seat_taken_back"
    shown = "seat"
    seat: Seat


class SeatResigned(PublicFact, frozen=True):
    """A seat cannot win, and ranks last. If the game goes on, a bot plays it out."""

    kind = "seat_resigned"
    shown = "seat reason idle_seconds"
    seat: Seat
    reason: Resignation
    idle_seconds: int | UnsetType = UNSET
    signature: str | UnsetType = UNSET


class AbandonAsked(PublicFact, frozen=True):
    """A seat wants to abandon the game. The wish stands until it is withdrawn or the seat moves."""

    kind = "abandon_asked"
    shown = "seat"
    seat: Seat
    signature: str | UnsetType = UNSET


class AbandonWithdrawn(PublicFact, frozen=True):
    """A seat that wanted to abandon the game wants to play on."""

    kind = "abandon_withdrawn"
    shown = "seat"
    seat: Seat


class TableEnded(PublicFact, frozen=True):
    """The last event. It reveals the secret and carries the server's signature."""

    kind = "table_ended"
    shown = "status reason result secret public_key idle_seconds signature"
    status: Literal["finished", "abandoned"]
    reason: Ending
    result: Result | None
    secret: str
    public_key: str
    idle_seconds: int | UnsetType = UNSET
    signature: str | UnsetType = UNSET


TABLE_FACTS: tuple[type[Fact], ...] = (
    TableCreated,
    SeatTaken,
    SeatVacated,
    TableStarted,
    PileShuffled,
    PlayBegan,
    MoveMade,
    ChatSent,
    HintAsked,
    TurnTimedOut,
    SeatHandedOver,
    SeatTakenBack,
    AbandonAsked,
    TableEnded,
    InvitationDeclined,
    ClockCalled,
    SeatResigned,
    AbandonWithdrawn,
    CutPledged,
    CutRevealed,
    CutTimedOut,
    RematchDeclined,
    SeatClaimed,
)
