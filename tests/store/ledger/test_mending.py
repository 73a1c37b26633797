"""Nothing false is signed, served or backed up, whichever part of the ledger is damaged."""

import asyncio

import pytest

from drey.domain.ledger.entries import encode_entry, entries_of
from drey.domain.ledger.merkle import leaf_hash, root_of
from drey.domain.ledger.tiles import ENTRIES, Tile
from drey.store.backup.archiving import Archiver
from drey.store.errors import LedgerDamaged
from drey.store.redis import keys
from tests.store.ledger.test_ledger import all_entries, results
from tests.store.playing import caught_up, exported, reindexed, restored, started

pytestmark = pytest.mark.anyio


def flip(key, field, at=-1, bits=1):
    def spoil(raw):
        content = bytearray(raw.hget(key, field))
        content[at] ^= bits
        raw.hset(key, field, bytes(content))

    return spoil


DERIVED = {
    "a hash at the edge": flip(keys.LEDGER_TILES, "tile/0/001"),
    "a hash in a full tile": flip(keys.LEDGER_TILES, "tile/0/000"),
    "a hash above": flip(keys.LEDGER_TILES, "tile/1/000"),
    "a tile of hashes": lambda raw: raw.hdel(keys.LEDGER_TILES, "tile/0/001"),
    "the root": flip(keys.LEDGER_HEAD, "root"),
    "a size too small": flip(keys.LEDGER_HEAD, "size", 0),
    "a size too large": lambda raw: raw.hset(keys.LEDGER_HEAD, "size", 10**15),
    "a size that is no number": flip(keys.LEDGER_HEAD, "size", 0, 0x80),
    "the head": lambda raw: raw.delete(keys.LEDGER_HEAD),
    "the places": lambda raw: raw.delete(keys.LEDGER_PLACES),
}
OF_ENTRIES = {
    "a letter": flip(keys.LEDGER_TILES, "tile/entries/000", 30),
    "a length": flip(keys.LEDGER_TILES, "tile/entries/000", 0),
    "all tiles": lambda raw: raw.delete(keys.LEDGER_TILES),
}


@pytest.mark.parametrize("damage", DERIVED)
@pytest.mark.parametrize("grows_first", [False, True])
async def test_what_is_derived_is_rebuilt_before_it_is_signed_or_served(
    store, other, raw, damage, grows_first
):
    await store.ledger.enter(entries := results(300), "origin")
    DERIVED[damage](raw)
    if grows_first:
        await other.ledger.enter(results(2, 299), "origin")
        entries += results(1, 300)
    hashes = [*map(leaf_hash, entries)]
    checkpoint = await other.ledger.checkpoint()
    assert (checkpoint.size, checkpoint.root) == (len(entries), root_of(hashes))
    assert await other.ledger.tile(Tile(0, 0)) == b"".join(hashes[:256])
    assert await all_entries(other) == entries


@pytest.mark.parametrize("damage", OF_ENTRIES)
async def test_entries_are_worked_out_from_their_tables_and_the_export_restores(
    store, other, raw, tmp_path, damage
):
    for _ in range(2):
        await (await started(store)).abandon(store)
    await caught_up(store)
    before = await all_entries(store)
    OF_ENTRIES[damage](raw)
    assert (await exported(other, tmp_path / "backup")).faults == []
    raw.flushall()
    assert (await restored(other, tmp_path / "backup")).faults == []
    assert await all_entries(other) == before


@pytest.mark.parametrize("damage", OF_ENTRIES)
async def test_entries_without_tables_keep_the_earlier_backup_which_mends_them(
    store, other, raw, tmp_path, damage
):
    await store.ledger.enter(results(300), "origin")
    await exported(store, path := tmp_path / "backup")
    good = path.read_bytes()
    await started(store)
    await caught_up(store)
    before = await all_entries(store)
    OF_ENTRIES[damage](raw)
    with pytest.raises(LedgerDamaged):
        await other.ledger.tile(Tile(ENTRIES, 0))
    assert "`drey import` a backup" in (await exported(other, path)).faults[0]
    assert path.read_bytes() == good
    assert (await restored(other, path)).faults == []
    assert await all_entries(other) == before


async def test_the_tiles_in_an_archive_are_found_by_all_and_mended_too(open_store, raw, tmp_path):
    store = await open_store(archive_dir=str(tmp_path / "archive"))
    await store.ledger.enter(results(300), "origin")
    await (await started(store)).abandon(store)
    await caught_up(store)
    assert await Archiver(store).move_due(2**60) == 1
    before = await all_entries(store)
    hashes = tmp_path / "archive/.ledger/tile/0/000"
    sound = hashes.read_bytes()
    hashes.write_bytes(sound[::-1])

    untold = await open_store()
    assert (await reindexed(untold)).faults == []
    assert (await exported(untold, tmp_path / "backup")).faults == []
    await caught_up(untold)
    await Archiver(untold).move_due(2**60)
    assert hashes.read_bytes() == sound
    raw.flushall()
    await restored(untold, tmp_path / "backup")
    assert await all_entries(untold) == before


async def test_an_entry_that_is_changed_in_the_queue_is_never_hashed(
    store, other, raw, monkeypatch
):
    over = await (await started(store)).abandon(store)
    entries = [*map(encode_entry, entries_of(over.table))]
    monkeypatch.setattr(store.ledger, "seal", lambda: asyncio.sleep(0))  # It dies before that.
    await store.ledger.enter(entries, "origin")
    raw.lset(keys.LEDGER_QUEUE, 1, entries[1].replace(b"truffles", b"trufflez"))
    await other.ledger.seal()
    assert await all_entries(other) == entries
    assert not raw.exists(keys.LEDGER_QUEUE_DIGESTS)
