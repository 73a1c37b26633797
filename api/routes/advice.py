"""Hints and reviews."""

from typing import Annotated, Any

import msgspec
from litestar import Controller, Response, get, post
from litestar.openapi import ResponseSpec
from litestar.params import JSONBody, PathParameter
from msgspec.structs import replace

from drey.api.bodies.answers import PendingReview
from drey.api.bodies.requests import MOST_SEATS, SAFE_INTEGER, AskReview
from drey.api.http.authentication import ANYONE, AT_TABLE
from drey.api.http.headers import LOCATION
from drey.api.http.idempotency import SECRET_KEY_LENGTH
from drey.api.http.rate_limits import ADVICE
from drey.api.http.request import ApiRequest
from drey.api.routes.dependencies import Injected
from drey.api.routes.parameters import TableId
from drey.api.routes.views import Views, load_table, viewpoint
from drey.domain.advice import Hints, RankedMove, Review
from drey.domain.record.codec import specialised, union_of
from drey.domain.shapes import Move
from drey.domain.table.state import Table
from drey.domain.words.narrator import Narrator
from drey.services.budgets import WORK
from drey.services.container import Services

ReviewedSeat = Annotated[int, PathParameter(description="A seat.", ge=0, le=MOST_SEATS - 1)]
Ply = Annotated[
    int, PathParameter(description="How many moves had been made before it.", ge=0, le=SAFE_INTEGER)
]

_SOON = {"Retry-After": "1"}


class Advice(Controller):
    """What a bot thinks of your moves, judged only by what you knew."""

    path = "/tables/{id:str}"
    tags = ("advice",)

    @post(
        "/hints",
        status_code=200,
        guards=[AT_TABLE],
        response_description="The legal moves, best first.",
        links="make_move",
        problems="hints_not_allowed wrong_status not_your_turn seat_with_bot bots_unavailable",
        need=WORK,
    )
    async def ask_hints(
        self,
        request: ApiRequest,
        services: Injected[Services],
        views: Injected[Views],
        retry_key: Injected[str | None],
        id: TableId,
    ) -> Hints[Move]:
        """Rank your legal moves.

        For the seat to move, if it is the only person's or the table was created with `hints`.
        Everyone sees a `hint_asked` event.
        """
        caller, who = request.auth, request.auth.required_credential
        await ADVICE.spend(request.scope)
        async with request.app.state.waits.unless_stopped():
            kept = await services.advice.hints(id, who, caller.address, retry_key=retry_key)
        stored = services.tables.cached(id) or await services.tables.load(id)
        hints: Hints[Move] = _read(kept, Hints, stored.table)
        if not views.text:
            return hints
        narrator = Narrator(stored.table, viewpoint(stored, caller)[0])
        return replace(hints, moves=[_labelled(ranked, narrator) for ranked in hints.moves])

    @post(
        "/review",
        status_code=202,
        guards=[ANYONE],
        response_description="The review is asked for.",
        response_headers=[LOCATION],
        links="get_review",
        problems="wrong_status no_such_seat bots_unavailable",
        need=WORK,
    )
    async def ask_review(
        self,
        request: ApiRequest,
        services: Injected[Services],
        retry_key: Injected[str | None],
        id: TableId,
        data: JSONBody[AskReview],
    ) -> Response[PendingReview]:
        """Ask for a review of one seat's moves in a finished game.

        Anyone may, and asking again is harmless. Read it from `Location`.
        """
        caller = request.auth
        if retry_key:
            # Strangers may well choose the same short key.
            is_shared = caller.token is None and len(retry_key) < SECRET_KEY_LENGTH
            retry_key = f"{caller.address if is_shared else caller.token} {retry_key}"
        stored = await load_table(services, id, caller)
        await ADVICE.spend(request.scope)
        await services.advice.request_review(stored, data.seat, caller.address, retry_key=retry_key)
        headers = {"Location": f"/v1/tables/{id}/review/{data.seat}", **_SOON}
        return Response(PendingReview("pending", data.seat), headers=headers)

    @get(
        "/review/{seat:str}",
        guards=[ANYONE],
        response_description="Each real choice beside the best one. `costly` marks the worst.",
        responses={
            202: ResponseSpec(PendingReview, generate_examples=False, description="Not ready yet.")
        },
        links="review_decision",
        problems="no_such_review bots_unavailable",
    )
    async def get_review(
        self,
        request: ApiRequest,
        services: Injected[Services],
        views: Injected[Views],
        id: TableId,
        seat: ReviewedSeat,
    ) -> Review[Move] | Response[PendingReview]:
        """Read a review that was asked for.

        It is kept for a week, and can be asked for again after that.
        """
        stored = await load_table(services, id, request.auth)
        kept = await services.advice.review(stored, seat)
        if kept is None:
            return Response(PendingReview("pending", seat), status_code=202, headers=_SOON)
        review: Review[Move] = _read(kept, Review, stored.table)
        if not views.text:
            return review
        narrator = Narrator(stored.table, seat)
        moves = [
            replace(
                each, played=_labelled(each.played, narrator), best=_labelled(each.best, narrator)
            )
            for each in review.moves
        ]
        return replace(review, moves=moves)

    @get(
        "/analysis/{ply:str}",
        guards=[ANYONE],
        response_description="The moves that were legal, best first.",
        problems="wrong_status no_such_decision bots_unavailable",
        need=WORK,
    )
    async def review_decision(
        self,
        request: ApiRequest,
        services: Injected[Services],
        views: Injected[Views],
        id: TableId,
        ply: Ply,
    ) -> Hints[Move]:
        """Rank all the moves of one decision in a finished game.

        Anyone may. They are judged as a hint would have been, by what the seat knew.
        """
        stored = await load_table(services, id, request.auth)
        await ADVICE.spend(request.scope)
        async with request.app.state.waits.unless_stopped():
            then, kept = await services.advice.analysis(stored, ply, request.auth.address)
        hints: Hints[Move] = _read(kept, Hints, then)
        if not views.text:
            return hints
        narrator = Narrator(then, then.to_move)
        return replace(hints, moves=[_labelled(ranked, narrator) for ranked in hints.moves])


def _read(kept: bytes, shape: type, table: Table) -> Any:
    return msgspec.json.decode(kept, type=specialised(shape, union_of(table.game.move_types)))


def _labelled(ranked: RankedMove[Move], narrator: Narrator) -> RankedMove[Move]:
    return replace(ranked, text=narrator.label(ranked.move))
