"""Whatever a call raised, as the problem that its caller gets."""

import logging
from typing import Any

from litestar import Request, Response
from litestar.exceptions import ClientException, MethodNotAllowedException, NotFoundException

from drey.api.http.answer import encode
from drey.api.http.call import Call
from drey.api.http.problems import KINDS, MEDIA_TYPE, ProblemError
from drey.domain.refusals import Refusal
from drey.store import errors

log = logging.getLogger("drey.api")

_STORE_CODES: dict[type[Exception], str] = {
    errors.NoSuchTable: "no_such_table",
    errors.NoSuchReview: "no_such_review",
    errors.WrongToken: "invalid_token",
    errors.KeyReused: "idempotency_key_reused",
    errors.BadCursor: "invalid_parameter",
    errors.Damaged: "table_damaged",
}


def answer_problem(request: Request[Any, Any, Any], error: Exception) -> Response[bytes]:
    call = Call.of(request.scope)
    found = _as_problem(error)
    problem = found.problem(call.request_id)
    call.problem = problem.code
    headers = {"Cache-Control": "no-store"}
    if problem.status == 401:
        reason = "" if problem.code == "token_required" else ', error="invalid_token"'
        headers["WWW-Authenticate"] = f'Bearer realm="drey"{reason}'
    elif problem.status in (429, 503):
        headers["Retry-After"] = str(found.retry_after)
    elif problem.status == 500:
        log.error(problem.title, exc_info=error, extra={"request_id": call.request_id})
    elif isinstance(error, MethodNotAllowedException):
        headers.update(error.headers or {})
    return Response(
        encode(problem), status_code=problem.status, headers=headers, media_type=MEDIA_TYPE
    )


def _as_problem(error: Exception) -> ProblemError:
    match error:
        case ProblemError():
            return error
        case Refusal() if error.cause in KINDS:
            return ProblemError(error.cause.value, error.detail)
        case errors.NoWorker() | errors.QueueFull():
            return ProblemError("bots_unavailable", str(error), retry_after=error.retry_after)
        case errors.Unavailable():
            return ProblemError("store_unavailable", str(error), retry_after=error.retry_after)
        case errors.StoreError() if type(error) in _STORE_CODES:
            return ProblemError(_STORE_CODES[type(error)], str(error))
        case NotFoundException():
            return ProblemError("not_found", "there is no such path; /openapi.json lists them all")
        case MethodNotAllowedException():
            return ProblemError(
                "method_not_allowed", "`Allow` lists the methods that this path takes"
            )
        case ClientException():
            return ProblemError("malformed_request", error.detail)
    return ProblemError(
        "internal_error", "the fault is in the server's log, under this `request_id`"
    )
