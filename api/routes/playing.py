"""Moves and table talk."""

from drey.api.bodies.moves import decode_move
from drey.api.bodies.requests import MakeMove, SendChat
from drey.api.http.answer import Answer
from drey.api.http.call import Call
from drey.api.routes.operation import Success, operation
from drey.api.routes.viewing import view_answer
from drey.domain.table import commands


@operation(
    "POST /v1/tables/{id}/moves",
    Success(200, "The view after the move.", "TableView", links=("make_move", "get_table")),
    token="required",
    keyed=True,
    problems="not_seated wrong_status stale_ply not_your_turn seat_with_bot illegal_move "
    "invalid_signature",
)
async def make_move(call: Call, body: MakeMove) -> Answer:
    """Make a move.

    Safe to repeat: the same move by the same seat at the same `ply` gets 200 with the current view,
    and changes nothing. Chat and seat changes never make a move stale.
    """
    # A table's game never changes, so whatever is cached knows it without asking Redis.
    stored = call.store.tables.cached(call.path("id")) or await call.load()
    move = decode_move(type(stored.table.game), body.move)
    return view_answer(
        call, await call.submit(lambda by: commands.MakeMove(by, body.ply, move, body.signature))
    )


@operation(
    "POST /v1/tables/{id}/chat",
    Success(200, "The view after the message.", "TableView", links=("list_events",)),
    token="required",
    keyed=True,
    problems="wrong_status table_limit",
)
async def send_chat(call: Call, body: SendChat) -> Answer:
    """Say something to the table.

    For players and the host, until the table is over. It becomes a `chat_sent` event.
    """
    return view_answer(call, await call.submit(lambda by: commands.Chat(by, body.text)))
