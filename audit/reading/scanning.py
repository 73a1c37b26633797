"""Finds the JSON objects in a file however it is laid out, and refuses any that is ambiguous."""

import json
import re
from collections.abc import Iterator
from itertools import count
from typing import Any, NoReturn

import msgspec

from drey.audit.report import Unreadable

MOST_OBJECTS = 400_000
MOST_EVENT_BYTES = 64 * 2**10
MOST_DEPTH = 32
MOST_INTEGER = 2**53 - 1

_CUT_SHORT = "the file is cut short in the middle of an event"
# A byte-order mark counts as space, since joining files leaves one between objects.
_SPACE = re.compile(rb"(?:[ \t\r\n]++|\xef\xbb\xbf)*+")
_UP_TO_BRACKET = re.compile(rb'(?:[^"\[\]{}]++|"(?:[^"\\]++|\\.)*+")*+', re.DOTALL)
# Finds a number of 16 digits or more, at several times the speed of a pattern.
_AS_SHAPES = bytes.maketrans(b"123456789,[-", b"000000000:::")
_LONG_NUMBER = b":" + b"0" * 16


class Scanned(msgspec.Struct, frozen=True, gc=False):
    """One object as compact JSON, which every parser reads alike, and the line it began on.

    Parsed objects can take many times the room of their text, so only one is held at a time.
    """

    line: int
    text: bytes


def scan(content: bytes, most_bytes: int = MOST_EVENT_BYTES) -> Iterator[Scanned]:
    """Takes one object or more, in a row or in arrays. Each may be `most_bytes` long."""
    if lines := _compact_lines(content, most_bytes):
        yield from map(Scanned, count(1), lines)
        return
    found = 0
    for found, each in enumerate(_Scanner(content, most_bytes).objects(), 1):
        if found > MOST_OBJECTS:
            detail = f"there are more events than the limit of {MOST_OBJECTS:,}"
            raise Unreadable(detail, each.line)
        yield each
    if not found:
        raise Unreadable("the file is empty", 1)


def _refuse_fraction(literal: str) -> NoReturn:
    raise ValueError(f"the number {literal[:40]} is not written as an integer")


_decode_object = msgspec.json.Decoder(dict, float_hook=_refuse_fraction).decode
_encode = msgspec.json.Encoder().encode


def _compact_lines(content: bytes, most_bytes: int) -> list[bytes] | None:
    """The quick way for a file as a server writes it. Anything in doubt goes the slow way."""
    if content.count(b"\n") >= MOST_OBJECTS:
        return None
    lines = content.removesuffix(b"\n").split(b"\n")
    try:
        for line in lines:
            if len(line) > most_bytes or line.count(b"{") + line.count(b"[") > MOST_DEPTH:
                return None
            # A duplicate key would not survive the round trip.
            if _encode(_decode_object(line)) != line:
                return None
    except ValueError:
        return None
    return None if _LONG_NUMBER in content.translate(_AS_SHAPES) else lines


def _integer(literal: str) -> int:
    if len(literal) > len(str(-MOST_INTEGER)) or abs(int(literal)) > MOST_INTEGER:
        raise ValueError(f"the integer {literal[:40]} is beyond ±(2^53−1)")
    return int(literal)


def _without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        if key in members:
            raise ValueError(f"duplicate key {key[:40]!r}: programs differ on which value counts")
        members[key] = value
    return members


_parse_strictly = json.JSONDecoder(
    object_pairs_hook=_without_duplicates,
    parse_int=_integer,
    parse_float=_refuse_fraction,
    parse_constant=_refuse_fraction,
).decode


class _Scanner:
    def __init__(self, content: bytes, most_bytes: int) -> None:
        self._content = content
        self._most_bytes = most_bytes
        self._place = 0
        self._line = 1

    def objects(self) -> Iterator[Scanned]:
        while mark := self._next_mark():
            if mark == b"[":
                yield from self._array()
            else:
                yield self._object()

    def _array(self) -> Iterator[Scanned]:
        self._place += 1
        if self._next_mark() == b"]":
            raise Unreadable("the list is empty: it holds no events", self._line)
        while True:
            yield self._object()
            mark = self._next_mark()
            if mark not in (b",", b"]"):
                self._refuse("a comma or the end of the list")
            self._place += 1
            if mark == b"]":
                return

    def _object(self) -> Scanned:
        if self._next_mark() != b"{":
            self._refuse("an event, which is a JSON object")
        line, end = self._line, self._end_of_object()
        text = self._compacted(end)
        self._move_to(end)
        return Scanned(line, text)

    def _end_of_object(self) -> int:
        """Counts brackets, so that the limits hold before anything is parsed."""
        content, place, depth = self._content, self._place, 0
        limit = min(len(content), place + self._most_bytes)
        while place < limit and content[place] in b"[]{}":
            depth += 1 if content[place] in b"[{" else -1
            if depth == 0:
                return place + 1
            if depth > MOST_DEPTH:
                detail = f"the JSON is nested deeper than the limit of {MOST_DEPTH} levels"
                raise Unreadable(detail, self._line)
            place = _end_of(_UP_TO_BRACKET, content, place + 1, limit)
        raise self._unclosed(limit)

    def _unclosed(self, limit: int) -> Unreadable:
        text = self._content[self._place : limit].decode(errors="replace").rstrip()
        try:
            json.loads(text, parse_int=str)
        except json.JSONDecodeError as error:
            # An error on the last line of what was looked at is where that ran out, and no more.
            if "\n" in text[error.pos :]:
                return self._malformed(error)
        if limit == len(self._content):
            return Unreadable(_CUT_SHORT, self._line + text.count("\n"))
        detail = f"one JSON object is larger than the limit of {self._most_bytes // 2**10:,} KiB"
        return Unreadable(detail, self._line)

    def _compacted(self, end: int) -> bytes:
        piece = self._content[self._place : end]
        try:
            return _encode(_parse_strictly(piece.decode()))
        except json.JSONDecodeError as error:
            raise self._malformed(error) from error
        except UnicodeDecodeError as error:
            detail = f"byte 0x{piece[error.start]:02X} is not UTF-8; was the file saved anew?"
            raise Unreadable(detail, self._line + piece.count(b"\n", 0, error.start)) from error
        except UnicodeEncodeError as error:
            raise Unreadable("a string holds half of a surrogate pair", self._line) from error
        except ValueError as error:
            raise Unreadable(str(error), self._line) from error

    def _malformed(self, error: json.JSONDecodeError) -> Unreadable:
        line = self._line + error.lineno - 1
        began = "" if line == self._line else f", in the event that begins on line {self._line}"
        problem = f"{error.msg}: column {error.colno}"
        return Unreadable(f"the JSON is broken or cut short{began}: {problem}", line)

    def _refuse(self, expected: str) -> NoReturn:
        found = self._content[self._place : self._place + 40].decode(errors="replace")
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

    def _next_mark(self) -> bytes:
        self._move_to(_end_of(_SPACE, self._content, self._place, len(self._content)))
        return self._content[self._place : self._place + 1]

    def _move_to(self, place: int) -> None:
        self._line += self._content.count(b"\n", self._place, place)
        self._place = place


def _end_of(pattern: re.Pattern[bytes], content: bytes, start: int, limit: int) -> int:
    found = pattern.match(content, start, limit)
    return found.end() if found else start
