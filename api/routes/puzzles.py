"""Puzzles and insights."""

from collections.abc import Collection
from typing import Annotated

from litestar import Controller, get, post
from litestar.params import JSONBody, PathParameter, QueryParameter

from drey.api.bodies.moves import decode_move
from drey.api.bodies.requests import AnswerPuzzle
from drey.api.http.authentication import ANYONE, PLAYER
from drey.api.http.request import ApiRequest
from drey.api.routes.dependencies import Injected, Text
from drey.domain.catalog import GAMES, game_named
from drey.domain.puzzles.insights import Insights, insights
from drey.domain.puzzles.puzzle import JudgedAnswer, ShownPuzzle, shown
from drey.domain.shapes import Move
from drey.services.container import Services
from drey.store import clock

PuzzleId = Annotated[str, PathParameter(description="A puzzle's id.")]
OfGame = Annotated[
    str | None,
    QueryParameter(description="A game's id. Without it, any game.", enum=list(GAMES)),
]


class Puzzles(Controller):
    """Decisions with a clearly best move, and what your games say about your play."""

    tags = ("practice",)

    @get(
        "/puzzles/daily",
        response_description="Today's puzzle.",
        problems="unknown_game no_such_puzzle",
    )
    async def get_daily_puzzle(
        self, services: Injected[Services], game: OfGame = None, text: Text = False
    ) -> ShownPuzzle:
        """See today's puzzle.

        Each built-in game has one, which is the same for everyone and changes at midnight in UTC.
        """
        return shown(services.puzzles.daily(_games(game)), text=text)

    @get(
        "/puzzles/{puzzle_id:str}",
        guards=[ANYONE],
        response_description="The puzzle.",
        problems="no_such_puzzle",
    )
    async def get_puzzle(
        self,
        request: ApiRequest,
        services: Injected[Services],
        puzzle_id: PuzzleId,
        text: Text = False,
    ) -> ShownPuzzle:
        """See a puzzle.

        Anyone may see one of the stock. One from your own games needs your token.
        """
        return shown(await services.puzzles.named(puzzle_id, _handle(request)), text=text)

    @post(
        "/puzzles/{puzzle_id:str}/answers",
        status_code=200,
        guards=[ANYONE],
        scope="play",
        response_description="Whether it is solved, the best move, and why.",
        problems="no_such_puzzle illegal_move",
    )
    async def answer_puzzle(
        self,
        request: ApiRequest,
        services: Injected[Services],
        retry_key: Injected[str | None],
        puzzle_id: PuzzleId,
        data: JSONBody[AnswerPuzzle],
    ) -> JudgedAnswer[Move]:
        """Answer a puzzle.

        Any move as good as the best solves it. With a player's token the attempt is recorded.
        """
        handle = _handle(request)
        puzzle = await services.puzzles.named(puzzle_id, handle)
        move = decode_move(game_named(puzzle.setting.game), data.move)
        return await services.puzzles.answer(puzzle, move, handle, retry_key)

    @get(
        "/me/puzzles/next",
        guards=[PLAYER],
        response_description="The puzzle.",
        problems="unknown_game no_such_puzzle",
    )
    async def get_next_puzzle(
        self,
        request: ApiRequest,
        services: Injected[Services],
        game: OfGame = None,
        text: Text = False,
    ) -> ShownPuzzle:
        """See your next puzzle.

        It is one of your own mistakes that is due, or else one of the stock that suits you.
        """
        handle, games = request.auth.required_account.handle, _games(game)
        await services.auto_reviews.catch_up(handle)
        return shown(await services.puzzles.next(handle, games), text=text)

    @get(
        "/me/insights",
        guards=[PLAYER],
        response_description="Your insights.",
        problems="unknown_game",
    )
    async def get_insights(
        self, request: ApiRequest, services: Injected[Services], game: OfGame = None
    ) -> Insights:
        """See your accuracy over time, your mistakes by theme, your luck and your puzzles.

        A person's finished games are reviewed by themselves, in the workers' spare time.
        """
        handle, games = request.auth.required_account.handle, _games(game)
        pending = await services.auto_reviews.catch_up(handle)
        return insights(await services.learners.of(handle), games, pending, clock.now())


def _games(game: str | None) -> Collection[str]:
    return list(GAMES) if game is None else [game_named(game).id]


def _handle(request: ApiRequest) -> str | None:
    """A guest sends no token. Any other than a player's is refused, not left unrecorded."""
    return None if request.auth.token is None else request.auth.required_account.handle
