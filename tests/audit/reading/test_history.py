"""Files as people bring them."""

import bz2
import codecs
import gzip
import json
import random
import tracemalloc

import msgspec
import pytest

from drey.audit import verify
from drey.audit.reading import scanning
from drey.audit.reading.unpacking import MOST_BYTES
from drey.domain import limits
from drey.domain.table import commands
from drey.domain.terms import HOST
from tests.audit.forging import first, found, parsed, resealed, written
from tests.audit.tables import brief, give_up, started


def each(events, **how):
    return "".join(json.dumps(event, **how) + "\n" for event in events)


def plain(events):
    return each(events, ensure_ascii=False)


FORMS = {
    "CRLF": lambda e: written(e).replace(b"\n", b"\r\n"),
    "CR": lambda e: written(e).replace(b"\n", b"\r"),
    "a byte-order mark": lambda e: codecs.BOM_UTF8 + written(e),
    "joined parts with marks": lambda e: b"".join(codecs.BOM_UTF8 + written([x]) for x in e),
    "UTF-16 from PowerShell": lambda e: plain(e).replace("\n", "\r\n").encode("utf-16"),
    "UTF-16, big-endian": lambda e: codecs.BOM_UTF16_BE + plain(e).encode("utf-16-be"),
    "UTF-16 with no mark": lambda e: plain(e).encode("utf-16-le"),
    "UTF-32": lambda e: plain(e).encode("utf-32"),
    "blank lines": lambda e: b"\n \n" + written(e).replace(b"\n", b" \n\t\n"),
    "no last newline": lambda e: written(e).rstrip(),
    "no newlines": lambda e: written(e).replace(b"\n", b""),
    "reordered keys": lambda e: each(e, sort_keys=True, separators=(",", ":")).encode(),
    "escaped Unicode": lambda e: each(e, separators=(",", ":")).encode(),
    "escaped letters": lambda e: written(e).replace(b"table_", b"\\u0074able_"),
    "jq .": lambda e: each(e, indent=2, ensure_ascii=False).encode(),
    "jq -s": lambda e: plain([e]).replace(", {", ",\n  {").encode(),
    "jq -sc": lambda e: written([e]),
    "gzip": lambda e: gzip.compress(written(e)),
    "gzip in parts": lambda e: gzip.compress(written(e[:5])) + gzip.compress(written(e[5:])),
    "gzip of UTF-16": lambda e: gzip.compress(each([e], indent=4).encode("utf-16")),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_reformatted_file_gets_the_same_verdict(form):
    events = parsed(brief())
    assert verify(FORMS[form](events)) == verify(brief().history())
    chat = first(events, "chat_sent")
    chat["data"]["text"] += "!"
    assert found(verify(FORMS[form](events))) == ("failed", chat["version"], "chain")


@pytest.mark.parametrize("form", ["CRLF", "jq .", "escaped Unicode"])
def test_chat_that_looks_like_json_or_a_line_break_is_only_text(form):
    local = started("nuts")
    for text in [
        '}]"\\',
        "[" * 200,
        ":12345678901234567890",
        "\u2028\ufeff",
        "🌰" * limits.CHAT_LENGTH,
    ]:
        local.submit(commands.Chat(HOST, text))
    assert verify(give_up(local).history()).verdict == "sound"
    assert verify(FORMS[form](parsed(local))).verdict == "sound"


def test_a_fault_is_placed_on_the_line_where_its_event_begins():
    events = parsed(brief())
    events[2]["at"] += 1
    assert verify(FORMS["jq ."](events)).fault.line == each(events[:2], indent=2).count("\n") + 1
    assert verify(FORMS["blank lines"](events)).fault.line == 7
    assert verify(FORMS["CR"](events)).fault.line == 3


def on_line_3(old, new):
    lines = brief().history().splitlines(keepends=True)
    assert old in lines[2]
    return b"".join([*lines[:2], lines[2].replace(old, new), *lines[3:]])


def with_terms(**terms):
    events = parsed(brief())
    events[0]["data"].update(terms)
    return resealed(events)


def up_to_line_3():
    return b"".join(brief().history().splitlines(keepends=True)[:3])


MISTAKES = {
    "an empty file": (lambda: b"", 1, "empty"),
    "an empty list": (lambda: b"\n[ ]", 2, "empty"),
    "a cut line": (lambda: up_to_line_3()[:-30], 3, "cut short"),
    "a cut list": (lambda: b"[" + up_to_line_3().replace(b"\n", b",\n").rstrip(), 3, "cut short"),
    "a cut gzip": (lambda: gzip.compress(up_to_line_3()[:-9])[:-8], 3, "gzip file is cut short"),
    "a damaged gzip": (lambda: b"\x1f\x8b" + bytes(30), 1, "gzip file is damaged"),
    "cut UTF-16": (lambda: up_to_line_3().decode().encode("utf-16")[:-9], 3, "cut short"),
    "a line that lost its end": (lambda: on_line_3(b'"}\n', b"\n"), 3, "broken or cut short"),
    "a line that lost its brace": (lambda: on_line_3(b"}\n", b"\n"), 4, "begins on line 3"),
    "bzip2": (lambda: bz2.compress(b"{}"), 1, "only JSON is read, plain or gzipped"),
    "gzip twice": (lambda: gzip.compress(gzip.compress(b"{}")), 1, "gzipped twice"),
    "filtered events": (
        lambda: msgspec.json.Encoder().encode_lines(brief().seen_by(0)),
        1,
        "filtered",
    ),
    "a page": (lambda: msgspec.json.encode({"items": brief().seen_by(0) * 99}), 1, "filtered"),
    "a list of keys": (lambda: b'{"items":[{"public_key":"ab"}]}', 1, "which --key takes"),
    "the lobby": (lambda: b'{"items":[{"id":"x"}],"next":null}', 1, "a page of a list"),
    "an admission": (lambda: b'{"token":"t","table":{}}', 1, "a view of a table"),
    "a reformatted backup": (lambda: b'{"format": 1, "type": "drey_backup"}', 1, "a backup"),
    "a stream": (lambda: b"id: 1\ndata: {}\n\n", 1, "filtered"),
    "a view": (lambda: msgspec.json.encode(brief().view(0)), 1, "a view of a table"),
    "an error page": (lambda: b"\n<!DOCTYPE html><h1>502</h1>", 2, "error page"),
    "a problem": (lambda: b'{"status":409,"detail":"not over"}', 1, "409: not over"),
    "headers": (lambda: b"HTTP/1.1 200 OK\r\n\r\n" + brief().history(), 1, "HTTP headers"),
    "plain text": (lambda: b"Bad Gateway\n", 1, "found 'Bad Gateway'"),
    "other JSON": (lambda: b'{"name":"x"}', 1, "no history"),
    "text after the end": (lambda: up_to_line_3() + b"$ ", 4, "expected an event"),
    "a newer format": (lambda: b'{"type":"table_created","data":{"format":99}}', 1, "upgrade"),
    "newer rules": (lambda: with_terms(rules=99), 1, "no rules version 99"),
    "another game": (lambda: with_terms(game="chess"), 1, "no game 'chess'"),
    "a duplicate key": (
        lambda: on_line_3(b'"seat":1', b'"seat":2,"seat":1'),
        3,
        "duplicate key 'seat'",
    ),
    "a disguised duplicate": (
        lambda: on_line_3(b'"at"', b'"\\u0061t":0,"at"'),
        3,
        "duplicate key 'at'",
    ),
    "a float": (
        lambda: on_line_3(b'"seat":1', b'"seat":1.0'),
        3,
        "1.0 is not written as an integer",
    ),
    "NaN": (lambda: on_line_3(b'"seat":1', b'"seat":NaN'), 3, "NaN"),
    "a vast integer": (lambda: on_line_3(b'"seat":1', b'"seat":%d' % 2**53), 3, "beyond"),
    "5,000 digits": (lambda: on_line_3(b'"seat":1', b'"seat":' + b"9" * 5000), 3, "beyond"),
    "Latin-1": (lambda: on_line_3(b"Passer", b"P\xe4sser"), 3, "0xE4 is not UTF-8"),
    "half a surrogate": (lambda: on_line_3(b"Passer", b"\\ud83d"), 3, "surrogate"),
    "deep nesting": (lambda: on_line_3(b"false", b"[" * 40 + b"]" * 40), 3, "nested deeper"),
    "endless nesting": (lambda: b'{"a":' * 10**6, 1, "nested deeper"),
    "a vast event": (lambda: on_line_3(b"Passer", b"x" * 70_000), 3, "limit of 64 KiB"),
    "a vast event on many lines": (
        lambda: on_line_3(b"false", b"[" + b"1,\n" * 30_000),
        3,
        "64 KiB",
    ),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_named_with_its_line(mistake):
    content, line, words = MISTAKES[mistake]
    report = verify(content())
    assert (report.verdict, report.fault.line) == ("unreadable", line)
    assert words in report.fault.detail


def test_a_file_cut_anywhere_says_so_and_never_passes():
    history = brief("truffles").history().rstrip()
    for end in range(1, len(history), 23):
        assert "cut short" in verify(history[:end]).fault.detail, end


BOMBS = {
    "gzip": (lambda: gzip.compress(bytes(2**20)) * 4096, "limit of 64 MiB"),
    "gzip in gzip": (lambda: gzip.compress(gzip.compress(bytes(2**20)) * 4096), "gzipped twice"),
    "newlines": (lambda: b"\n" * MOST_BYTES, "empty"),
    "small lists": (lambda: b'{"a":[' + b"[]," * (MOST_BYTES // 4), "limit of 64 KiB"),
}


@pytest.mark.parametrize("bomb", BOMBS)
def test_a_bomb_is_refused_in_bounded_memory(bomb):
    make, words = BOMBS[bomb]
    content = make()
    tracemalloc.start()
    try:
        assert words in verify(content).fault.detail
        assert tracemalloc.get_traced_memory()[1] < 1.5 * MOST_BYTES
    finally:
        tracemalloc.stop()


def test_a_file_past_the_limit_is_not_read_to_its_end(tmp_path):
    with (tmp_path / "vast").open("wb") as file:
        file.truncate(2**36)
    assert "limit of 64 MiB" in verify(tmp_path / "vast").fault.detail


def test_too_many_events_are_refused(monkeypatch):
    monkeypatch.setattr(scanning, "MOST_OBJECTS", 10)
    fault = verify(brief().history()).fault
    assert (fault.line, fault.detail) == (11, "there are more events than the limit of 10")


SPLINTERS = [
    *(bytes([byte]) for byte in b'{}[]",:\\\n\r\t -.e019\x00\x1b\x80\xff'),
    *(b"null", b"true", b"\\u0000", b"\\ud800", b"1e999", b'"salt":1,', codecs.BOM_UTF8),
]


def mangled(content, dice):
    for _ in range(dice.randint(1, 3)):
        start, other = dice.randrange(len(content) + 1), dice.randrange(len(content) + 1)
        piece = dice.choice([b"", dice.choice(SPLINTERS), content[other : other + 60]])
        content = content[:start] + piece + content[start + dice.choice([0, 1, 1, 9, 500]) :]
    return content


def as_json_sees_it(content):
    if content.startswith(b"\x1f\x8b"):
        return as_json_sees_it(gzip.decompress(content))
    text, values = content.decode(json.detect_encoding(content)), []
    while text := text.lstrip(" \t\r\n\ufeff"):
        value, end = json.JSONDecoder().raw_decode(text)
        values += value if isinstance(value, list) else [value]
        text = text[end:]
    return values


@pytest.mark.parametrize(
    "form", ["no last newline", "jq .", "jq -s", "gzip", "UTF-16 from PowerShell"]
)
def test_a_mangled_file_raises_nothing_and_passes_only_if_it_still_says_the_same(form):
    events, dice = parsed(brief("truffles")), random.Random(form)
    content, verdicts = FORMS[form](events), set()
    for _ in range(300):
        trial = mangled(content, dice)
        report = verify(trial)
        verdicts.add(report.verdict)
        if report.verdict == "sound":
            assert as_json_sees_it(trial) == events
        else:
            assert report.fault.line, trial
    assert "unreadable" in verdicts
