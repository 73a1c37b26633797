"""Finds the JSON objects in a file however it is laid out, and refuses any that is ambiguous."""

import io
import json
import re
from collections.abc import Iterator
from typing import Any, NoReturn, TypeVar

import msgspec

from drey.audit.report import Unreadable

T = TypeVar("T")

MOST_OBJECTS = 400_000
MOST_EVENT_BYTES = 64 * 2**10
MOST_DEPTH = 32
MOST_INTEGER = 2**53 - 1
MOST_VALUES = 4_000_000

_TOO_DEEP = f"the JSON is nested deeper than the limit of {MOST_DEPTH} levels"
_TOO_GREAT = "an integer is beyond ±(2^53−1)"
# A byte-order mark counts as space, since joining files leaves one between objects.
_SPACE = re.compile("[ \t\n\ufeff]*")
# Finds a number of 16 digits or more, at several times the speed of a pattern.
_AS_SHAPES = bytes.maketrans(b"123456789,[-", b"000000000:::")
_LONG_NUMBER = b":" + b"0" * 16
_LONGEST_TOKEN = len(r"\ud83c\udf30")


class Scanned(msgspec.Struct, frozen=True, gc=False):
    """One object as compact JSON, which every parser reads alike, and the line it began on.

    Parsed objects can take many times the room of their text, so only one is held at a time.
    """

    line: int
    text: bytes


def scan(content: bytes, most_bytes: int = MOST_EVENT_BYTES) -> Iterator[Scanned]:
    """Takes one object or more, in a row or in arrays. Each may be `most_bytes` long."""
    found = 0
    for found, each in enumerate(_Scanner(content, most_bytes).objects(), 1):
        if found > MOST_OBJECTS:
            detail = f"there are more events than the limit of {MOST_OBJECTS:,}"
            raise Unreadable(detail, each.line)
        yield each
    if not found:
        raise Unreadable("the file is empty", 1)


def decode_whole(content: bytes, shape: type[T]) -> T:
    """For a file that is one document, such as evidence. Raises `ValueError`."""
    if sum(map(content.count, b",[{")) > MOST_VALUES:
        raise Unreadable(f"the file has more values than the limit of {MOST_VALUES:,}")
    try:
        return msgspec.json.decode(content, type=shape)
    except RecursionError:
        raise Unreadable("the JSON is nested too deeply") from None


def _refuse_fraction(literal: str) -> NoReturn:
    raise Unreadable(f"the number {literal[:40]} is not written as an integer")


def _without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        key = next(key for key, _ in pairs if members.pop(key, pairs) is pairs)
        raise Unreadable(f"duplicate key {key[:40]!r}: programs differ on which value counts")
    return members


def _check_limits(value: object, depth: int = 1) -> None:
    if isinstance(value, dict | list):
        if depth > MOST_DEPTH:
            raise Unreadable(_TOO_DEEP)
        for each in value.values() if isinstance(value, dict) else value:
            _check_limits(each, depth + 1)
    elif isinstance(value, int) and abs(value) > MOST_INTEGER:
        raise Unreadable(_TOO_GREAT)


_parse = json.JSONDecoder(
    object_pairs_hook=_without_duplicates,
    parse_float=_refuse_fraction,
    parse_constant=_refuse_fraction,
).raw_decode
_encode = msgspec.json.Encoder().encode


class _Scanner:
    """It holds only a window of the text, a little longer than the longest object may be."""

    def __init__(self, content: bytes, most_bytes: int) -> None:
        self._text = io.TextIOWrapper(io.BytesIO(content), "utf-8", "surrogateescape")
        self._most_bytes = most_bytes
        self._window = ""
        self._place = 0
        self._line = 1
        self._is_last_window = False

    def objects(self) -> Iterator[Scanned]:
        while character := self._peek():
            if character == "[":
                yield from self._array()
            else:
                yield self._object(character)

    def _array(self) -> Iterator[Scanned]:
        self._place += 1
        if self._peek() == "]":
            raise Unreadable("the list is empty: it holds no events", self._line)
        while True:
            yield self._object(self._peek())
            if (character := self._peek()) not in (",", "]"):
                self._refuse("a comma or the end of the list")
            self._place += 1
            if character == "]":
                return

    def _object(self, first_character: str) -> Scanned:
        if first_character != "{":
            self._refuse("an event, which is a JSON object")
        line, start = self._line, self._place
        try:
            value, self._place = _parse(self._window, start)
            text = _encode(value)
            brackets = text.count(b"{") + text.count(b"[")
            if brackets > MOST_DEPTH or _LONG_NUMBER in text.translate(_AS_SHAPES):
                _check_limits(value)
        except (ValueError, RecursionError) as error:
            raise self._explained(error) from error
        if self._place - start > self._most_bytes or len(text) > self._most_bytes:
            raise self._too_large()
        self._line += self._window.count("\n", start, self._place)
        return Scanned(line, text)

    def _explained(self, error: ValueError | RecursionError) -> Unreadable:
        match error:
            case json.JSONDecodeError():
                return self._malformed(error)
            case Unreadable():
                detail = error.fault.detail
            case UnicodeError():
                detail = "a string holds half of a surrogate pair, or a byte that is not UTF-8"
            case RecursionError():
                detail = _TOO_DEEP
            case _:  # Python reads no integer of thousands of digits.
                detail = _TOO_GREAT
        return Unreadable(detail, self._line)

    def _malformed(self, error: json.JSONDecodeError) -> Unreadable:
        end = len(self._window.rstrip())
        has_run_out = error.msg.startswith("Unterminated") or end - error.pos < _LONGEST_TOKEN
        if error.pos - self._place > self._most_bytes or (has_run_out and not self._is_last_window):
            return self._too_large()
        line = self._line + self._window.count("\n", self._place, min(error.pos, end))
        began = "" if line == self._line else f", in the event that begins on line {self._line}"
        return Unreadable(f"the JSON is broken or cut short{began}: {error.msg}", line)

    def _too_large(self) -> Unreadable:
        detail = f"one JSON object is larger than the limit of {self._most_bytes // 2**10:,} KiB"
        return Unreadable(detail, self._line)

    def _refuse(self, expected: str) -> NoReturn:
        found = self._window[self._place : self._place + 40]
        if not found:
            detail = "the file is cut short in the middle of a list"
        elif found.startswith("<"):
            detail = "this is HTML or XML: an error page, or a page that is no table's link"
        elif found.startswith("HTTP/"):
            detail = "these are HTTP headers; save the answer's body alone"
        else:
            seen = found.splitlines()[0] or found[0]
            detail = f"expected {expected}, but found {seen!r}; only JSON is read, plain or gzipped"
        raise Unreadable(detail, self._line)

    def _peek(self) -> str:
        """Moves on to the next character that is not space. Empty at the end."""
        while True:
            space = _SPACE.match(self._window, self._place)
            end = space.end() if space else self._place
            self._line += self._window.count("\n", self._place, end)
            self._place = end
            if self._is_last_window or len(self._window) - end > self._most_bytes:
                return self._window[end : end + 1]
            more = self._text.read(self._most_bytes // 2)
            self._window, self._place = self._window[end:] + more, 0
            self._is_last_window = not more
