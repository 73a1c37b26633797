"""Listing and creating tables."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Annotated

from litestar import Controller, Response, get, post
from litestar.params import JSONBody, QueryParameter
from msgspec import UNSET
from msgspec.structs import replace

from drey.api.bodies.answers import (
    Admission,
    Listing,
    ListingText,
    LobbyPage,
)
from drey.api.bodies.requests import (
    CreateTable,
    Decision,
)
from drey.api.http.authentication import ANYONE
from drey.api.http.decoding import decode_options
from drey.api.http.headers import (
    LOCATION,
)
from drey.api.http.problems import ProblemError
from drey.api.http.rate_limits import NEW_TABLES
from drey.api.http.request import ApiRequest
from drey.api.routes.dependencies import Injected
from drey.api.routes.parameters import (
    Cursor,
    InStatus,
    PageLimit,
)
from drey.api.routes.views import Views
from drey.api.settings import ApiSettings
from drey.domain.catalog import GAMES, game_named
from drey.domain.record.facts import Identity, Invitation
from drey.domain.table import commands, practice
from drey.domain.table.state import Table
from drey.domain.table.views import seat_views
from drey.domain.terms import DEFAULT_LEVEL
from drey.domain.words.narrator import names_at
from drey.services.budgets import NEW_GAME
from drey.services.container import Services
from drey.services.referee import Outcome

OfGame = Annotated[str | None, QueryParameter(description="Only this game.", enum=list(GAMES))]

WHILE_WAITING = "get_table stream_events send_chat leave_table abandon_table"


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
        links=f"join_table decline_invitation start_table {WHILE_WAITING}",
        problems="unknown_game invalid_seats unknown_option invalid_options no_such_seat "
        "token_required no_such_player not_for_rated player_limit no_such_table table_damaged "
        "wrong_status no_such_decision table_limit",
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

        With `from` it is a practice table, in play at that decision of a game that is over. You
        have that seat and know what it knew. All else is dealt again, and bots have the others.
        """
        caller = request.auth
        if data.invite and caller.player is None:
            raise ProblemError("token_required", "`invite` takes a player's token")
        accounts = await asyncio.gather(*map(services.accounts.named, data.invite))
        invited = [account.handle for account in accounts]

        async def allow() -> None:
            host, limits_rates = caller.required_player.handle, bool(settings.rate_limit)
            await services.allowances.require_room(host, invited, limits_rates=limits_rates)

        create = partial(services.referee.create, retry_key=secret_retry_key, allow=allow)
        if (start := data.from_) is UNSET:
            creating = partial(create, _terms(data, caller.player, invited), seed=data.seed)
        else:
            source = await services.tables.load(start.table)
            past = partial(services.practice_pasts.of, source, start.seat, start.ply)
            creating = partial(
                create, _practice_terms(data, start, source.table, caller.player), past=past
            )
        return views.admission(await open_table(request, services, creating), caller)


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
        host_name=table.host_name,
        free_seats=table.free_seats,
        tournament=terms.tournament,
        text=ListingText(names_at(table)) if text else UNSET,
    )


def _terms(asked: CreateTable, player: Identity | None, invited: list[str]) -> commands.Create:
    if asked.game is UNSET or asked.seats is UNSET:
        missing = "game" if asked.game is UNSET else "seats"
        raise ProblemError("missing_field", f"Object missing required field `{missing}` - at `$`")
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
        bot_level=asked.bot_level or DEFAULT_LEVEL,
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


def _practice_terms(
    asked: CreateTable, start: Decision, source: Table, player: Identity | None
) -> commands.Create:
    if asked != CreateTable(from_=start, name=asked.name, bot_level=asked.bot_level):
        detail = "`from` brings the game and its terms, so it takes only `bot_level` and `name`"
        raise ProblemError("invalid_field", detail)
    if (name := asked.name) is None:
        raise ProblemError("invalid_field", "`name` cannot be null with `from`, since you sit down")
    if name is UNSET:
        name = player.handle if player else "Guest"
    terms = practice.terms_from(source, start.seat, start.ply, name, asked.bot_level)
    return replace(terms, player=player or UNSET)


async def open_table(
    request: ApiRequest,
    services: Services,
    opening: Callable[[], Awaitable[Outcome]],
) -> Outcome:
    """Has `opening` make a table, within the caller's limits on new and on running ones."""
    await NEW_TABLES.spend(request.scope)
    return await services.callers.open(opening)
