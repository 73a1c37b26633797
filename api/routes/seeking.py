"""Seeks: asking for a seat beside whoever else wants a game."""

from litestar import Controller, Response, delete, post
from litestar.params import JSONBody
from msgspec import UNSET

from drey.api.bodies.players import Seating
from drey.api.bodies.requests import Seek
from drey.api.http.authentication import PLAYER
from drey.api.http.headers import LOCATION
from drey.api.http.rate_limits import NEW_TABLES
from drey.api.http.request import ApiRequest
from drey.api.routes.dependencies import Injected
from drey.api.routes.parameters import TableId
from drey.api.routes.views import Views, location
from drey.domain.table import commands
from drey.services.budgets import NEW_GAME
from drey.services.container import Services
from drey.services.referee import Outcome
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
        need=NEW_GAME,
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
        bots after `bots_after`. While you wait, a repeat gets the same seat, and one that adds or
        drops `bots_after` moves it. It stands while you follow your feed or call now and then.
        """
        player = request.auth.required_player
        pool = Pool(data.game, data.seats, data.rated, takes_bots=data.bots_after is not None)
        wait = UNSET if data.bots_after is None else data.bots_after
        join = commands.Join(
            player.handle, None, data.entropy, player, data.public_key, wait, cut=data.cut or UNSET
        )
        await NEW_TABLES.spend(request.scope)
        await services.allowances.require_room(player.handle)

        async def seating() -> Outcome:
            return Outcome(await services.seeks.seat(pool, player, join, retry_key))

        table = (await services.callers.open(seating)).table
        return Response(Seating(views.for_player(table, player.handle)), headers=location(table))

    @delete(
        "/seeks/{id:str}",
        guards=[PLAYER],
        response_description="You wait at that table no longer.",
        problems="no_such_table wrong_status",
    )
    async def withdraw_seek(
        self, request: ApiRequest, services: Injected[Services], id: TableId
    ) -> None:
        """Withdraw a seek, by its table's id.

        Unlike leaving the table, this is refused once the game has started, and so never resigns.
        """
        await services.seeks.withdraw(id, request.auth.required_player)
