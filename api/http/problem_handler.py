"""Whatever a call raised, as the problem that its caller gets."""

import logging
from typing import Any

from litestar import Request, Response
from litestar.exceptions import ClientException, NotFoundException

from drey.api.http.answer import NEVER_STORE, Answer, encode
from drey.api.http.call import Call
from drey.api.http.problems import KINDS, MEDIA_TYPE, ProblemError
from drey.api.http.server_sent import asks_for_stream, come_back_later
from drey.domain.refusals import Refusal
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


def problem_answer(call: Call, error: Exception) -> Answer:
    found = _as_problem(error)
    problem = found.problem(call.request_id)
    call.problem = problem.code
    headers = [NEVER_STORE]
    if problem.status == 503 and call.streams and asks_for_stream(call) and call.token is None:
        return come_back_later(problem.code, found.retry_after)
    if problem.status == 401:
        reason = b"" if problem.code == "token_required" else b', error="invalid_token"'
        headers.append((b"www-authenticate", b'Bearer realm="drey"' + reason))
    elif problem.status in (429, 503):
        headers.append((b"retry-after", b"%d" % found.retry_after))
    elif problem.status == 500:
        log.error(problem.title, exc_info=error, extra={"request_id": call.request_id})
    return Answer(problem.status, encode(problem), MEDIA_TYPE.encode(), headers)


def answer_problem(request: Request[Any, Any, Any], error: Exception) -> Response[bytes]:
    answer = problem_answer(Call.of(request.scope), error)
    headers = {name.decode(): value.decode() for name, value in answer.headers}
    return Response(answer.body, status_code=answer.status, headers=headers)


def _as_problem(error: Exception) -> ProblemError:
    match error:
        case ProblemError():
            return error
        case Refusal() if error.cause in KINDS:
            return ProblemError(error.cause.value, error.detail)
        case errors.NoWorker() | errors.QueueFull():
            return ProblemError("bots_unavailable", str(error), retry_after=error.retry_after)
        case errors.TooManyTables():
            return ProblemError("rate_limited", str(error), retry_after=error.retry_after)
        case errors.Unavailable():
            return ProblemError("store_unavailable", str(error), retry_after=error.retry_after)
        case errors.StoreError() if type(error) in _STORE_CODES:
            return ProblemError(_STORE_CODES[type(error)], str(error))
        case NotFoundException():
            return ProblemError("not_found", "there is no such path; /openapi.json lists them all")
        case ClientException():
            return ProblemError("malformed_request", error.detail)
    return ProblemError(
        "internal_error", "the fault is in the server's log, under this `request_id`"
    )
