"""One declaration of a route, from which both the router and the OpenAPI document are made."""

import inspect
from collections.abc import Awaitable, Callable
from functools import cached_property
from typing import Any, ClassVar, Literal

from msgspec import Struct, defstruct
from msgspec.structs import fields

from drey.api.bodies.requests import Nothing, TextQuery
from drey.api.http import server_sent
from drey.api.http.answer import Answer
from drey.api.http.call import Call

Handler = Callable[[Call, Any], Awaitable[Answer]]


class Success(Struct, frozen=True):
    """A response that is no problem. `shape` names a schema, and `links` name operations."""

    JSON: ClassVar = ("application/json",)

    status: int
    description: str
    shape: str | None = None
    headers: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    media_types: tuple[str, ...] = JSON
    item: str | None = None
    """The schema of a stream's `data`, where `shape` is that of a page of them."""


class Operation(Struct, frozen=True, dict=True):
    """The handler's name is the operation id, and its docstring the summary and description."""

    method: str
    path: str
    handler: Handler
    body: Any
    query: Any
    answers: tuple[Success, ...]
    token: Literal["none", "optional", "required", "player", "player_or_guest"] = "none"
    """`optional` and `required` take a table's token or a player's."""
    keyed: bool = False
    """Whether it honours `Idempotency-Key`."""
    ends_in_path: bool = False
    """Whether its last parameter is all the rest of the path, from a slash on."""
    headers: tuple[str, ...] = ()
    problems: str = ""
    """The codes that are its own, beside those that follow from its path, token and body."""

    @property
    def id(self) -> str:
        return self.handler.__name__

    @property
    def tag(self) -> str:
        return self.handler.__module__.rpartition(".")[2]

    @cached_property
    def needs_body(self) -> bool:
        return any(field.required for field in fields(self.body))

    @cached_property
    def streams(self) -> bool:
        return any(server_sent.MEDIA_TYPE in answer.media_types for answer in self.answers)

    @cached_property
    def query_with_text(self) -> Any:
        """For one that answers with tables or events, which the document knows from its shapes."""
        added = [(field.name, field.type, field.default) for field in fields(TextQuery)]
        return defstruct(self.query.__name__, added, bases=(self.query,), frozen=True)

    @property
    def is_versioned(self) -> bool:
        """Only what is under /v1 needs the store, and counts against a caller's limits."""
        return self.path.startswith("/v1/")

    @property
    def codes(self) -> set[str]:
        groups = [self.problems, "malformed_request invalid_parameter internal_error"]
        if self.is_versioned:
            groups.append("rate_limited store_unavailable server_busy")
        if "{id}" in self.path:
            groups.append("no_such_table table_damaged")
        if self.token != "none":
            groups.append("invalid_token token_revoked player_barred")
        if self.token in ("required", "player"):
            groups.append("token_required")
        if self.token == "required":
            groups.append("not_seated")
        if "{tournament_id}" in self.path:
            groups.append("no_such_tournament")
        if "{handle}" in self.path:
            groups.append("no_such_player")
        if self.method == "POST":
            groups.append("malformed_body nested_too_deeply unknown_field invalid_text")
            groups.append("body_too_large unsupported_media_type")
        if self.body is not Nothing:
            groups.append("invalid_field missing_field" if self.needs_body else "invalid_field")
        if self.keyed:
            groups.append("invalid_idempotency_key idempotency_key_reused")
        return set(" ".join(groups).split())


def operation(route: str, *answers: Success, **traits: Any) -> Callable[[Handler], Operation]:
    """The type of the handler's second parameter is that of a POST's body, or else the query."""
    method, path = route.split()

    def declare(handler: Handler) -> Operation:
        _, given = inspect.signature(handler).parameters.values()
        body, query = given.annotation, Nothing
        if method != "POST":
            body, query = query, body
        return Operation(method, path, handler, body, query, answers, **traits)

    return declare
