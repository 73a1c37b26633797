"""Reads what a player kept from the time of play: keys, receipts, saved events and proofs."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple, Self

import msgspec

from drey.audit.reading.history import STREAM, error_told
from drey.audit.reading.scanning import MOST_EVENT_BYTES, MOST_OBJECTS, scan
from drey.audit.report import Unreadable
from drey.domain.ledger.checkpoints import VerifierKey
from drey.domain.ledger.entries import Closed, Opened, decode_entry
from drey.domain.ledger.proofs import Proof
from drey.domain.record.events import canonical
from drey.domain.record.signing import KEY_BYTES
from drey.domain.terms import Seat

MOST_PAGE_BYTES = 8 * 2**20

_KEY = re.compile(f"[0-9a-f]{{{2 * KEY_BYTES}}}")
_KEYS_ARE = f"a key is {2 * KEY_BYTES} hex digits, or a file of them as GET /v1/keys lists them"
_RECEIPT = re.compile(r"([1-9][0-9]{0,15}):([0-9a-f]{64})")
_STREAM_FRAMING = re.compile(
    rb"^(?:\xef\xbb\xbf)?(?:data:|(?:id|event|retry|):[^\n]*+)", re.MULTILINE
)


class KeptCut(NamedTuple):
    table: str
    seat: Seat
    entropy: str


class Receipt(NamedTuple):
    """The `version` and `head` of a view that was seen during play.

    A deal receipt is of the view that asked a seat to reveal, and has that seat's `cut`.
    """

    version: int
    hash: str
    cut: KeptCut | None = None

    @classmethod
    def parse(cls, text: str) -> Self:
        found = _RECEIPT.fullmatch(text.strip().lower())
        if not found:
            raise ValueError(
                "a receipt is VERSION:HASH, a view's `version` and its 64-digit `head`,"
                " or a file that holds the view"
            )
        return cls(int(found[1]), found[2])


class Saved(NamedTuple):
    """One filtered event that a player kept, in canonical form."""

    version: int
    line: int
    text: bytes


def parse_key(text: str) -> str:
    if "+" in text:
        return VerifierKey.parse(text.strip()).public_key
    key = text.strip().lower()
    if not _KEY.fullmatch(key):
        raise ValueError(_KEYS_ARE)
    return key


def read_keys(content: bytes) -> list[str]:
    """Takes the answer of `/v1/keys` or of `/v1/ledger`, or the keys alone."""
    member = "verifier_key" if b'"verifier_key"' in content else "public_key"
    keys = [parse_key(each) for each in _picked(content, member)]
    if not keys:
        raise ValueError("the file holds no keys")
    return keys


def read_receipts(content: bytes) -> list[Receipt]:
    """Takes deal receipts, saved views, or VERSION:HASH alone."""
    receipts = [Receipt.parse(each) for each in _picked(content, "version", "head")]
    if b"{" in content:
        kept = (_kept_cut(item, line) for line, item in _items(content))
        receipts = [each._replace(cut=cut) for each, cut in zip(receipts, kept, strict=True)]
    if not receipts:
        raise ValueError("the file holds no receipts")
    return receipts


def _kept_cut(item: dict[str, Any], line: int) -> KeptCut | None:
    if "entropy" not in item:
        return None
    table, seat, entropy = map(item.get, KeptCut._fields)
    if type(table) is not str or type(seat) is not int or type(entropy) is not str:
        detail = "a deal receipt has a `table` and `entropy` as text, and a `seat` as a number"
        raise Unreadable(detail, line)
    return KeptCut(table, seat, entropy)


def read_proofs(content: bytes) -> list[Proof]:
    """Takes answers of `/v1/tables/ID/proof`. Only their form is checked here."""
    proofs = [_proof(item, line) for line, item in _items(content)]
    if not proofs:
        raise Unreadable("the file holds no proofs", 1)
    return proofs


def read_checkpoints(content: bytes) -> list[str]:
    """Takes a signed note, with whatever ends of lines an editor gave it, or proofs."""
    text = content.decode(errors="replace").strip()
    if text.startswith(("{", "[")):
        return [proof.checkpoint for proof in read_proofs(content)]
    if len(text) > MOST_EVENT_BYTES:
        raise Unreadable(f"this is no checkpoint, which has {MOST_EVENT_BYTES >> 10} KiB at most")
    return ["".join(f"{line.rstrip()}\n" for line in text.splitlines())]


def _proof(item: Any, line: int) -> Proof:
    try:
        proof = msgspec.convert(item, Proof)
        VerifierKey.parse(proof.verifier_key)
        opened = decode_entry(proof.opened.entry.encode())
        closed = decode_entry(proof.closed.entry.encode()) if proof.closed else None
        if type(opened) is not Opened or (
            closed and (type(closed) is not Closed or closed.table_hash != opened.table_hash)
        ):
            raise ValueError("its entries are not the opening and the closing of one table")
    except (ValueError, RecursionError) as error:
        detail = f"this is no proof as /v1/tables/ID/proof gives them: {error}"
        raise Unreadable(detail, line) from error
    return proof


def _picked(content: bytes, *members: str) -> Iterator[str]:
    """These members of each object, joined by colons. A file with no object is a list of words."""
    if b"{" not in content:
        words = re.finditer(r'[^\s\ufeff",\[\]]+', content.decode(errors="replace"))
        yield from (word[0] for word in words)
        return
    for line, item in _items(content):
        record = item.get("table") if isinstance(item, dict) and "token" in item else item
        if not isinstance(record, dict) or not record.keys() >= {*members}:
            raise Unreadable(f"this has no `{'` and `'.join(members)}`", line)
        yield ":".join(str(record[member]) for member in members)


def read_seen(content: bytes) -> list[Saved]:
    """Takes filtered events, pages of them, or a capture of the event stream."""
    if STREAM.match(content):
        # Leaves the data of server-sent events, each on the line where it stood.
        content = _STREAM_FRAMING.sub(b"", content, count=4 * MOST_OBJECTS)
    saved = sorted(_saved(event, line) for line, event in _items(content))
    if not saved:
        raise Unreadable("the file holds no events", 1)
    return saved


def _saved(event: Any, line: int) -> Saved:
    version = event.get("version") if isinstance(event, dict) else None
    if type(version) is not int or version < 1 or not event.keys() >= {"type", "data", "hash"}:
        raise Unreadable("this is not an event with a version, type, data and hash", line)
    if "salt" in event:
        raise Unreadable("this is a history, not the filtered events that a player saw", line)
    event.pop("text", None)  # Words are no part of the record, and change between releases.
    return Saved(version, line, canonical(event))


def _items(content: bytes) -> Iterator[tuple[int, Any]]:
    """Each object with its line, and in a page's place each of its items."""
    for each in scan(content, MOST_PAGE_BYTES):
        value = msgspec.json.decode(each.text)
        if error := error_told(value):
            raise Unreadable(error, each.line)
        items = value.get("items")
        yield from ((each.line, item) for item in (items if isinstance(items, list) else [value]))
