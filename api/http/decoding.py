"""Bodies and query strings to typed values, strictly, with a problem that names what is wrong."""

import json
import re
from functools import cache
from typing import Any, TypeVar
from urllib.parse import parse_qsl

import msgspec
from msgspec import Struct
from msgspec.json import Decoder

from drey.api.http.problems import ProblemError
from drey.domain.catalog import game_named
from drey.domain.shapes import Options

T = TypeVar("T")
QueryT = TypeVar("QueryT", bound=Struct)

BODY_BYTES = 64 * 1024
NESTING = 16

_BYTE_ORDER_MARK = b"\xef\xbb\xbf"
_ALL_BUT_BRACKETS = re.compile(rb'"(?:[^"\\]|\\.)*+"?|[^\[\]{}"]+', re.DOTALL)
_SURROGATE = re.compile("[\ud800-\udfff]")
_WHOLE_NUMBER = re.compile(r"([0-9]{1,18})(?:\.0+)?")
_DETAIL_LENGTH = 300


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
        raise _diagnosis(body, error) from None
    return value


def decode_options(game_id: str, options: msgspec.Raw) -> Options:
    try:
        chosen: Options = _decode(options, game_named(game_id).options_type)
    except msgspec.ValidationError as error:
        code = "unknown_option" if _is_unknown_field(error) else "invalid_options"
        raise ProblemError(code, _detail(error, "$.options")) from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise _diagnosis(b'{"options":%b}' % bytes(options), error) from None
    return chosen


def decode_query(query: bytes, shape: type[QueryT]) -> QueryT:
    """Refuses unknown names, so that a misspelt filter or a token in the URL is not ignored."""
    values: dict[str, str | int] = {}
    for name, text in parse_qsl(query.decode("latin-1"), keep_blank_values=True):
        if name not in shape.__struct_fields__:
            known = ", ".join(f"`{field}`" for field in shape.__struct_fields__) or "none"
            detail = f"there is no parameter {name[:40]!r}; this call takes {known}"
            raise ProblemError("invalid_parameter", detail)
        if name in values:
            raise ProblemError("invalid_parameter", f"`{name}` is given more than once")
        values[name] = whole_number(name, text) if name in _integers(shape) else text
    try:
        return msgspec.convert(values, shape)
    except msgspec.ValidationError as error:
        raise ProblemError("invalid_parameter", _detail(error).replace("`$.", "`")) from None


def whole_number(name: str, text: str) -> int:
    """As in a body, 3.0 is 3."""
    if not (found := _WHOLE_NUMBER.fullmatch(text)):
        raise ProblemError("invalid_parameter", f"`{name}` must be a whole number, from 0")
    return int(found[1])


def _decode(text: bytes | msgspec.Raw, shape: Any) -> Any:
    try:
        return _decoder(shape).decode(text)
    except msgspec.ValidationError as error:
        if "got `float`" not in str(error):
            raise
    # To JSON Schema, and to languages with one kind of number, 3.0 is the integer 3.
    untyped = Decoder(float_hook=_integer_if_whole).decode(text)
    return _decoder(shape).decode(msgspec.json.encode(untyped))


def _integer_if_whole(text: str) -> int | msgspec.Raw:
    number = float(text)
    return int(number) if number.is_integer() else msgspec.Raw(text)


@cache
def _decoder(shape: Any) -> Decoder[Any]:
    return Decoder(shape)


@cache
def _integers(shape: Any) -> set[str]:
    properties = msgspec.json.schema(shape)["$defs"][shape.__name__]["properties"]
    return {name for name, schema in properties.items() if schema.get("type") == "integer"}


def _check_nesting(body: bytes) -> None:
    depth = 0
    for bracket in _ALL_BUT_BRACKETS.sub(b"", body):
        depth += 1 if bracket in b"[{" else -1
        if depth > NESTING:
            raise ProblemError("nested_too_deeply", f"a body may nest at most {NESTING} levels")


def _diagnosis(body: bytes, error: Exception) -> ProblemError:
    # msgspec stops at the first fault, and calls a lone surrogate truncated input.
    try:
        value = json.loads(body.decode())
    except ValueError as fault:
        return ProblemError("malformed_body", f"the body is not JSON in UTF-8: {fault}")
    if not isinstance(value, dict):
        return ProblemError("malformed_body", "the body must be a JSON object")
    for name, field in value.items():
        if found := _SURROGATE.search(json.dumps([name, field], ensure_ascii=False)):
            detail = f"{name[:40]!r} holds the lone surrogate U+{ord(found[0]):04X}"
            return ProblemError("invalid_text", detail)
    if not isinstance(error, msgspec.ValidationError):
        return ProblemError("malformed_body", _detail(error))
    if _is_unknown_field(error):
        return ProblemError("unknown_field", _detail(error))
    missing = str(error).startswith("Object missing required field")
    return ProblemError("missing_field" if missing else "invalid_field", _detail(error))


def _is_unknown_field(error: Exception) -> bool:
    return str(error).startswith("Object contains unknown field")


def _detail(error: Exception, root: str = "$") -> str:
    fault, found, place = str(error).rpartition(" - at `$")
    if not found:
        fault, place = place, "`"
    return f"{fault[:_DETAIL_LENGTH]} at `{root}{place[:_DETAIL_LENGTH]}"
