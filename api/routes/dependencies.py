"""What handlers have injected, by these names.

Each dependency costs Litestar a little, and two that do not need each other cost a task group. So
`table`, which is on a move's path, has none of its own.
"""

from collections.abc import Callable
from typing import Annotated, TypeVar

from litestar.di import NamedDependency, Provide
from litestar.params import QueryParameter, SkipValidation
from msgspec import UNSET, UnsetType

from drey.api.http import idempotency
from drey.api.http.request import ApiRequest
from drey.api.routes.parameters import TableId
from drey.api.routes.views import Views, load_table
from drey.api.settings import ApiSettings
from drey.domain.games.game import AnyGame
from drey.domain.table.commands import Command
from drey.domain.table.views import AnyView
from drey.domain.terms import Holder
from drey.services.container import Services
from drey.services.referee import Outcome

T = TypeVar("T")

Injected = NamedDependency[SkipValidation[T]]
Text = Annotated[bool, QueryParameter(description="Add `text`: all of it in words, for people.")]


class TableCommands:
    """Hands the caller's commands to the table in the path, under their `Idempotency-Key`."""

    def __init__(
        self,
        request: ApiRequest,
        id: TableId,
        text: Text = False,
        key_header: idempotency.KeyHeader = None,
    ) -> None:
        self._services = _services(request)
        self._table_id = id
        self._caller = request.auth
        self._key = idempotency.retry_key(key_header)
        self.views = Views(self._services.uptime, text=text, is_keyed=self._key is not None)

    async def game(self) -> AnyGame:
        """It never changes, so whatever is cached knows it without asking Redis."""
        stored = self._services.tables.cached(self._table_id)
        return (stored or await load_table(self._services, self._table_id, self._caller)).table.game

    async def outcome(
        self, command: Callable[[Holder], Command], confirmed_at: int | UnsetType = UNSET
    ) -> Outcome:
        referee, who = self._services.referee, self._caller.required_credential
        return await referee.submit(
            self._table_id, who, command, retry_key=self._key, confirmed_at=confirmed_at
        )

    async def submit(
        self, command: Callable[[Holder], Command], confirmed_at: int | UnsetType = UNSET
    ) -> AnyView:
        return self.views.after(await self.outcome(command, confirmed_at))


def _services(request: ApiRequest) -> Services:
    services: Services = request.app.state["services"]
    return services


def _settings(request: ApiRequest) -> ApiSettings:
    settings: ApiSettings = request.app.state.settings
    return settings


def _views(request: ApiRequest, services: Injected[Services], text: Text = False) -> Views:
    return Views(services.uptime, text=text, is_keyed=idempotency.HEADER in request.headers)


DEPENDENCIES = {
    "services": Provide(_services, sync_to_thread=False),
    "settings": Provide(_settings, sync_to_thread=False),
    "views": Provide(_views, sync_to_thread=False),
    "table": Provide(TableCommands, sync_to_thread=False),
    "retry_key": Provide(idempotency.retry_key, sync_to_thread=False),
    "secret_retry_key": Provide(idempotency.secret_retry_key, sync_to_thread=False),
}
