"""Strict requests.

Left to itself, Litestar takes `"1"` for 1 in a body and JSON under any media type, and passes over
unknown fields of a bodiless POST and unknown or repeated query parameters.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import msgspec
from litestar import Request
from litestar.datastructures import State
from litestar.enums import ParamType, RequestEncodingType
from litestar.exceptions import InternalServerException, ValidationException
from litestar.handlers import HTTPRouteHandler
from litestar.params import ParameterKwarg
from litestar.typing import FieldDefinition
from msgspec.structs import fields

from drey.api.http.authentication import Caller
from drey.api.http.decoding import decode_body
from drey.api.http.problems import ProblemError
from drey.domain.players.account import Account
from drey.domain.record.validation_errors import mismatch
from drey.domain.shapes import Record

_WHOLE_NUMBER = re.compile(r"[0-9]{1,18}(?:\.0+)?")


class _NoFields(Record, frozen=True):
    """The body of a POST that takes none."""


class Inputs:
    """What a handler takes, by its own signature and those of its dependencies."""

    def __init__(self, handler: HTTPRouteHandler) -> None:
        self.parameters: dict[str, tuple[ParameterKwarg, Any]] = {
            field.name: (field.kwarg_definition, field.annotation)
            for field in _fields(handler, handler.parsed_fn_signature.parameters)
            if isinstance(field.kwarg_definition, ParameterKwarg)
        }
        """Each one's declaration and type, by its name in Python."""
        self.query = {
            declared.name or name: annotation
            for name, (declared, annotation) in self.parameters.items()
            if declared.param_type == ParamType.QUERY
        }
        data = handler.parsed_data_field
        self.body: Any = _NoFields if data is None else data.annotation
        self.media_type = RequestEncodingType(
            getattr(data and data.kwarg_definition, "media_type", RequestEncodingType.JSON)
        )
        has_required = any(field.required for field in fields(self.body))
        self.needs_body: bool = getattr(self.body, "needs_body", has_required)


inputs_of = cache(Inputs)


def _fields(
    handler: HTTPRouteHandler, parameters: dict[str, FieldDefinition]
) -> Iterator[FieldDefinition]:
    for name, field in parameters.items():
        if provider := handler.resolve_dependencies().get(name):
            yield from _fields(handler, provider.parsed_fn_signature.parameters)
        else:
            yield field


class ApiRequest(Request[Account | None, Caller, State]):
    __slots__ = ()

    async def body(self) -> bytes:
        """Only under the handler's media type, whatever a `charset` parameter says."""
        try:
            body = await super().body()
        except InternalServerException:
            raise ProblemError("malformed_body", "the connection ended in mid-body") from None
        inputs = inputs_of(self.route_handler)
        if body:
            sent_as = self.headers.get("content-type", "").partition(";")[0].strip().lower()
            if sent_as != inputs.media_type:
                wanted = f"send `Content-Type: {inputs.media_type.value}`"
                raise ProblemError("unsupported_media_type", wanted)
        elif inputs.media_type == RequestEncodingType.JSON:
            if inputs.needs_body:
                raise ProblemError("malformed_body", "the body is empty, and must be a JSON object")
            return b"{}"
        return body

    async def json(self) -> Any:
        """The handler's `data`, already of its type, which Litestar then passes on as it is."""
        return decode_body(await self.body(), inputs_of(self.route_handler).body)


async def refuse_unknown_input(request: Request[Any, Any, Any]) -> None:
    """So that a misspelt filter, or a token in the URL, is not ignored."""
    if query := request.scope["query_string"]:
        if not query.isascii():
            raise ProblemError("invalid_parameter", "the query must be percent-encoded")
        _check_query(request)
    if request.method == "POST" and request.route_handler.parsed_data_field is None:
        await request.json()


def _check_query(request: Request[Any, Any, Any]) -> None:
    known, seen = inputs_of(request.route_handler).query, set()
    for name, text in request.query_params.items():
        if name not in known:
            names = ", ".join(f"`{each}`" for each in known) or "none"
            detail = f"there is no parameter {name[:40]!r}; this call takes {names}"
            raise ProblemError("invalid_parameter", detail)
        if name in seen:
            raise ProblemError("invalid_parameter", f"`{name}` is given more than once")
        if known[name] in (int, int | None) and not _WHOLE_NUMBER.fullmatch(text):
            raise ProblemError("invalid_parameter", f"`{name}` must be a whole number, from 0")
        if known[name] is bool and text.lower() not in ("true", "false", "1", "0"):
            raise ProblemError("invalid_parameter", f"`{name}` takes `true` or `false`")
        if text.lower() == "null" and known[name] not in (str, str | None):  # Or it would be None.
            raise ProblemError("invalid_parameter", f"`{name}` cannot be null: leave it out")
        if "\n" in text:  # A pattern's `$` would let a last one pass.
            raise ProblemError("invalid_parameter", f"`{name}` holds a line break")
        seen.add(name)


def as_problem(error: ValidationException, handler: HTTPRouteHandler) -> ProblemError:
    """Names the first value that Litestar refused. Its own message would repeat the URL."""
    first: Any = error.extra[0] if isinstance(error.extra, list) else {}
    name, cause = first.get("key", ""), first.get("message", "A required value is missing")
    if name not in (parameters := inputs_of(handler).parameters):
        return ProblemError("invalid_field", f"{cause} at `{name}`")
    declared, annotation = parameters[name]
    found = mismatch(None, annotation, msgspec.ValidationError(cause), declared.name or name)
    return ProblemError("invalid_parameter", str(found))
