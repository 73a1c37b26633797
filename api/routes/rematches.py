"""Rematches."""

from functools import partial

from litestar import Controller, Response, delete, get, post

from drey.api.bodies.answers import Admission, RematchOffer
from drey.api.http.authentication import AT_TABLE
from drey.api.http.headers import LOCATION
from drey.api.http.request import ApiRequest
from drey.api.http.waits import long_poll
from drey.api.routes.dependencies import Injected
from drey.api.routes.lobby import WHILE_WAITING, open_table
from drey.api.routes.parameters import TableId, Wait
from drey.api.routes.views import Views
from drey.services.budgets import NEW_GAME
from drey.services.container import Services
from drey.services.rematches import Offer


class Rematches(Controller):
    path = "/tables/{id:str}/rematch"
    tags = ("lobby",)

    @post(
        guards=[AT_TABLE],
        response_description="The caller's token and view at the next table.",
        response_headers=[LOCATION],
        links=f"start_table {WHILE_WAITING}",
        problems="wrong_status table_full table_limit not_for_rated player_limit already_claimed",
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
        held until they ask too or decline. If it is abandoned, asking at either table makes one
        more. A refusal for coming too late has the table's address as its `Location`.
        """
        caller = request.auth
        if caller.player:
            await services.allowances.require_room(caller.player.handle)
        asking = partial(
            services.rematches.ask, id, caller.required_credential, retry_key=retry_key
        )
        return views.admission(await open_table(request, services, asking), caller)

    @get(
        guards=[AT_TABLE],
        response_description="The next table, if anybody has asked for it.",
        links="rematch decline_rematch",
        problems="wrong_status table_limit too_many_streams already_claimed",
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
        who = request.auth.required_credential
        offer = await services.rematches.offer(id, who)
        if offer is None and wait:
            async with long_poll(request, wait):
                offer = await services.rematches.offer(id, who, wait=True)
        return _described(views, offer)

    @delete(
        status_code=200,
        guards=[AT_TABLE],
        response_description="The next table, with no seat held for you.",
        problems="wrong_status table_limit already_seated already_claimed",
    )
    async def decline_rematch(
        self, request: ApiRequest, services: Injected[Services], views: Injected[Views], id: TableId
    ) -> RematchOffer:
        """Decline the rematch that is on offer.

        Your seat is free for anybody, and is not held again if this rematch is called off and
        another is asked for. Safe to repeat.
        """
        return _described(
            views, await services.rematches.decline(id, request.auth.required_credential)
        )


def _described(views: Views, offer: Offer | None) -> RematchOffer:
    if offer is None:
        return RematchOffer(None)
    return RematchOffer(views.for_viewer(offer.table, None), offer.standing, offer.seat)
