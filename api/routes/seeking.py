"""Seeks: asking for a seat beside whoever else wants a game."""

from litestar import Controller, Response, post
from litestar.params import JSONBody
from msgspec import UNSET

from drey.api.bodies.players import Seating
from drey.api.bodies.requests import Seek
from drey.api.http.authentication import PLAYER
from drey.api.http.headers import LOCATION
from drey.api.http.rate_limits import NEW_TABLES
from drey.api.http.request import ApiRequest
from drey.api.routes.dependencies import Injected
from drey.api.routes.views import Views, location
from drey.domain.table import commands
from drey.services.container import Services
from drey.services.seeks import Pool


class Seeking(Controller):
    """Finding company."""

    tags = ("seeking",)

    @post(
        "/seeks",
        guards=[PLAYER],
        response_description="Your view of the table.",
        response_headers=[LOCATION],
        problems="unknown_game invalid_seats player_limit",
    )
    async def seek_table(
        self,
        request: ApiRequest,
        services: Injected[Services],
        views: Injected[Views],
        retry_key: Injected[str | None],
        data: JSONBody[Seek],
    ) -> Response[Seating]:
        """Take a seat with whoever else wants this game.

        The table has no host and a clock of 120 seconds a turn. It starts when it is full, or with
        bots after `bots_after`. To withdraw, leave it. While you wait, a repeat gets the same seat.
        """
        player = request.auth.required_player
        pool = Pool(data.game, data.seats, data.rated, takes_bots=data.bots_after is not None)
        wait = UNSET if data.bots_after is None else data.bots_after
        join = commands.Join(
            player.handle, None, data.entropy, player, data.public_key, wait, cut=data.cut or UNSET
        )
        await NEW_TABLES.spend(request.scope)
        await services.allowances.require_room(player.handle)
        table = await services.seeks.seat(pool, player, join, retry_key)
        await services.callers.assign(table.id, request.auth.address)
        return Response(Seating(views.for_player(table, player.handle)), headers=location(table))
