"""Going away from a table, and dealing with those who have."""

from litestar import Controller, post
from litestar.params import JSONBody

from drey.api.bodies.requests import CallClock, Parting
from drey.api.http.authentication import AT_TABLE
from drey.api.routes.dependencies import Injected, TableCommands
from drey.domain.table import commands
from drey.domain.table.views import AnyView
from drey.services.budgets import NOTHING, PLAY


class Leaving(Controller):
    path = "/tables/{id:str}"
    tags = ("seating",)

    @post(
        "/leave",
        status_code=200,
        guards=[AT_TABLE],
        response_description="The view after leaving.",
        links="return_to_table",
        problems="wrong_status invalid_signature table_changed",
        need=NOTHING,
    )
    async def leave_table(self, table: Injected[TableCommands], data: JSONBody[Parting]) -> AnyView:
        """Leave your seat.

        Before the start this frees the seat and revokes the token, though a host stays host. In
        play a bot minds the seat until you return. At a rated table or in a tournament, it is
        resigning.
        """
        return await table.submit(lambda by: commands.Leave(by, data.signature), data.version)

    @post(
        "/return",
        status_code=200,
        guards=[AT_TABLE],
        response_description="The view after returning.",
        links="make_move get_table",
        problems="wrong_status table_limit",
        need=PLAY,
    )
    async def return_to_table(self, table: Injected[TableCommands]) -> AnyView:
        """Take your seat back from the bot.

        After leaving, or after running out of time three turns running. The token is the same.
        """
        return await table.submit(commands.Return)

    @post(
        "/abandon",
        status_code=200,
        guards=[AT_TABLE],
        response_description="The view after asking.",
        links="play_on get_history rematch get_rematch",
        problems="not_host wrong_status not_for_rated invalid_signature table_changed",
        need=NOTHING,
    )
    async def abandon_table(
        self, table: Injected[TableCommands], data: JSONBody[Parting]
    ) -> AnyView:
        """End the table with no result.

        The host can end a waiting table, or one at which only bots are playing. Otherwise it takes
        every person still seated, and each wish stands until that seat moves or withdraws it.
        """
        return await table.submit(lambda by: commands.Abandon(by, data.signature), data.version)

    @post(
        "/play-on",
        status_code=200,
        guards=[AT_TABLE],
        response_description="The view, without your wish.",
        links="make_move get_table",
        problems="wrong_status table_limit",
        need=PLAY,
    )
    async def play_on(self, table: Injected[TableCommands]) -> AnyView:
        """Withdraw your wish to abandon the game."""
        return await table.submit(commands.PlayOn)

    @post(
        "/resign",
        status_code=200,
        guards=[AT_TABLE],
        response_description="The view after resigning.",
        links="get_table get_history",
        problems="wrong_status invalid_signature table_changed",
        need=NOTHING,
    )
    async def resign(self, table: Injected[TableCommands], data: JSONBody[Parting]) -> AnyView:
        """Give up the game, for good.

        Your seat cannot win, and ranks last. The game ends if fewer than two seats are left that
        have not resigned, or only bots, and those seats win. Otherwise a bot plays your seat out.
        """
        return await table.submit(lambda by: commands.Resign(by, data.signature), data.version)

    @post(
        "/clock",
        status_code=200,
        guards=[AT_TABLE],
        response_description="The view, with its `deadline`.",
        links="get_table",
        problems="wrong_status clock_not_allowed table_changed",
        need=PLAY,
    )
    async def call_clock(
        self, table: Injected[TableCommands], data: JSONBody[CallClock]
    ) -> AnyView:
        """Give the person to move a deadline, at a table with no clock.

        Their next move lifts it. If it passes, a bot minds their seat until they return. A clock
        that is already running is left as it is.
        """
        return await table.submit(lambda by: commands.CallClock(by, data.seconds), data.version)
