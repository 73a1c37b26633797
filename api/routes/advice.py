"""What a bot thinks of your moves, judged only by what you knew."""

from typing import Any

import msgspec
from msgspec.structs import replace

from drey.api.bodies.answers import PendingReview
from drey.api.bodies.requests import AskReview, Nothing
from drey.api.http.answer import JSON, NEVER_STORE, Answer, json_answer
from drey.api.http.call import Call
from drey.api.http.credentials import SECRET_KEY_LENGTH
from drey.api.http.decoding import whole_number
from drey.api.routes.operation import Success, operation
from drey.domain.advice import Hints, RankedMove, Review
from drey.domain.record.codec import specialised, union_of
from drey.domain.table.state import Table
from drey.domain.terms import Seat, Viewer
from drey.domain.words.teller import Teller

_SOON = b"retry-after", b"1"


@operation(
    "POST /v1/tables/{id}/hints",
    Success(200, "The legal moves, best first.", "Hints", links=("make_move",)),
    token="required",
    keyed=True,
    problems="not_seated hints_not_allowed wrong_status not_your_turn seat_with_bot "
    "bots_unavailable",
)
async def ask_hints(call: Call, body: Nothing) -> Answer:
    """Rank your legal moves.

    For the seat to move, if it is the only person's or the table was created with `hints`. Everyone
    sees a `hint_asked` event.
    """
    who, key = call.required_credential, call.retry_key()
    await call.spend(call.services.advice)
    async with call.services.waits.unless_stopped():
        hints = await call.store.advice.hints(call.path("id"), who, call.caller, retry_key=key)
    if call.wants_text:
        stored = await call.load()
        viewer = stored.table.viewer(stored.holder(who))
        return json_answer(_told_hints(stored.table, viewer, hints))
    return Answer(200, hints, JSON, [NEVER_STORE])


@operation(
    "POST /v1/tables/{id}/review",
    Success(
        202,
        "The review is asked for.",
        "PendingReview",
        headers=("Location", "Retry-After"),
        links=("get_review",),
    ),
    token="optional",
    keyed=True,
    problems="wrong_status no_such_seat bots_unavailable",
)
async def ask_review(call: Call, body: AskReview) -> Answer:
    """Ask for a review of one seat's moves in a finished game.

    Anyone may, and asking again is harmless. Read it from `Location`.
    """
    if key := call.retry_key():
        # Strangers may well choose the same short key.
        is_shared = call.token is None and len(key) < SECRET_KEY_LENGTH
        key = f"{call.address if is_shared else call.token} {key}"
    stored = await call.load()
    await call.spend(call.services.advice)
    await call.store.advice.request_review(stored, body.seat, call.caller, retry_key=key)
    location = b"location", f"/v1/tables/{stored.table.id}/review/{body.seat}".encode()
    return json_answer(PendingReview("pending", body.seat), 202, location, _SOON)


@operation(
    "GET /v1/tables/{id}/review/{seat}",
    Success(200, "Each real choice beside the best one. `costly` marks the worst.", "Review"),
    Success(
        202, "Not ready yet.", "PendingReview", headers=("Retry-After",), links=("get_review",)
    ),
    token="optional",
    problems="no_such_review bots_unavailable",
)
async def get_review(call: Call, query: Nothing) -> Answer:
    """Read a review that was asked for.

    It is kept for a week, and can be asked for again after that.
    """
    seat = whole_number("seat", call.path("seat"))
    stored = await call.load()
    review = await call.store.advice.review(stored, seat)
    if review is None:
        return json_answer(PendingReview("pending", seat), 202, _SOON)
    if call.wants_text:
        return json_answer(_told_review(stored.table, seat, review))
    return Answer(200, review, JSON, [NEVER_STORE])


def _told_hints(table: Table, viewer: Viewer, kept: bytes) -> Hints[Any]:
    hints: Hints[Any] = _read(kept, Hints, table)
    teller = Teller(table, viewer)
    return replace(hints, moves=[_labelled(ranked, teller) for ranked in hints.moves])


def _told_review(table: Table, seat: Seat, kept: bytes) -> Review[Any]:
    review: Review[Any] = _read(kept, Review, table)
    teller = Teller(table, seat)
    moves = [
        replace(each, played=_labelled(each.played, teller), best=_labelled(each.best, teller))
        for each in review.moves
    ]
    return replace(review, moves=moves)


def _read(kept: bytes, shape: type, table: Table) -> Any:
    return msgspec.json.decode(kept, type=specialised(shape, union_of(table.game.move_types)))


def _labelled(ranked: RankedMove[Any], teller: Teller) -> RankedMove[Any]:
    return replace(ranked, text=teller.label(ranked.move))
