"""The checks of a ledger entry that need no history."""

import re

import msgspec

from drey.audit.reading.links import TABLE_ID
from drey.audit.reading.scanning import MOST_INTEGER
from drey.audit.report import Unreadable
from drey.domain.catalog import GAMES
from drey.domain.ledger.entries import Closed, LedgerEntry, decode_entry, table_hash
from drey.domain.record.events import canonical

_MOST_SEATS = 50
"""Far more than any game has, and few enough to be rated at once."""


def entry_in(content: bytes) -> LedgerEntry | str:
    """The entry, or what is wrong with it."""
    try:
        entry = decode_entry(content)
        if canonical(msgspec.json.decode(content)) != content:
            return "is not in canonical form, so programs may read it differently"
    except (ValueError, RecursionError) as error:
        return f"is no entry: {error}"
    if not 0 <= (entry.ended_at if isinstance(entry, Closed) else entry.created_at) <= MOST_INTEGER:
        return "has a time that no history can have"
    rated = entry.rated if isinstance(entry, Closed) else ()
    if entry.table is None:
        is_rated = rated if isinstance(entry, Closed) else entry.players
        return "is of a rated table, and withholds its id" if is_rated else entry
    if not re.fullmatch(TABLE_ID, entry.table) or table_hash(entry.table) != entry.table_hash:
        return "names a table that is not the one of its `table_hash`"
    if len(rated) > _MOST_SEATS:
        return "has more seats than any table"
    handles = [seat.handle for seat in rated if seat.handle]
    if len(set(handles)) < len(handles) or any(seat.rank > len(rated) for seat in rated):
        return "seats a player twice, or ranks one below the last"
    return entry


def require_known(entry: LedgerEntry, index: int) -> None:
    """Ratings from a level that this Drey cannot place would be wrong from here on.

    Those of a game that it lacks go unchecked, and the levels of one from outside are not fitted.
    """
    game = GAMES.get(entry.game)
    if not isinstance(entry, Closed) or game is None or game.package:
        return
    for seat in entry.rated:
        if seat.level and (seat.bot_version or 0) > game.bot_version:
            detail = f"entry {index:,} rates a bot that is newer than this Drey"
            raise Unreadable(f"{detail}; upgrade Drey to go on")
