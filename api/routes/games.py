"""What can be played, and the keys that vouch for it afterwards."""

from functools import cache
from importlib.resources import files

import msgspec

from drey.api.bodies.answers import Game, GameList, Key, KeyList, OptionSchema
from drey.api.bodies.json_schema import options_schema
from drey.api.bodies.requests import Nothing
from drey.api.http.answer import REVALIDATE, Answer, json_answer
from drey.api.http.call import Call
from drey.api.http.problems import ProblemError
from drey.api.routes.operation import Success, operation
from drey.domain.catalog import GAMES, game_named
from drey.domain.games.game import AnyGame
from drey.domain.refusals import Refusal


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


def game_in_path(call: Call) -> type[AnyGame]:
    try:
        return game_named(call.path("game"))
    except Refusal as refusal:
        raise ProblemError("no_such_game", refusal.detail) from None


@operation(
    "GET /v1/games/{game}/rules",
    Success(200, "The rules, as Markdown.", media_types=("text/markdown",)),
    problems="no_such_game",
)
async def get_rules(call: Call, query: Nothing) -> Answer:
    """Read a game's rules.

    They are written for players, in headings, paragraphs, lists and tables.
    """
    rules = _rules_of(game_in_path(call))
    return Answer(200, rules, b"text/markdown; charset=utf-8", [REVALIDATE])


@cache
def _rules_of(game: type[AnyGame]) -> bytes:
    return files(game.__module__.rpartition(".")[0]).joinpath("rules.md").read_bytes()


@operation("GET /v1/keys", Success(200, "The keys.", "KeyList"))
async def list_keys(call: Call, query: Nothing) -> Answer:
    """List the keys that sign histories.

    They are in the form that `drey verify --key` takes.
    """
    return json_answer(KeyList([Key(key) for key in await call.store.public_keys()]))
