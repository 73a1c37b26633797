"""Where each table's entries are in the ledger. It is also what keeps one from entering twice."""

from collections.abc import AsyncIterator

from drey.domain.ledger.entries import Closed, decode_entry
from drey.store.redis import keys
from drey.store.redis.link import Link, pairs


def place_name(content: bytes) -> bytes:
    """What an entry's place is stored under. A table has one entry of each type."""
    entry = decode_entry(content)
    return place_names(entry.table_hash)[isinstance(entry, Closed)]


def place_names(hashed_id: str) -> tuple[bytes, bytes]:
    """Those of a table's opening and closing."""
    return bytes.fromhex(hashed_id) + b"o", bytes.fromhex(hashed_id) + b"c"


async def all_places(link: Link) -> dict[bytes, bytes]:
    found: dict[bytes, bytes] = {}
    cursor = None
    while cursor != b"0":
        cursor, flat = await link.call("HSCAN", keys.LEDGER_PLACES, cursor or 0, "COUNT", 1000)
        found.update(pairs(flat))
    return found


async def mend_places(
    link: Link, stored: dict[bytes, bytes], bundles: AsyncIterator[list[bytes]]
) -> None:
    """`bundles` are the ledger's, once it has published all that was queued before `stored`."""
    true: dict[bytes, bytes] = {}
    async for entries in bundles:
        for name in map(place_name, entries):
            place = b"%d" % len(true)
            true[name + place if name in true else name] = place
    # Removed first, or the count could be right while a place is still missing.
    for name in stored.keys() - true.keys():
        await link.call("HDEL", keys.LEDGER_PLACES, name)
    wrong = [part for place in true.items() - stored.items() for part in place]
    for at in range(0, len(wrong), 1024):
        await link.call("HSET", keys.LEDGER_PLACES, *wrong[at : at + 1024], durable=True)
