"""Sitting down, starting, and going away."""

from drey.api.bodies.requests import JoinTable, Nothing, StartTable
from drey.api.http.answer import Answer
from drey.api.http.call import Call
from drey.api.routes.operation import Success, operation
from drey.api.routes.viewing import admission_answer, view_answer
from drey.domain.table import commands


@operation(
    "POST /v1/tables/{id}/seats",
    Success(
        201,
        "The seat's token and view.",
        "Admission",
        headers=("Location",),
        links=("get_table", "stream_events", "send_chat", "leave_table"),
    ),
    keyed=True,
    problems="wrong_status no_such_seat seat_taken table_full table_limit",
)
async def join_table(call: Call, body: JoinTable) -> Answer:
    """Take a seat at a waiting table.

    Read the view's `commitment` first and then give `entropy`, and the server cannot have chosen
    the shuffles.
    """
    command = commands.Join(body.name, body.seat, body.entropy)
    key = call.retry_key(is_secret=True)
    return admission_answer(await call.store.referee.join(call.path("id"), command, retry_key=key))


@operation(
    "POST /v1/tables/{id}/start",
    Success(
        200,
        "The view, in play.",
        "TableView",
        links=("make_move", "ask_hints", "get_table", "leave_table", "abandon_table"),
    ),
    token="required",
    keyed=True,
    problems="not_host wrong_status no_such_seat",
)
async def start_table(call: Call, body: StartTable) -> Answer:
    """Start the game.

    For the host only. Every seat that is still empty gets a bot.
    """
    wishes = body.entropy, body.first_seat, body.bot_levels
    return view_answer(await call.submit(lambda by: commands.Start(by, *wishes)))


@operation(
    "POST /v1/tables/{id}/leave",
    Success(200, "The view after leaving.", "TableView", links=("return_to_table",)),
    token="required",
    keyed=True,
    problems="not_seated wrong_status",
)
async def leave_table(call: Call, body: Nothing) -> Answer:
    """Leave your seat.

    Before the start this frees the seat and revokes the token, though a host stays host. In play a
    bot minds the seat until you return.
    """
    return view_answer(await call.submit(commands.Leave))


@operation(
    "POST /v1/tables/{id}/return",
    Success(200, "The view after returning.", "TableView", links=("make_move", "get_table")),
    token="required",
    keyed=True,
    problems="not_seated wrong_status table_limit",
)
async def return_to_table(call: Call, body: Nothing) -> Answer:
    """Take your seat back from the bot.

    After leaving, or after running out of time three turns running. The token is the same.
    """
    return view_answer(await call.submit(commands.Return))


@operation(
    "POST /v1/tables/{id}/abandon",
    Success(200, "The view after asking.", "TableView", links=("get_history", "rematch")),
    token="required",
    keyed=True,
    problems="not_host not_seated wrong_status",
)
async def abandon_table(call: Call, body: Nothing) -> Answer:
    """End the table with no result.

    The host can end a waiting table, or one at which only bots are playing. Otherwise it takes
    every person still seated, and each wish stands until that seat next moves.
    """
    return view_answer(await call.submit(commands.Abandon))
