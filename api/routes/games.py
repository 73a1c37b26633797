"""What can be played, and the keys that vouch for it afterwards."""

from functools import cache

import msgspec

from drey.api.answers import Game, GameList, Key, KeyList, OptionSchema
from drey.api.bodies import Nothing
from drey.api.call import Call
from drey.api.document.schemas import options_schema
from drey.api.operation import Answer, operation
from drey.api.replies import Reply, json_reply
from drey.domain.catalog import GAMES
from drey.domain.game import AnyGame


@cache
def described(game: type[AnyGame]) -> Game:
    options = msgspec.convert(options_schema(game), OptionSchema)
    return Game(game.id, game.name, game.credit, game.min_seats, game.max_seats, options)


@operation("GET /v1/games", Answer(200, "The games.", "GameList"))
async def list_games(call: Call, query: Nothing) -> Reply:
    """List the games.

    Each comes with its options as JSON Schema, defaults included.
    """
    return json_reply(GameList([described(game) for game in GAMES.values()]))


@operation("GET /v1/keys", Answer(200, "The keys.", "KeyList"))
async def list_keys(call: Call, query: Nothing) -> Reply:
    """List the keys that sign histories.

    They are in the form that `drey verify --key` takes.
    """
    return json_reply(KeyList([Key(key) for key in await call.store.public_keys()]))
