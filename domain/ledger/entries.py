"""What the ledger says of a table. Each entry follows from the table's history alone."""

import hashlib
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from drey.domain.record.events import canonical
from drey.domain.table.placings import placings
from drey.domain.table.state import Table
from drey.domain.terms import Level, Millis, PlayerKind

Hash = Annotated[str, Meta(pattern="^[0-9a-f]{64}$")]


class RatedSeat(Struct, frozen=True, omit_defaults=True):
    """How a player, or a built-in level, came out of a rated game. Ties have one `rank`."""

    rank: Annotated[int, Meta(ge=1)]
    won: bool
    handle: str | None = None
    kind: PlayerKind | None = None
    level: Level | None = None
    bot_version: int | None = None
    absent: bool = False
    """Whether the player lost without making a move."""


class _OfTable(Struct, frozen=True, omit_defaults=True, kw_only=True, tag_field="type"):
    game: str
    table_hash: Hash
    table: str | None = None
    """An id is an invitation, so it is given only if the table is listed or rated."""


class Opened(_OfTable, frozen=True, kw_only=True, tag="opened"):
    commitment: Hash
    created_at: Millis
    players: tuple[str, ...] = ()
    """Their handles, at a rated table."""


class Closed(_OfTable, frozen=True, kw_only=True, tag="closed"):
    head: Hash
    ended_at: Millis
    rated: tuple[RatedSeat, ...] = ()
    """By seat, if the table is rated and was not abandoned."""


LedgerEntry = Opened | Closed

_decoder: msgspec.json.Decoder[LedgerEntry] = msgspec.json.Decoder(LedgerEntry)


def table_hash(table_id: str) -> str:
    return hashlib.sha256(table_id.encode()).hexdigest()


def entries_of(table: Table) -> list[LedgerEntry]:
    """Those that are due so far. A table that never started has none."""
    if not table.has_started:
        return []
    game, hashed = table.terms.game, table_hash(table.id)
    shown = table.id if table.is_public else None
    seated = [occupant.player.handle for occupant in table.seats if occupant.player]
    opened = Opened(
        game=game,
        table_hash=hashed,
        table=shown,
        commitment=table.terms.commitment,
        created_at=table.created_at,
        players=tuple(seated if table.is_rated else ()),
    )
    if not table.is_over:
        return [opened]
    closed = Closed(
        game=game,
        table_hash=hashed,
        table=shown,
        head=table.head,
        ended_at=table.last_at,
        rated=_rated_seats(table) if table.is_rated else (),
    )
    return [opened, closed]


def encode_entry(entry: LedgerEntry) -> bytes:
    return canonical(entry)


def decode_entry(content: bytes) -> LedgerEntry:
    """Raises `ValueError`. Fields that a later version added are passed over."""
    return _decoder.decode(content)


def _rated_seats(table: Table) -> tuple[RatedSeat, ...]:
    # Entries never change, and those of tables that name no bot version were made without `absent`.
    notes_absence = bool(table.terms.bot_version)
    return tuple(
        RatedSeat(
            placing.rank,
            placing.won,
            placing.player.handle,
            placing.player.kind,
            absent=notes_absence and placing.absent,
        )
        if placing.player
        else RatedSeat(
            placing.rank, placing.won, level=placing.level, bot_version=placing.bot_version
        )
        for placing in placings(table)
    )
