"""Finding a table, or setting one up."""

import asyncio
from contextlib import suppress
from functools import partial

from msgspec import UNSET

from drey.api.bodies.answers import Listing, ListingText, LobbyPage, RematchOffer
from drey.api.bodies.requests import CreateTable, LobbyQuery, Nothing, RematchQuery
from drey.api.http.allowances import invitees, require_room
from drey.api.http.answer import Answer, json_answer
from drey.api.http.call import Call
from drey.api.http.decoding import decode_options
from drey.api.routes.operation import Success, operation
from drey.api.routes.viewing import admission_answer, location_of, shown
from drey.domain.catalog import game_named
from drey.domain.record.facts import Invitation
from drey.domain.shapes import Options
from drey.domain.table import commands
from drey.domain.table.guards import require_status
from drey.domain.table.state import Table
from drey.domain.table.views import SeatView, seat_views
from drey.domain.words.teller import names_at
from drey.services.rematches import LeftOut

_WHILE_WAITING = ("get_table", "stream_events", "send_chat", "leave_table", "abandon_table")


def listing(table: Table, *, text: bool = False) -> Listing[Options]:
    """Anybody's client reads the lobby, so only one that asks for `text` is given newer fields."""
    terms, seats = table.terms, seat_views(table)
    return Listing(
        id=table.id,
        game=terms.game,
        options=terms.options,
        status=table.status,
        seats=seats if text else [*map(_bare, seats)],
        turn_seconds=terms.turn_seconds,
        hints=terms.hints,
        seeded=terms.seeded,
        created_at=table.created_at,
        text=ListingText(names_at(table)) if text else UNSET,
        rated=terms.rated if text else UNSET,
        tournament=terms.tournament if text else UNSET,
    )


def _bare(seat: SeatView) -> SeatView:
    who = seat.seat, seat.name, seat.controller, seat.level
    return SeatView(*who, seat.away, seat.timed_out, seat.wants_to_abandon)


@operation(
    "GET /v1/tables",
    Success(200, "A page.", "LobbyPage", links=("list_tables", "get_table", "join_table")),
    problems="unknown_game",
)
async def list_tables(call: Call, query: LobbyQuery) -> Answer:
    """List the tables that were created as `listed`.

    Newest first. A page may be short and still have a `next`. With `text`, an item also names its
    players and invitations, and says if it is rated or a tournament's.
    """
    page = await call.store.lobby.page(
        game=None if query.game is UNSET else game_named(query.game).id,
        status=query.status or None,
        cursor=query.cursor or None,
        limit=query.limit,
    )
    items = [listing(table, text=call.wants_text) for table in page.tables]
    return json_answer(LobbyPage(items, page.next))


@operation(
    "POST /v1/tables",
    Success(
        201,
        "The host's token and view.",
        "Admission",
        headers=("Location",),
        links=("join_table", "decline_invitation", "start_table", *_WHILE_WAITING),
    ),
    token="player_or_guest",
    keyed=True,
    problems="unknown_game invalid_seats unknown_option invalid_options no_such_seat "
    "token_required no_such_player not_for_rated player_limit",
)
async def create_table(call: Call, body: CreateTable) -> Answer:
    """Create a table.

    Options that are left out take their defaults. Hand the table's `id` to whoever should join.
    With a player's token you can `invite` others by their handles, and the answer's `token` is the
    one that you sent.
    """
    key, player = call.retry_key(is_secret=True), call.player
    name = body.name
    if name is UNSET:
        name = None if player is None else player.handle
    invited = await invitees(call, body.invite)
    seats = enumerate(invited, 0 if name is None else 1)
    terms = commands.Create(
        table="",
        game=body.game,
        seats=body.seats,
        options=decode_options(body.game, body.options),
        name=name,
        bot_level=body.bot_level,
        turn_seconds=body.turn_seconds,
        hints=body.hints,
        listed=body.listed,
        public_key=body.public_key,
        player=player or UNSET,
        invitations=[Invitation(seat, handle) for seat, handle in seats] or UNSET,
        rated=body.rated or UNSET,
        start=body.start or UNSET,
        bot_levels=body.bot_levels or UNSET,
        cut=body.cut or UNSET,
    )
    allow = partial(require_room, call, invited)
    creating = partial(call.store.referee.create, terms, seed=body.seed, retry_key=key, allow=allow)
    return admission_answer(call, await call.open_table(creating))


@operation(
    "POST /v1/tables/{id}/rematch",
    Success(
        201,
        "The caller's token and view at the next table.",
        "Admission",
        headers=("Location",),
        links=("start_table", *_WHILE_WAITING),
    ),
    token="required",
    keyed=True,
    problems="wrong_status not_seated table_full table_limit not_for_rated player_limit",
)
async def rematch(call: Call, body: Nothing) -> Answer:
    """Sit down at the next table, on the same terms.

    For a table that is over. The first to ask hosts the next table, and the others' seats are held
    until they ask too, or the host frees them or starts. If it is abandoned, asking makes another.
    A refusal for coming too late has the table's address as its `Location`.
    """
    who, key = call.required_credential, call.retry_key()
    if call.player:
        await require_room(call)
    asking = partial(call.store.rematches.ask, call.path("id"), who, retry_key=key)
    try:
        return admission_answer(call, await call.open_table(asking))
    except LeftOut as refusal:
        call.answer_headers.append(location_of(refusal.table_id))
        raise


@operation(
    "GET /v1/tables/{id}/rematch",
    Success(200, "The next table, if anybody has asked for it.", "RematchOffer"),
    token="required",
    problems="wrong_status too_many_streams",
)
async def get_rematch(call: Call, query: RematchQuery) -> Answer:
    """Learn of a rematch, without taking a seat.

    For those who sat at or hosted a table that is over. With `wait`, the answer waits until
    somebody asks for one. Players are also told in their feed.
    """
    old, rematches = await call.load(), call.store.rematches
    old.holder_of(call.required_credential)
    require_status(old.table, "a rematch", "finished", "abandoned")
    table = await rematches.offered(old.table.id)
    if table is None and query.wait:
        async with call.waiting():
            with suppress(TimeoutError):
                async with asyncio.timeout(query.wait):
                    table = await rematches.until_offered(old.table.id)
    return json_answer(RematchOffer(table and shown(call, table, None)))
