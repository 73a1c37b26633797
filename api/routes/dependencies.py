"""What handlers have injected, by these names.

Litestar resolves dependencies that do not need each other in a task group, which costs a fifth of
a move. Those on a move's path need each other in a chain: `table`, `views`, `services`.
"""

from collections.abc import Callable
from typing import Annotated, TypeVar

from litestar.di import NamedDependency, Provide
from litestar.params import QueryParameter, SkipValidation

from drey.api.http import idempotency
from drey.api.http.request import ApiRequest
from drey.api.routes.parameters import TableId
from drey.api.routes.views import Views
from drey.api.settings import ApiSettings
from drey.domain.table.commands import Command
from drey.domain.table.views import AnyView
from drey.domain.terms import Holder
from drey.services.container import Services
from drey.services.referee import Outcome, Referee
from drey.store.tables.entries import Credential

T = TypeVar("T")

Injected = NamedDependency[SkipValidation[T]]
Text = Annotated[bool, QueryParameter(description="Add `text`: all of it in words, for people.")]


class TableCommands:
    """Hands the caller's commands to the table in the path, under their `Idempotency-Key`."""

    def __init__(
        self, referee: Referee, views: Views, table_id: str, who: Credential, key: str | None
    ) -> None:
        self._referee = referee
        self._views = views
        self._table_id = table_id
        self._who = who
        self._key = key

    async def outcome(self, command: Callable[[Holder], Command]) -> Outcome:
        return await self._referee.submit(self._table_id, self._who, command, retry_key=self._key)

    async def submit(self, command: Callable[[Holder], Command]) -> AnyView:
        return self._views.after(await self.outcome(command))


def _services(request: ApiRequest) -> Services:
    services: Services = request.app.state.services
    return services


def _settings(request: ApiRequest) -> ApiSettings:
    settings: ApiSettings = request.app.state.settings
    return settings


def _views(request: ApiRequest, services: Injected[Services], text: Text = False) -> Views:
    return Views(services.uptime, text=text, is_keyed=idempotency.HEADER in request.headers)


def _commands(
    request: ApiRequest,
    services: Injected[Services],
    views: Injected[Views],
    id: TableId,
    key_header: idempotency.KeyHeader = None,
) -> TableCommands:
    who, key = request.auth.required_credential, idempotency.retry_key(key_header)
    return TableCommands(services.referee, views, id, who, key)


DEPENDENCIES = {
    "services": Provide(_services, sync_to_thread=False),
    "settings": Provide(_settings, sync_to_thread=False),
    "views": Provide(_views, sync_to_thread=False),
    "table": Provide(_commands, sync_to_thread=False),
    "retry_key": Provide(idempotency.retry_key, sync_to_thread=False),
    "secret_retry_key": Provide(idempotency.secret_retry_key, sync_to_thread=False),
}
