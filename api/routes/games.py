"""The games, their rules, and the server's public keys."""

from functools import cache

import msgspec
from litestar import Controller, get

from drey.api.bodies.answers import Game, GameList, Key, KeyList, OptionSchema
from drey.api.bodies.json_schema import options_schema
from drey.api.http.headers import REVALIDATE
from drey.api.http.problems import ProblemError
from drey.api.routes.dependencies import Injected
from drey.api.routes.parameters import GameId
from drey.domain.catalog import GAMES, game_named
from drey.domain.games.game import AnyGame
from drey.domain.refusals import Refusal
from drey.services.container import Services


class Games(Controller):
    """What can be played, and the keys that vouch for it afterwards."""

    tags = ("games",)

    @get("/games", response_description="The games.")
    async def list_games(self) -> GameList:
        """List the games.

        Each comes with its options as JSON Schema, defaults included.
        """
        return GameList([described(game) for game in GAMES.values()])

    @get(
        "/games/{game:str}/rules",
        media_type="text/markdown",
        response_description="The rules, as Markdown.",
        response_headers=[REVALIDATE],
    )
    async def get_rules(self, game: GameId) -> bytes:
        """Read a game's rules.

        They are written for players, in headings, paragraphs, lists and tables.
        """
        return _rules_of(game_in_path(game))

    @get("/keys", response_description="The keys.")
    async def list_keys(self, services: Injected[Services]) -> KeyList:
        """List the keys that sign histories.

        They are in the form that `drey verify --key` takes.
        """
        return KeyList([Key(key) for key in await services.public_keys()])


@cache
def described(game: type[AnyGame]) -> Game:
    options = msgspec.convert(options_schema(game), OptionSchema)
    seats = game.min_seats, game.max_seats
    board = f"/web/boards/{game.id}.js" if game.board else None
    return Game(game.id, game.name, game.credit, *seats, options, game.package, board)


def game_in_path(game_id: str) -> type[AnyGame]:
    try:
        return game_named(game_id)
    except Refusal as refusal:
        raise ProblemError("no_such_game", refusal.detail) from None


@cache
def _rules_of(game: type[AnyGame]) -> bytes:
    return game.rules_text().encode()
