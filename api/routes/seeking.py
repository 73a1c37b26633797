"""Finding company."""

from msgspec import UNSET

from drey.api.bodies.players import Seating
from drey.api.bodies.requests import Seek
from drey.api.http.allowances import require_room
from drey.api.http.answer import Answer, json_answer
from drey.api.http.call import Call
from drey.api.routes.operation import Success, operation
from drey.api.routes.viewing import location_of, players_view
from drey.domain.table import commands
from drey.services.seeks import Pool


@operation(
    "POST /v1/seeks",
    Success(201, "Your view of the table.", "Seating", headers=("Location",)),
    token="player",
    keyed=True,
    problems="unknown_game invalid_seats player_limit",
)
async def seek_table(call: Call, body: Seek) -> Answer:
    """Take a seat with whoever else wants this game.

    The table has no host and a clock of 120 seconds a turn. It starts when it is full, or with
    bots after `bots_after`. To withdraw, leave it. While you wait, a repeat gets the same seat.
    """
    player, key = call.required_player, call.retry_key()
    pool = Pool(body.game, body.seats, body.rated, takes_bots=body.bots_after is not None)
    wait = UNSET if body.bots_after is None else body.bots_after
    join = commands.Join(
        player.handle, None, body.entropy, player, body.public_key, wait, cut=body.cut or UNSET
    )
    await call.spend(call.services.new_tables)
    await require_room(call)
    table = await call.store.seeks.seat(pool, player, join, key)
    await call.store.callers.assign(table.id, call.caller)
    return json_answer(Seating(players_view(call, table)), 201, location_of(table.id))
