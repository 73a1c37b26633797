"""The routes outside /v1, which count against no limit."""

from typing import Annotated

from litestar import Controller, Response, get
from litestar.params import PathParameter

from drey.api.bodies.answers import Health, ProblemType
from drey.api.http.problems import KINDS, ProblemError
from drey.api.routes.dependencies import Injected
from drey.services.container import Services

Code = Annotated[str, PathParameter(description="A problem's `code`.", enum=list(KINDS))]


class Server(Controller):
    """The server itself: health, metrics and what its problem types mean."""

    tags = ("server",)

    @get("/healthz", response_description="Alive.")
    async def check_alive(self) -> Health:
        """Check that this process is alive."""
        return Health("ok")

    @get("/readyz", response_description="Ready.", problems="store_unavailable")
    async def check_ready(self, services: Injected[Services]) -> Health:
        """Check that Redis answers."""
        await services.link.ping()
        return Health("ok")

    @get(
        "/metrics",
        media_type="text/plain",
        response_description="Prometheus text.",
        problems="store_unavailable",
    )
    async def get_metrics(self, services: Injected[Services]) -> Response[bytes]:
        """Read the metrics of all API processes and workers together."""
        return Response(await services.exposition(), media_type="text/plain; version=0.0.4")

    @get("/problems/{code:str}", response_description="The type.", problems="not_found")
    async def get_problem_type(self, code: Code) -> ProblemType:
        """Look up a problem's `type`."""
        if code not in KINDS:
            raise ProblemError("not_found", "there is no problem with this code")
        return ProblemType.of(code)
