"""Whatever a request raised, as the problem that its caller gets."""

import logging
from typing import Any

from litestar import Request, Response, exceptions
from litestar.response import ServerSentEventMessage

from drey.api.http.authentication import scope_of
from drey.api.http.decoding import BODY_BYTES
from drey.api.http.middleware import exchange_of
from drey.api.http.problems import KINDS, MEDIA_TYPE, Problem, ProblemError
from drey.api.http.request import as_problem
from drey.api.http.streams import EVENT_STREAM, asks_for_stream, streamed_by
from drey.domain.refusals import Refusal
from drey.services.rematches import LeftOut
from drey.store import errors

log = logging.getLogger("drey.api")

_STORE_CODES: dict[type[Exception], str] = {
    errors.NoSuchTable: "no_such_table",
    errors.NoSuchReview: "no_such_review",
    errors.WrongToken: "invalid_token",
    errors.KeyReused: "idempotency_key_reused",
    errors.BadCursor: "invalid_parameter",
    errors.CursorExpired: "cursor_expired",
    errors.Damaged: "table_damaged",
}


def problem_of(request: Request[Any, Any, Any], error: Exception) -> Problem:
    """A fault of the server's is also logged."""
    problem = _error_of(request, error).problem(exchange_of(request.scope).request_id)
    if problem.status == 500:
        log.error(problem.title, exc_info=error, extra={"request_id": problem.request_id})
    return problem


def answer_problem(request: Request[Any, Any, Any], error: Exception) -> Response[Any]:
    problem, retry_after = problem_of(request, error), getattr(error, "retry_after", 1)
    exchange_of(request.scope).problem = problem.code
    headers = {"Cache-Control": "no-store"}
    if problem.status == 503 and _is_event_source(request):
        # It would never reconnect after any status but 200.
        retry = retry_after * 1000
        later = ServerSentEventMessage(data=None, comment=problem.code, retry=retry, sep="\n")
        return Response(later.encode(), headers=headers, media_type=EVENT_STREAM)
    if problem.status == 401:
        reason = "" if problem.code == "token_required" else ', error="invalid_token"'
        headers["WWW-Authenticate"] = f'Bearer realm="drey"{reason}'
    elif problem.code == "insufficient_scope":
        scope = scope_of(request.route_handler)
        headers["WWW-Authenticate"] = (
            f'Bearer realm="drey", error="insufficient_scope", scope="{scope}"'
        )
    elif problem.status in (429, 503):
        headers["Retry-After"] = str(retry_after)
    elif isinstance(error, LeftOut):
        headers["Location"] = f"/v1/tables/{error.table_id}"
    elif isinstance(error, exceptions.MethodNotAllowedException):
        headers |= error.headers or {}
    return Response(problem, status_code=problem.status, headers=headers, media_type=MEDIA_TYPE)


def _is_event_source(request: Request[Any, Any, Any]) -> bool:
    is_anonymous = not request.headers.get("authorization", "").lower().startswith("bearer")
    return is_anonymous and asks_for_stream(request) and bool(streamed_by(request.route_handler))


def _error_of(request: Request[Any, Any, Any], error: Exception) -> ProblemError:
    match error:
        case ProblemError():
            return error
        case Refusal() if error.cause in KINDS:
            return ProblemError(error.cause.value, error.detail)
        case errors.NoWorker() | errors.QueueFull():
            return ProblemError("bots_unavailable", str(error))
        case errors.TooManyTables() | errors.TooOften() | errors.OverBudget():
            return ProblemError("rate_limited", str(error))
        case errors.Unavailable():
            return ProblemError("store_unavailable", str(error))
        case errors.StoreError() if type(error) in _STORE_CODES:
            return ProblemError(_STORE_CODES[type(error)], str(error))
        case exceptions.ValidationException():
            return as_problem(error, request.route_handler)
        case exceptions.NotFoundException():
            return ProblemError("not_found", "there is no such path; /openapi.json lists them all")
        case exceptions.MethodNotAllowedException():
            return ProblemError("method_not_allowed", "`Allow` lists the methods of this path")
        case exceptions.ClientException() if error.status_code == 413:
            return ProblemError("body_too_large", f"a body may have at most {BODY_BYTES} bytes")
        case exceptions.ClientException():
            return ProblemError("malformed_request", error.detail)
    return ProblemError(
        "internal_error", "the fault is in the server's log, under this `request_id`"
    )
