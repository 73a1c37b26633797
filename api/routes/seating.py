"""Taking seats, starting, and cutting the deal."""

from litestar import Controller, Response, get, post
from litestar.params import JSONBody
from msgspec import UNSET

from drey.api.bodies.answers import Admission, Gathering
from drey.api.bodies.requests import ClaimSeat, CutDeal, FreeSeat, JoinTable, StartTable
from drey.api.http.authentication import ANYONE, AT_TABLE, PLAYER
from drey.api.http.headers import LOCATION
from drey.api.http.problems import ProblemError
from drey.api.http.request import ApiRequest
from drey.api.routes.dependencies import Injected, TableCommands
from drey.api.routes.parameters import TableId
from drey.api.routes.views import Views, load_table
from drey.api.settings import ApiSettings
from drey.domain.table import commands
from drey.domain.table.views import AnyView
from drey.services.budgets import NEW_GAME, NOTHING, PLAY
from drey.services.container import Services


class Seating(Controller):
    """Sitting down, starting, and going away."""

    path = "/tables/{id:str}"
    tags = ("seating",)

    @post(
        "/seats",
        guards=[ANYONE],
        response_description="The seat's token and view.",
        response_headers=[LOCATION],
        links="get_table stream_events send_chat leave_table get_seats free_seat claim_seat",
        problems="missing_field wrong_status no_such_seat seat_taken table_full table_limit "
        "already_seated not_for_rated player_limit",
    )
    async def join_table(
        self,
        request: ApiRequest,
        services: Injected[Services],
        views: Injected[Views],
        secret_retry_key: Injected[str | None],
        id: TableId,
        data: JSONBody[JoinTable],
    ) -> Response[Admission]:
        """Take a seat at a waiting table.

        With `cut`, you can prove that nobody chose the deal. With a player's token this accepts an
        invitation, and the answer's `token` is the one that you sent.
        """
        name, caller = data.name, request.auth
        if name is UNSET:
            if caller.player is None:
                detail = "`$.name` is needed, unless a player's token is sent"
                raise ProblemError("missing_field", detail)
            name = caller.player.handle

        async def allow() -> None:
            await services.allowances.require_room(caller.required_player.handle)

        player, cut = caller.player or UNSET, data.cut or UNSET
        command = commands.Join(name, data.seat, data.entropy, player, data.public_key, cut=cut)
        joined = await services.referee.join(id, command, retry_key=secret_retry_key, allow=allow)
        return views.admission(joined, caller)

    @post(
        "/decline",
        status_code=200,
        guards=[PLAYER],
        response_description="The view after declining.",
        problems="not_invited already_seated wrong_status",
        need=NOTHING,
    )
    async def decline_invitation(
        self,
        request: ApiRequest,
        services: Injected[Services],
        views: Injected[Views],
        retry_key: Injected[str | None],
        id: TableId,
    ) -> AnyView:
        """Decline an invitation.

        The seat that was held for you is free for anybody.
        """
        player = request.auth.required_player
        return views.after(await services.referee.decline(id, player, retry_key=retry_key))

    @post(
        "/claim",
        status_code=200,
        guards=[PLAYER],
        scope="account",
        response_description="Your view, as the seat's player.",
        links="get_table make_move rematch",
        problems="invalid_seat_token already_claimed already_seated player_limit",
    )
    async def claim_seat(
        self,
        request: ApiRequest,
        services: Injected[Services],
        views: Injected[Views],
        retry_key: Injected[str | None],
        id: TableId,
        data: JSONBody[ClaimSeat],
    ) -> AnyView:
        """Make a seat that you took as a guest your own as a player.

        Before, during or after the game. The table joins your lists and your feed, and the seat's
        token still works there, but leads to no rematch. A signed history stays as it is, and no
        such game is rated. Safe to repeat.
        """
        player, table = request.auth.required_player, (await services.tables.load(id)).table
        if not table.is_over and table.holder_of(player.handle) is None:
            await services.allowances.require_room(player.handle)
        claim = services.epilogue_commands.claim
        return views.after(await claim(id, data.seat_token, player, retry_key=retry_key))

    @get("/seats", guards=[ANYONE], response_description="What holds now.")
    async def get_seats(
        self, request: ApiRequest, services: Injected[Services], id: TableId
    ) -> Gathering:
        """See which seats are held, and whether you may start the table."""
        stored = await services.tables.load(id)
        table, holder = stored.table, stored.holder(request.auth.credential)
        return Gathering(table.held_seats, None if holder is None else table.may_start_from(holder))

    @post(
        "/unseat",
        status_code=200,
        guards=[AT_TABLE],
        response_description="The view, with the seat free.",
        links="join_table start_table",
        problems="not_host wrong_status no_such_seat table_changed",
    )
    async def free_seat(self, table: Injected[TableCommands], data: JSONBody[FreeSeat]) -> AnyView:
        """Free a seat before the start.

        For the host only. Whoever sat there loses their token, and a seat that was held for
        somebody is held no longer.
        """
        return await table.submit(lambda by: commands.Unseat(by, data.seat), data.version)

    @post(
        "/start",
        status_code=200,
        guards=[AT_TABLE],
        response_description="The view, in play.",
        links="cut_deal make_move ask_hints get_table leave_table resign call_clock abandon_table",
        problems="not_host wrong_status no_such_seat not_for_rated player_limit table_changed",
        need=NEW_GAME,
    )
    async def start_table(
        self,
        request: ApiRequest,
        services: Injected[Services],
        settings: Injected[ApiSettings],
        table: Injected[TableCommands],
        id: TableId,
        data: JSONBody[StartTable],
    ) -> AnyView:
        """Start the game.

        Every seat that is still empty gets a bot. It is for the host, and for anyone seated once
        the host has left their seat, or at a listed table has been silent for five minutes. At a
        rematch it is also for any of the old players, who must send `version` while seats are held.
        """
        # The table may have waited so long that it no longer counts as running.
        if settings.rate_limit:
            stored = await load_table(services, id, request.auth)
            if stored.table.status == "waiting":
                await services.callers.admit(id)
        wishes = data.entropy, data.first_seat, data.bot_levels, bool(data.version) or UNSET
        return await table.submit(lambda by: commands.Start(by, *wishes), data.version)

    @post(
        "/cut",
        status_code=200,
        guards=[AT_TABLE],
        response_description="The view after this step.",
        links="cut_deal make_move",
        problems="missing_field wrong_status cut_out_of_order pledge_mismatch history_changed "
        "invalid_signature",
        need=PLAY,
    )
    async def cut_deal(
        self, services: Injected[Services], table: Injected[TableCommands], data: JSONBody[CutDeal]
    ) -> AnyView:
        """Take your seat's step of the cut.

        While the view's `cut` awaits your seat, send the `pledge` of fresh random entropy, and in
        the step `reveal` that `entropy`. Keep it with the `version` and `head` of the view that
        asked you to reveal: they are your deal receipt. Each step waits 4.5 seconds, and is safe to
        repeat.
        """
        pledge, entropy = data.pledge, data.entropy
        if pledge is not UNSET:
            if data != CutDeal(pledge):
                detail = "a `pledge` is sent alone, a step before `entropy`"
                raise ProblemError("invalid_field", detail)
            outcome = await table.outcome(lambda by: commands.Pledge(by, pledge))
            await services.proofs.enter_opening(outcome.table)
            return table.views.after(outcome)
        if entropy is UNSET:
            raise ProblemError("missing_field", "`$.pledge` or `$.entropy` is needed")
        return await table.submit(
            lambda by: commands.Reveal(by, entropy, data.head, data.signature)
        )
