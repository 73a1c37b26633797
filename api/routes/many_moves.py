"""Moves at many tables in one call."""

import asyncio
from collections import defaultdict

from litestar import Controller, post
from litestar.params import JSONBody

from drey.api.bodies.moves import MakeMoves, MoveOutcome, MoveOutcomes, TableMove, decode_move
from drey.api.http.authentication import PLAYER
from drey.api.http.exception_handler import problem_of
from drey.api.http.rate_limits import REQUESTS
from drey.api.http.request import ApiRequest
from drey.api.routes.dependencies import Injected
from drey.domain.table import commands
from drey.services.budgets import PLAY
from drey.services.container import Services
from drey.store.errors import StoreError


class ManyMoves(Controller):
    tags = ("playing",)

    @post(
        "/me/moves",
        status_code=200,
        guards=[PLAYER],
        scope="play",
        response_description="What became of each move.",
        need=PLAY,
    )
    async def make_moves(
        self, request: ApiRequest, services: Injected[Services], data: JSONBody[MakeMoves]
    ) -> MoveOutcomes:
        """Make moves at many tables.

        Each stands or falls alone, as it would in `make_move`, and counts as one request. Those at
        one table are made in their order. Safe to repeat. The next views come through `get_feed`.
        """
        outcomes: dict[int, MoveOutcome] = {}
        by_table: dict[str, list[int]] = defaultdict(list)
        for index, move in enumerate(data.moves):
            try:
                if index:  # The call itself has paid for the first.
                    await REQUESTS.spend(request.scope)
                by_table[move.table].append(index)
            except StoreError as error:
                outcomes[index] = _refused(request, error)

        async def make_in_order(indexes: list[int]) -> None:
            for index in indexes:
                try:
                    outcomes[index] = await _made(request, services, data.moves[index])
                except Exception as error:
                    outcomes[index] = _refused(request, error)

        await asyncio.gather(*map(make_in_order, by_table.values()))
        return MoveOutcomes([outcomes[index] for index in range(len(data.moves))])


async def _made(request: ApiRequest, services: Services, sent: TableMove) -> MoveOutcome:
    stored = services.tables.cached(sent.table) or await services.tables.load(sent.table)
    move = decode_move(type(stored.table.game), sent.move)
    outcome = await services.referee.submit(
        sent.table,
        request.auth.required_player,
        lambda by: commands.MakeMove(by, sent.ply, move, sent.signature),
    )
    return MoveOutcome(200, version=outcome.table.version)


def _refused(request: ApiRequest, error: Exception) -> MoveOutcome:
    problem = problem_of(request, error)
    return MoveOutcome(problem.status, problem=problem)
