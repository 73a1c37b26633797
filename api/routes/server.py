"""The server itself: health, metrics and what its problem types mean."""

from drey.api.answers import Health, ProblemType
from drey.api.bodies import Nothing
from drey.api.call import Call
from drey.api.operation import Answer, operation
from drey.api.problems import KINDS, Failure
from drey.api.replies import NEVER_STORE, Reply, json_reply


@operation("GET /healthz", Answer(200, "Alive.", "Health"))
async def check_alive(call: Call, query: Nothing) -> Reply:
    """Check that this process is alive."""
    return json_reply(Health("ok"))


@operation("GET /readyz", Answer(200, "Ready.", "Health"), problems="store_unavailable")
async def check_ready(call: Call, query: Nothing) -> Reply:
    """Check that Redis answers."""
    await call.store.ping()
    return json_reply(Health("ok"))


@operation(
    "GET /metrics",
    Answer(200, "Prometheus text.", media_types=("text/plain",)),
    problems="store_unavailable",
)
async def get_metrics(call: Call, query: Nothing) -> Reply:
    """Read the metrics of all API processes and workers together."""
    media_type = b"text/plain; version=0.0.4; charset=utf-8"
    return Reply(200, await call.store.exposition(), media_type, [NEVER_STORE])


@operation("GET /problems/{code}", Answer(200, "The type.", "ProblemType"), problems="not_found")
async def get_problem_type(call: Call, query: Nothing) -> Reply:
    """Look up a problem's `type`."""
    if call.path("code") not in KINDS:
        raise Failure("not_found", "there is no problem with this code")
    return json_reply(ProblemType.of(call.path("code")))
