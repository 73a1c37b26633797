"""Reads the evidence that the page saves: a history, and all that its player kept, in one file."""

import re
from typing import Any

import msgspec
from msgspec import Raw, Struct

from drey.audit.reading.kept import Receipt, Saved, read_proofs, read_receipts, read_seen
from drey.audit.report import Unreadable
from drey.domain.ledger.proofs import Proof
from drey.domain.terms import Seat

# No history holds this, as a quote within a string is escaped.
_MARKER = re.compile(rb'[{,]\s*"drey_evidence"\s*:')


class SentMove(Struct, frozen=True):
    ply: int
    move: dict[str, Any]


class LostTable(Struct, frozen=True):
    """A table at which the player revealed, and in whose place this one may have been dealt."""

    table: str
    why: str


class _File(Struct, frozen=True):
    drey_evidence: int
    table: str
    history: str | None = None
    seat: Seat | None = None
    pledge: str | None = None
    moves: tuple[SentMove, ...] = ()
    lost: tuple[LostTable, ...] = ()
    receipts: tuple[Raw, ...] = ()
    seen: tuple[Raw, ...] = ()
    proofs: tuple[Raw, ...] = ()


class Evidence(Struct, frozen=True):
    """`pledge` and `moves` are those of `seat` that the server accepted."""

    table: str
    history: bytes
    seat: Seat | None
    pledge: str | None
    moves: tuple[SentMove, ...]
    lost: tuple[LostTable, ...]
    receipts: tuple[Receipt, ...]
    seen: tuple[Saved, ...]
    proofs: tuple[Proof, ...]


def read_evidence(content: bytes) -> Evidence | None:
    """None for any other file. Its `keys` are passed over, since a file cannot vouch for itself."""
    if b'"drey_evidence"' not in content or not _MARKER.search(content):
        return None
    try:
        file = msgspec.json.decode(content.removeprefix(b"\xef\xbb\xbf"), type=_File)
        receipts = read_receipts(b"\n".join(file.receipts)) if file.receipts else ()
        seen = read_seen(b"\n".join(file.seen)) if file.seen else ()
        proofs = read_proofs(b"\n".join(file.proofs)) if file.proofs else ()
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"this is no evidence as the page saves it: {error}") from error
    if file.drey_evidence != 1:
        raise Unreadable(f"this evidence is in format {file.drey_evidence}, from a newer Drey")
    if file.history is None:
        raise Unreadable(
            "this evidence holds no history, as the server withheld it;"
            " its `proofs` show whether the server had signed that the table was opened"
        )
    return Evidence(
        table=file.table,
        history=file.history.encode(),
        seat=file.seat,
        pledge=file.pledge,
        moves=file.moves,
        lost=file.lost,
        receipts=tuple(receipts),
        seen=tuple(seen),
        proofs=tuple(proofs),
    )
