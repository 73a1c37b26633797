"""JSON bodies to typed values, strictly, with a problem that names what is wrong."""

import json
import re
import sys
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec.json import Decoder

from drey.api.http.problems import ProblemError
from drey.domain.catalog import game_named
from drey.domain.record.validation_errors import Mismatch, mismatch
from drey.domain.shapes import Options

T = TypeVar("T")

BODY_BYTES = 64 * 1024
NESTING = 16

_BYTE_ORDER_MARK = b"\xef\xbb\xbf"
_ALL_BUT_BRACKETS = re.compile(rb'"(?:[^"\\]|\\.)*+"?|[^\[\]{}"]+', re.DOTALL)
_SURROGATE = re.compile("[\ud800-\udfff]")


def decode_body(body: bytes, shape: type[T]) -> T:
    body = body.removeprefix(_BYTE_ORDER_MARK)
    if body.count(b"{") + body.count(b"[") > NESTING:
        _check_nesting(body)
    try:
        value: T = _decode(body, shape)
    except (msgspec.DecodeError, UnicodeError) as error:
        found = _mismatch(_object_in(body), shape, error, "$")
        raise ProblemError(f"{found.kind}_field", str(found)) from None
    return value


def decode_options(game_id: str, options: msgspec.Raw) -> Options:
    shape = game_named(game_id).options_type
    try:
        chosen: Options = _decode(options, shape)
    except (msgspec.DecodeError, UnicodeError) as error:
        (given,) = _object_in(b'{"options":%b}' % bytes(options)).values()
        found = _mismatch(given, shape, error, "$.options")
        code = "unknown_option" if found.kind == "unknown" else "invalid_options"
        raise ProblemError(code, str(found)) from None
    return chosen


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


def _mismatch(value: object, shape: Any, error: Exception, path: str) -> Mismatch:
    if not isinstance(error, msgspec.ValidationError):  # Such as NaN, which Python alone reads.
        raise ProblemError("malformed_body", str(error))
    return mismatch(value, shape, error, path)
