"""The server itself: health, metrics and what its problem types mean."""

from drey.api.bodies.answers import Health, ProblemType
from drey.api.bodies.requests import Nothing
from drey.api.http.answer import NEVER_STORE, Answer, json_answer
from drey.api.http.call import Call
from drey.api.http.problems import KINDS, ProblemError
from drey.api.routes.operation import Success, operation


@operation("GET /healthz", Success(200, "Alive.", "Health"))
async def check_alive(call: Call, query: Nothing) -> Answer:
    """Check that this process is alive."""
    return json_answer(Health("ok"))


@operation("GET /readyz", Success(200, "Ready.", "Health"), problems="store_unavailable")
async def check_ready(call: Call, query: Nothing) -> Answer:
    """Check that Redis answers."""
    await call.store.link.ping()
    return json_answer(Health("ok"))


@operation(
    "GET /metrics",
    Success(200, "Prometheus text.", media_types=("text/plain",)),
    problems="store_unavailable",
)
async def get_metrics(call: Call, query: Nothing) -> Answer:
    """Read the metrics of all API processes and workers together."""
    media_type = b"text/plain; version=0.0.4; charset=utf-8"
    return Answer(200, await call.store.exposition(), media_type, [NEVER_STORE])


@operation("GET /problems/{code}", Success(200, "The type.", "ProblemType"), problems="not_found")
async def get_problem_type(call: Call, query: Nothing) -> Answer:
    """Look up a problem's `type`."""
    if call.path("code") not in KINDS:
        raise ProblemError("not_found", "there is no problem with this code")
    return json_answer(ProblemType.of(call.path("code")))
