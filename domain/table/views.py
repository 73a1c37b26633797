"""A table as one viewer sees it now."""

from typing import Annotated, Generic, TypeVar

from msgspec import UNSET, Meta, UnsetType

from drey.domain.record.facts import Identity, Origin, Resignation, Result
from drey.domain.shapes import Move, Options, Record, State
from drey.domain.table.state import Table
from drey.domain.terms import Controller, CutStep, Ending, Level, Millis, Seat, Status, Viewer

OptionsT = TypeVar("OptionsT", bound=Options)
StateT = TypeVar("StateT", bound=State)
MoveT = TypeVar("MoveT", bound=Move)


class SeatView(Record, frozen=True):
    """One seat. `away` marks a person's seat that a bot is minding, at the strength of `level`.

    An empty seat may be `held`, for the handle or the guest in `held_for`. One that is `claimed`
    was taken by a guest, who has since become its `player`.
    """

    seat: Seat
    name: str | None
    controller: Controller
    level: Level
    away: bool
    timed_out: bool
    wants_to_abandon: bool
    player: Identity | UnsetType = UNSET
    invited: str | UnsetType = UNSET
    resigned: bool = False
    public_key: str | UnsetType = UNSET
    signed_acts: int | UnsetType = UNSET
    resignation: Resignation | UnsetType = UNSET
    cuts: bool = False
    held: bool = False
    held_for: str | None = None
    host: bool = False
    claimed: bool = False


class CutView(Record, frozen=True):
    """The step of the cut that the deal waits for, and the seats that have yet to take it."""

    step: CutStep
    awaited: list[Seat]
    deadline: Millis


class Barred(Record, frozen=True):
    """A move that the caller might reach for, and the rule that stands in its way."""

    move: Move
    why: str


class ViewText(Record, frozen=True):
    """A view in English, with `text=true`. The wording may change, so do not parse it."""

    board: Annotated[str, Meta(description="Monospaced lines of 60 columns at most.")]
    prompt: Annotated[str, Meta(description="What is asked, who is waited for, or how it ended.")]
    moves: Annotated[list[str], Meta(description="A label for each of `legal_moves`, in order.")]
    names: Annotated[list[str], Meta(description="What each seat is called. No two look alike.")]
    goal: Annotated[str, Meta(description="What wins, and any variant, as things stand.")]
    lesson: Annotated[str, Meta(description="Explains the caller's decision, if any, to a novice.")]
    barred: list[Barred]


class View(Record, Generic[OptionsT, StateT, MoveT], frozen=True):
    """A table as the caller sees it."""

    id: str
    game: str
    options: OptionsT
    status: Status
    version: int
    head: str
    ply: int
    seats: list[SeatView]
    you: Viewer
    host: bool
    to_move: Seat | None
    legal_moves: list[MoveT]
    state: StateT | None
    result: Result | None
    ending: Ending | None
    first_seat: Seat | None
    bot_level: Level
    turn_seconds: int | None
    deadline: Millis | None
    hints: bool
    may_ask_hints: bool
    listed: bool
    seeded: bool
    commitment: str
    created_at: Millis
    updated_at: Millis
    cut: CutView | None
    host_name: Annotated[str | None, Meta(description="Null for a guest who has no seat.")]
    free_seats: Annotated[list[Seat], Meta(description="Those that anybody may take.")]
    follows: Annotated[
        list[str],
        Meta(description="The SHA-256 of each id at which asking for a rematch leads here."),
    ]
    practice: bool
    origin: Origin | None
    host_player: Identity | UnsetType = UNSET
    rated: bool = False
    starts_when_full: bool = False
    starts_at: Millis | UnsetType = UNSET
    tournament: str | UnsetType = UNSET
    text: ViewText | UnsetType = UNSET


AnyView = View[Options, State, Move]


def seat_views(table: Table) -> list[SeatView]:
    return [
        SeatView(
            seat=seat,
            name=occupant.name,
            controller=occupant.controller,
            level=occupant.level,
            away=occupant.controller == "bot" and occupant.is_in_contention,
            timed_out=occupant.timed_out,
            wants_to_abandon=occupant.wants_to_abandon,
            player=occupant.player or UNSET,
            invited=occupant.invited or UNSET,
            resigned=occupant.resigned,
            public_key=occupant.public_key or UNSET,
            signed_acts=table.signed_acts.count(seat) if occupant.public_key else UNSET,
            resignation=occupant.resignation or UNSET,
            cuts=occupant.cuts,
            held=occupant.is_held and not table.is_over,
            held_for=None if table.is_over else occupant.held_for,
            host=table.is_host(occupant.holder),
            claimed=occupant.is_claimed,
        )
        for seat, occupant in enumerate(table.seats)
    ]


def view_of(table: Table, viewer: Viewer, *, host: bool = False) -> AnyView:
    terms, position, ending = table.terms, table.position, table.ending
    cut = table.open_cut
    may_move = viewer is not None and viewer == table.to_move and table.bot_to_move is None
    return View(
        id=table.id,
        game=terms.game,
        options=terms.options,
        status=table.status,
        version=table.version,
        head=table.head,
        ply=table.ply,
        seats=seat_views(table),
        you=viewer,
        host=host,
        to_move=table.to_move,
        legal_moves=table.game.legal_moves(position) if may_move else [],
        state=None if position is None else table.game.state(position, viewer),
        result=None if ending is None else ending.result,
        ending=None if ending is None else ending.reason,
        first_seat=None if position is None else position.first_seat,
        bot_level=terms.bot_level,
        turn_seconds=terms.turn_seconds,
        deadline=None if cut else table.deadline,
        hints=terms.hints,
        may_ask_hints=viewer is not None and table.allows_hints(viewer),
        listed=terms.listed,
        seeded=terms.seeded,
        commitment=terms.commitment,
        created_at=table.created_at,
        updated_at=table.last_at,
        cut=CutView(cut.step, cut.awaited, cut.deadline) if cut and cut.step else None,
        host_name=table.host_name,
        free_seats=table.free_seats,
        follows=terms.follows or [],
        practice=table.is_practice,
        origin=terms.practice or None,
        host_player=table.host_player or UNSET,
        rated=table.is_rated,
        starts_when_full=bool(terms.starts_when_full),
        starts_at=table.starts_at or UNSET,
        tournament=terms.tournament,
    )
