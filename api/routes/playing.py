"""Commands at a table in play."""

from litestar import Controller, post
from litestar.params import JSONBody

from drey.api.bodies.moves import decode_move
from drey.api.bodies.requests import MakeMove, SendChat
from drey.api.http.authentication import AT_TABLE
from drey.api.http.request import ApiRequest
from drey.api.routes.dependencies import Injected, TableCommands
from drey.api.routes.parameters import TableId
from drey.api.routes.views import Views
from drey.domain.table import commands
from drey.domain.table.views import AnyView
from drey.services.budgets import PLAY
from drey.services.container import Services


class Playing(Controller):
    """Moves and table talk."""

    path = "/tables/{id:str}"
    tags = ("playing",)

    @post(
        "/moves",
        status_code=200,
        guards=[AT_TABLE],
        response_description="The view after the move.",
        links="make_move get_table",
        problems="wrong_status stale_ply not_your_turn seat_with_bot illegal_move "
        "invalid_signature",
        need=PLAY,
    )
    async def make_move(self, table: Injected[TableCommands], data: JSONBody[MakeMove]) -> AnyView:
        """Make a move.

        Safe to repeat: your own move again at the same `ply` gets 200 with the current view, and
        changes nothing. One that a bot made for you is stale. Chat and seat changes make none so.
        """
        move = decode_move(type(await table.game()), data.move)
        return await table.submit(lambda by: commands.MakeMove(by, data.ply, move, data.signature))

    @post(
        "/chat",
        status_code=200,
        guards=[AT_TABLE],
        scope="chat",
        response_description="The view after the message.",
        links="list_events list_chat",
        problems="wrong_status table_limit",
    )
    async def send_chat(
        self,
        request: ApiRequest,
        services: Injected[Services],
        views: Injected[Views],
        retry_key: Injected[str | None],
        id: TableId,
        data: JSONBody[SendChat],
    ) -> AnyView:
        """Say something to the table.

        For players and the host. Until the table is over it becomes a `chat_sent` event. After
        that it is no part of the signed history, and `list_chat` has it. A token without `read`
        is answered with a spectator's view.
        """
        chat, who = services.epilogue_commands.chat, request.auth.required_credential
        said = await chat(id, who, data.text, retry_key=retry_key)
        return views.for_holder(said.table, said.holder if "read" in request.auth.scopes else None)
