"""Bodies and query strings to typed values, strictly, with a problem that names what is wrong."""

import json
import re
import sys
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar
from urllib.parse import parse_qsl

import msgspec
from msgspec import Struct
from msgspec.json import Decoder

from drey.api.http.problems import ProblemError
from drey.domain.catalog import game_named
from drey.domain.record.validation_errors import Misfit, misfit
from drey.domain.shapes import Options

T = TypeVar("T")
QueryT = TypeVar("QueryT", bound=Struct)

BODY_BYTES = 64 * 1024
NESTING = 16

_BYTE_ORDER_MARK = b"\xef\xbb\xbf"
_ALL_BUT_BRACKETS = re.compile(rb'"(?:[^"\\]|\\.)*+"?|[^\[\]{}"]+', re.DOTALL)
_SURROGATE = re.compile("[\ud800-\udfff]")
_WHOLE_NUMBER = re.compile(r"([0-9]{1,18})(?:\.0+)?")


def require_json(content_type: bytes) -> None:
    """JSON is UTF-8 whatever a `charset` parameter says, so parameters are passed over."""
    if content_type.partition(b";")[0].strip().lower() != b"application/json":
        raise ProblemError("unsupported_media_type", "send `Content-Type: application/json`")


def decode_body(body: bytes, shape: type[T]) -> T:
    body = body.removeprefix(_BYTE_ORDER_MARK)
    if body.count(b"{") + body.count(b"[") > NESTING:
        _check_nesting(body)
    try:
        value: T = _decode(body, shape)
    except (msgspec.DecodeError, UnicodeError) as error:
        found = _misfit(_object_in(body), shape, error, "$")
        raise ProblemError(f"{found.kind}_field", str(found)) from None
    return value


def decode_options(game_id: str, options: msgspec.Raw) -> Options:
    shape = game_named(game_id).options_type
    try:
        chosen: Options = _decode(options, shape)
    except (msgspec.DecodeError, UnicodeError) as error:
        (given,) = _object_in(b'{"options":%b}' % bytes(options)).values()
        found = _misfit(given, shape, error, "$.options")
        code = "unknown_option" if found.kind == "unknown" else "invalid_options"
        raise ProblemError(code, str(found)) from None
    return chosen


def decode_query(query: bytes, shape: type[QueryT]) -> QueryT:
    """Refuses unknown names, so that a misspelt filter or a token in the URL is not ignored."""
    values: dict[str, object] = {}
    for name, text in parse_qsl(query.decode("latin-1"), keep_blank_values=True):
        if name not in shape.__struct_fields__:
            known = ", ".join(f"`{field}`" for field in shape.__struct_fields__) or "none"
            detail = f"there is no parameter {name[:40]!r}; this call takes {known}"
            raise ProblemError("invalid_parameter", detail)
        if name in values:
            raise ProblemError("invalid_parameter", f"`{name}` is given more than once")
        values[name] = _readers(shape)[name](name, text)
    try:
        return msgspec.convert(values, shape)
    except msgspec.ValidationError as error:
        found = misfit(values, shape, error)
        detail = str(found._replace(path=found.path.removeprefix("$.")))
        raise ProblemError("invalid_parameter", detail) from None


def whole_number(name: str, text: str) -> int:
    """As in a body, 3.0 is 3."""
    if not (found := _WHOLE_NUMBER.fullmatch(text)):
        raise ProblemError("invalid_parameter", f"`{name}` must be a whole number, from 0")
    return int(found[1])


def _truth(name: str, text: str) -> bool:
    try:
        return msgspec.convert(text, bool, strict=False)
    except msgspec.ValidationError:
        raise ProblemError("invalid_parameter", f"`{name}` takes `true` or `false`") from None


def _decode(text: bytes | msgspec.Raw, shape: Any) -> Any:
    try:
        return _decoder(shape).decode(text)
    except msgspec.ValidationError:
        # To JSON Schema, and to languages with one kind of number, 3.0 is the integer 3.
        untyped = Decoder(float_hook=_number).decode(text)
    return _decoder(shape).decode(msgspec.json.encode(untyped))


def _number(text: str) -> int | float:
    # The encoder would write an infinity as null.
    number = max(-sys.float_info.max, min(float(text), sys.float_info.max))
    return int(number) if number.is_integer() else number


@cache
def _decoder(shape: Any) -> Decoder[Any]:
    return Decoder(shape)


@cache
def _readers(shape: Any) -> dict[str, Callable[[str, str], object]]:
    properties = msgspec.json.schema(shape)["$defs"][shape.__name__]["properties"]
    by_type = {"integer": whole_number, "boolean": _truth}
    return {
        name: by_type.get(schema.get("type"), lambda _, text: text)
        for name, schema in properties.items()
    }


def _check_nesting(body: bytes) -> None:
    depth = 0
    for bracket in _ALL_BUT_BRACKETS.sub(b"", body):
        depth += 1 if bracket in b"[{" else -1
        if depth > NESTING:
            raise ProblemError("nested_too_deeply", f"a body may nest at most {NESTING} levels")


def _object_in(body: bytes) -> dict[str, Any]:
    """Names the faults of the text itself, for msgspec calls a lone surrogate truncated input."""
    try:
        value = json.loads(body.decode(), parse_float=_number)
    except ValueError as fault:
        raise ProblemError("malformed_body", f"the body is not JSON in UTF-8: {fault}") from None
    if not isinstance(value, dict):
        raise ProblemError("malformed_body", "the body must be a JSON object")
    for name, field in value.items():
        if found := _SURROGATE.search(json.dumps([name, field], ensure_ascii=False)):
            detail = f"{name[:40]!r} holds the lone surrogate U+{ord(found[0]):04X}"
            raise ProblemError("invalid_text", detail)
    return value


def _misfit(value: object, shape: Any, error: Exception, path: str) -> Misfit:
    if not isinstance(error, msgspec.ValidationError):  # Such as NaN, which Python alone reads.
        raise ProblemError("malformed_body", str(error))
    return misfit(value, shape, error, path)
