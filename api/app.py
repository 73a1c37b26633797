"""The Litestar application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from litestar import Litestar, Router
from litestar.config.cors import CORSConfig
from litestar.datastructures import State

from drey.api import pages
from drey.api.document.config import openapi_config
from drey.api.document.schemas import SchemaPlugin
from drey.api.http.addresses import Addresses
from drey.api.http.authentication import Authentication
from drey.api.http.budget import charge_to_address, limits_of
from drey.api.http.decoding import BODY_BYTES
from drey.api.http.exception_handler import answer_problem
from drey.api.http.headers import NEVER_STORE
from drey.api.http.middleware import OutermostMiddleware
from drey.api.http.rate_limits import limit_requests
from drey.api.http.request import ApiRequest, refuse_unknown_input
from drey.api.http.waits import Waits
from drey.api.routes.advice import Advice
from drey.api.routes.dependencies import DEPENDENCIES
from drey.api.routes.following import Following
from drey.api.routes.games import Games
from drey.api.routes.leaving import Leaving
from drey.api.routes.ledger import Ledger
from drey.api.routes.lobby import Lobby
from drey.api.routes.many_moves import ManyMoves
from drey.api.routes.players import Players
from drey.api.routes.playing import Playing
from drey.api.routes.puzzles import Puzzles
from drey.api.routes.rematches import Rematches
from drey.api.routes.seating import Seating
from drey.api.routes.seeking import Seeking
from drey.api.routes.server import Server
from drey.api.routes.signing_in import Approvals, Discovery, OAuth
from drey.api.routes.tournaments import Tournaments
from drey.api.routes.watching import Watching
from drey.api.settings import ApiSettings
from drey.domain.record.signing import ServerKey
from drey.services.container import Services
from drey.store.settings import StoreSettings

CONTROLLERS = (
    Games,
    Lobby,
    Rematches,
    Seating,
    Leaving,
    Playing,
    ManyMoves,
    Watching,
    Advice,
    Puzzles,
    Players,
    OAuth,
    Approvals,
    Following,
    Seeking,
    Tournaments,
    Ledger,
)
"""Those under /v1, in the order of the reference."""


def create_app(store: StoreSettings, settings: ApiSettings, key: ServerKey) -> Litestar:
    v1 = Router(
        "/v1",
        route_handlers=CONTROLLERS,
        middleware=[limit_requests, Authentication, charge_to_address],
        before_request=refuse_unknown_input,
    )
    server = Router("/", route_handlers=[Server, Discovery], before_request=refuse_unknown_input)
    app = Litestar(
        [v1, server, pages.pages()],
        state=State({"store_settings": store, "settings": settings, "key": key}),
        lifespan=[connected],
        dependencies=DEPENDENCIES,
        request_class=ApiRequest,
        request_max_body_size=BODY_BYTES,
        response_headers=[NEVER_STORE],
        exception_handlers={Exception: answer_problem},
        cors_config=_cors(settings),
        openapi_config=openapi_config([*CONTROLLERS, Server]),
        plugins=[SchemaPlugin()],
        logging_config=None,
        debug=False,
        pdb_on_exception=False,  # Neither is left to a variable that another program set.
    )
    app.asgi_handler = OutermostMiddleware(app.asgi_handler)
    return app


@asynccontextmanager
async def connected(app: Litestar) -> AsyncIterator[None]:
    """Opens the store, and does this process's share of the work that no request asks for."""
    state = app.state
    state.services = services = Services(state.store_settings, state.key)
    state.addresses = Addresses(state.settings.trusted_proxies)
    state.waits = Waits(state.settings, services.metrics)
    async with services:
        await services.budgets.declare(limits_of(state.settings))
        async with services.serving():
            yield


def _cors(settings: ApiSettings) -> CORSConfig:
    """There are no cookies for a page on another origin to borrow."""
    return CORSConfig(
        allow_origins=list(settings.cors_origins),
        allow_methods=["GET", "HEAD", "POST", "DELETE"],
        allow_headers=[
            *("Authorization", "Cache-Control", "Content-Type", "Idempotency-Key"),
            *("If-None-Match", "Last-Event-ID", "X-Request-Id"),
        ],
        expose_headers=[
            *("Content-Disposition", "ETag", "Location", "RateLimit", "RateLimit-Policy"),
            *("Retry-After", "WWW-Authenticate", "X-Request-Id", "X-Server-Time"),
        ],
        max_age=7200,
    )
