"""Listing and creating tables, and rematches."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Annotated

from litestar import Controller, Response, get, post
from litestar.params import JSONBody, QueryParameter
from msgspec import UNSET

from drey.api.bodies.answers import (
    Admission,
    Listing,
    ListingText,
    LobbyPage,
    RematchOffer,
)
from drey.api.bodies.requests import (
    CreateTable,
)
from drey.api.http.authentication import ANYONE, AT_TABLE
from drey.api.http.decoding import decode_options
from drey.api.http.headers import (
    LOCATION,
)
from drey.api.http.problems import ProblemError
from drey.api.http.rate_limits import NEW_TABLES
from drey.api.http.request import ApiRequest
from drey.api.http.waits import long_poll
from drey.api.routes.dependencies import Injected
from drey.api.routes.parameters import (
    Cursor,
    InStatus,
    PageLimit,
    TableId,
    Wait,
)
from drey.api.routes.views import Views
from drey.api.settings import ApiSettings
from drey.domain.catalog import GAMES, game_named
from drey.domain.record.facts import Identity, Invitation
from drey.domain.table import commands
from drey.domain.table.guards import require_status
from drey.domain.table.state import Table
from drey.domain.table.views import seat_views
from drey.domain.words.narrator import names_at
from drey.services.budgets import NEW_GAME
from drey.services.container import Services
from drey.services.referee import Outcome

OfGame = Annotated[str | None, QueryParameter(description="Only this game.", enum=list(GAMES))]

_WHILE_WAITING = "get_table stream_events send_chat leave_table abandon_table"


class Lobby(Controller):
    """Finding a table, or setting one up."""

    path = "/tables"
    tags = ("lobby",)

    @get(
        response_description="A page.",
        links="list_tables get_table join_table",
        problems="unknown_game",
    )
    async def list_tables(
        self,
        services: Injected[Services],
        views: Injected[Views],
        game: OfGame = None,
        status: InStatus = None,
        cursor: Cursor = None,
        limit: PageLimit = 20,
    ) -> LobbyPage:
        """List the tables that were created as `listed`.

        Newest first. A page may be short and still have a `next`.
        """
        game = None if game is None else game_named(game).id
        page = await services.lobby.page(game=game, status=status, cursor=cursor, limit=limit)
        return LobbyPage([listing(table, text=views.text) for table in page.tables], page.next)

    @post(
        guards=[ANYONE],
        response_description="The host's token and view.",
        response_headers=[LOCATION],
        links=f"join_table decline_invitation start_table {_WHILE_WAITING}",
        problems="unknown_game invalid_seats unknown_option invalid_options no_such_seat "
        "token_required no_such_player not_for_rated player_limit",
        need=NEW_GAME,
    )
    async def create_table(
        self,
        request: ApiRequest,
        services: Injected[Services],
        settings: Injected[ApiSettings],
        views: Injected[Views],
        secret_retry_key: Injected[str | None],
        data: JSONBody[CreateTable],
    ) -> Response[Admission]:
        """Create a table.

        Options that are left out take their defaults. Hand the table's `id` to whoever should join.
        With a player's token you can `invite` others by their handles, and the answer's `token` is
        the one that you sent.
        """
        caller = request.auth
        if data.invite and caller.player is None:
            raise ProblemError("token_required", "`invite` takes a player's token")
        accounts = await asyncio.gather(*map(services.accounts.named, data.invite))
        invited = [account.handle for account in accounts]

        async def allow() -> None:
            host, limits_rates = caller.required_player.handle, bool(settings.rate_limit)
            await services.allowances.require_room(host, invited, limits_rates=limits_rates)

        terms = _terms(data, caller.player, invited)
        creating = partial(
            services.referee.create, terms, seed=data.seed, retry_key=secret_retry_key, allow=allow
        )
        return views.admission(await _open(request, services, creating), caller)

    @post(
        "/{id:str}/rematch",
        guards=[AT_TABLE],
        response_description="The caller's token and view at the next table.",
        response_headers=[LOCATION],
        links=f"start_table {_WHILE_WAITING}",
        problems="wrong_status table_full table_limit not_for_rated player_limit",
        need=NEW_GAME,
    )
    async def rematch(
        self,
        request: ApiRequest,
        services: Injected[Services],
        views: Injected[Views],
        retry_key: Injected[str | None],
        id: TableId,
    ) -> Response[Admission]:
        """Sit down at the next table, on the same terms.

        For a table that is over. The first to ask hosts the next table, and the others' seats are
        held until they ask too, or the host frees them or starts. If it is abandoned, asking makes
        another. A refusal for coming too late has the table's address as its `Location`.
        """
        caller = request.auth
        if caller.player:
            await services.allowances.require_room(caller.player.handle)
        asking = partial(
            services.rematches.ask, id, caller.required_credential, retry_key=retry_key
        )
        return views.admission(await _open(request, services, asking), caller)

    @get(
        "/{id:str}/rematch",
        guards=[AT_TABLE],
        response_description="The next table, if anybody has asked for it.",
        problems="wrong_status too_many_streams",
    )
    async def get_rematch(
        self,
        request: ApiRequest,
        services: Injected[Services],
        views: Injected[Views],
        id: TableId,
        wait: Wait = 0,
    ) -> RematchOffer:
        """Learn of a rematch, without taking a seat.

        For those who sat at or hosted a table that is over. With `wait`, the answer waits until
        somebody asks for one. Players are also told in their feed.
        """
        old = await services.tables.load(id)
        old.holder_of(request.auth.required_credential)
        require_status(old.table, "a rematch", "finished", "abandoned")
        table = await services.rematches.offered(id)
        if table is None and wait:
            async with long_poll(request, wait):
                table = await services.rematches.until_offered(id)
        return RematchOffer(None if table is None else views.for_viewer(table, None))


def listing(table: Table, *, text: bool = False) -> Listing:
    terms = table.terms
    return Listing(
        id=table.id,
        game=terms.game,
        options=terms.options,
        status=table.status,
        seats=seat_views(table),
        turn_seconds=terms.turn_seconds,
        hints=terms.hints,
        seeded=terms.seeded,
        created_at=table.created_at,
        rated=bool(terms.rated),
        tournament=terms.tournament,
        text=ListingText(names_at(table)) if text else UNSET,
    )


def _terms(asked: CreateTable, player: Identity | None, invited: list[str]) -> commands.Create:
    name = asked.name
    if name is UNSET:
        name = None if player is None else player.handle
    seats = enumerate(invited, 0 if name is None else 1)
    return commands.Create(
        table="",
        game=asked.game,
        seats=asked.seats,
        options=decode_options(asked.game, asked.options),
        name=name,
        bot_level=asked.bot_level,
        turn_seconds=asked.turn_seconds,
        hints=asked.hints,
        listed=asked.listed,
        public_key=asked.public_key,
        player=player or UNSET,
        invitations=[Invitation(seat, handle) for seat, handle in seats] or UNSET,
        rated=asked.rated or UNSET,
        start=asked.start or UNSET,
        bot_levels=asked.bot_levels or UNSET,
        cut=asked.cut or UNSET,
    )


async def _open(
    request: ApiRequest,
    services: Services,
    opening: Callable[[], Awaitable[Outcome]],
) -> Outcome:
    """Has `opening` make a table, within the caller's limits on new and on running ones."""
    await NEW_TABLES.spend(request.scope)
    return await services.callers.open(opening)
