"""What can be played, and the keys that vouch for it afterwards."""

from functools import cache

import msgspec

from drey.api.bodies.answers import Game, GameList, Key, KeyList, OptionSchema
from drey.api.bodies.json_schema import options_schema
from drey.api.bodies.requests import Nothing
from drey.api.http.answer import Answer, json_answer
from drey.api.http.call import Call
from drey.api.routes.operation import Success, operation
from drey.domain.catalog import GAMES
from drey.domain.games.game import AnyGame


@cache
def described(game: type[AnyGame]) -> Game:
    options = msgspec.convert(options_schema(game), OptionSchema)
    return Game(game.id, game.name, game.credit, game.min_seats, game.max_seats, options)


@operation("GET /v1/games", Success(200, "The games.", "GameList"))
async def list_games(call: Call, query: Nothing) -> Answer:
    """List the games.

    Each comes with its options as JSON Schema, defaults included.
    """
    return json_answer(GameList([described(game) for game in GAMES.values()]))


@operation("GET /v1/keys", Success(200, "The keys.", "KeyList"))
async def list_keys(call: Call, query: Nothing) -> Answer:
    """List the keys that sign histories.

    They are in the form that `drey verify --key` takes.
    """
    return json_answer(KeyList([Key(key) for key in await call.store.public_keys()]))
