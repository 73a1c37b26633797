"""Commands at a table in play."""

from litestar import Controller, post
from litestar.params import JSONBody

from drey.api.bodies.moves import decode_move
from drey.api.bodies.requests import MakeMove, SendChat
from drey.api.http.authentication import AT_TABLE
from drey.api.routes.dependencies import Injected, TableCommands
from drey.domain.table import commands
from drey.domain.table.views import AnyView
from drey.services.budgets import PLAY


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

        Safe to repeat: the same move by the same seat at the same `ply` gets 200 with the current
        view, and changes nothing. Chat and seat changes never make a move stale.
        """
        move = decode_move(type(await table.game()), data.move)
        return await table.submit(lambda by: commands.MakeMove(by, data.ply, move, data.signature))

    @post(
        "/chat",
        status_code=200,
        guards=[AT_TABLE],
        scope="chat",
        response_description="The view after the message.",
        links="list_events",
        problems="wrong_status table_limit",
    )
    async def send_chat(self, table: Injected[TableCommands], data: JSONBody[SendChat]) -> AnyView:
        """Say something to the table.

        For players and the host, until the table is over. It becomes a `chat_sent` event.
        """
        return await table.submit(lambda by: commands.Chat(by, data.text))
