"""Whatever a call raised, as the problem that its caller gets."""

import logging
from typing import Any

from litestar import Request, Response
from litestar.exceptions import ClientException, MethodNotAllowedException, NotFoundException

from drey.api.call import Call
from drey.api.problems import KINDS, MEDIA_TYPE, Failure
from drey.api.replies import encode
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
    failure = _failure(error)
    problem = failure.problem(call.request_id)
    call.problem = problem.code
    headers = {"Cache-Control": "no-store"}
    if problem.status == 401:
        reason = "" if problem.code == "token_required" else ', error="invalid_token"'
        headers["WWW-Authenticate"] = f'Bearer realm="drey"{reason}'
    elif problem.status in (429, 503):
        headers["Retry-After"] = str(failure.retry_after)
    elif problem.status == 500:
        log.error(problem.title, exc_info=error, extra={"request_id": call.request_id})
    elif isinstance(error, MethodNotAllowedException):
        headers.update(error.headers or {})
    return Response(
        encode(problem), status_code=problem.status, headers=headers, media_type=MEDIA_TYPE
    )


def _failure(error: Exception) -> Failure:
    match error:
        case Failure():
            return error
        case Refusal() if error.cause in KINDS:
            return Failure(error.cause.value, error.detail)
        case errors.NoWorker() | errors.QueueFull():
            return Failure("bots_unavailable", str(error), retry_after=error.retry_after)
        case errors.Unavailable():
            return Failure("store_unavailable", str(error), retry_after=error.retry_after)
        case errors.StoreError() if type(error) in _STORE_CODES:
            return Failure(_STORE_CODES[type(error)], str(error))
        case NotFoundException():
            return Failure("not_found", "there is no such path; /openapi.json lists them all")
        case MethodNotAllowedException():
            return Failure("method_not_allowed", "`Allow` lists the methods that this path takes")
        case ClientException():
            return Failure("malformed_request", error.detail)
    return Failure("internal_error", "the fault is in the server's log, under this `request_id`")
