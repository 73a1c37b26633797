import asyncio
import hashlib
import json
from functools import partial

import pytest
import rfc8785

from drey.domain.ledger.checkpoints import open_checkpoint
from drey.domain.ledger.entries import Closed, RatedSeat, decode_entry, encode_entry, table_hash
from drey.domain.ledger.merkle import leaf_hash, root_of
from drey.domain.ratings.fold import rate
from drey.domain.record.facts import Identity
from drey.domain.record.signing import ServerKey
from drey.domain.refusals import Refusal
from drey.domain.table import commands
from drey.store.backup import archiving
from drey.store.backup.archiving import Archiver
from drey.store.backup.tally import Tally
from drey.store.redis import keys
from tests.store.playing import KEY, caught_up, exported, reindexed, restored, started, waiting

pytestmark = pytest.mark.anyio


def results(count, first=0):
    """Rated games among seven players."""
    return [
        encode_entry(
            Closed(
                game="nuts",
                table_hash=table_hash(str(n)),
                head="0" * 64,
                ended_at=n,
                rated=(
                    RatedSeat(1, True, f"p{n % 3}", "person"),
                    RatedSeat(2, False, f"q{n % 4}", "program"),
                ),
            )
        )
        for n in range(first, first + count)
    ]


async def all_entries(store):
    size = (await store.ledger.checkpoint()).size
    return [entry async for some in store.ledger.entries(0, size) for entry in some]


async def standings(store):
    return (await store.ratings.ranked("nuts", None, "", 100)).standings


async def test_a_table_is_opened_and_closed_once_and_only_a_listed_one_is_named(store):
    private, listed = await started(store), await started(store, listed=True)
    await (await waiting(store)).abandon(store)
    await private.play_out(store)
    await caught_up(store)
    await reindexed(store)
    await caught_up(store)
    contents = await all_entries(store)
    by_table = {(entry.table_hash, type(entry)): entry for entry in map(decode_entry, contents)}
    assert len(contents) == len(by_table) == 3
    assert (
        by_table[hashlib.sha256(private.id.encode()).hexdigest(), Closed].head == private.table.head
    )
    assert private.id.encode() not in b"".join(contents)
    assert {entry.table for entry in by_table.values()} == {None, listed.id}
    assert all(rfc8785.dumps(json.loads(content)) == content for content in contents)


async def test_only_a_rated_table_names_its_players(store):
    ann = Identity("Ann", "person")
    for rated in (False, True):
        made = await store.referee.create(
            commands.Create(
                table="", game="nuts", seats=2, name="A", player=ann, rated=rated, start="now"
            )
        )
        await store.referee.submit(made.table.id, made.token, commands.Resign)
        await caught_up(store)
    assert [b"Ann" in content for content in await all_entries(store)] == [False, False, True, True]
    standing = (await store.ratings.of("Ann"))["nuts"]
    assert (standing.games, standing.against["medium"].losses) == (1, 1)
    assert standing.rating < 1500


async def test_racing_processes_publish_one_order_and_rate_each_result_once(store, other):
    async def enter(each, first):
        await each.ledger.enter(results(60, first), "origin")
        await each.ratings.catch_up()
        return await each.ledger.checkpoint()

    seen = await asyncio.gather(
        *(enter(s, first) for first in range(0, 600, 40) for s in (store, other))
    )
    entries = await all_entries(store)
    assert sorted(entries) == sorted(results(620))
    for checkpoint in seen:
        assert checkpoint.root == root_of([*map(leaf_hash, entries[: checkpoint.size])])
    expected = {}
    for entry in entries:
        rate(expected, decode_entry(entry))
    assert await standings(other) == {handle: games["nuts"] for handle, games in expected.items()}


async def test_a_proof_outlasts_archiving_and_a_new_key(open_store, raw, tmp_path, monkeypatch):
    monkeypatch.setattr(archiving, "_FOLLOWERS_SECONDS", 0)
    store = await open_store(archive_dir=str(tmp_path))
    party = await (await started(store)).abandon(store)
    archive = partial(Archiver(store).move_all, 2**60)
    await archive(Tally())
    assert raw.exists(keys.stream(party.id)), "no follower has passed its end"
    await caught_up(store)
    await store.ledger.enter(results(300), "unused")
    await archive(Tally())
    assert not raw.exists(keys.stream(party.id))
    assert sorted(raw.hkeys(keys.LEDGER_TILES)) == [
        b"tile/0/001",
        b"tile/1/000",
        b"tile/entries/001",
    ]

    new_key = ServerKey(bytes(32))
    later = await open_store(key=new_key, retire_key=KEY.public_key, archive_dir=str(tmp_path))
    proof = await later.proofs.proof(party.table)
    checkpoint, _ = open_checkpoint(proof.checkpoint, [new_key.public_key])
    assert checkpoint == await store.proofs.checkpoint()
    assert proof.opened.is_under(checkpoint)
    assert proof.closed.is_under(checkpoint)
    assert decode_entry(proof.closed.entry.encode()).head == party.table.head


async def test_a_proof_waits_for_an_entry_even_if_no_milestone_was_written(store, raw):
    with pytest.raises(Refusal, match="when it starts"):
        await store.proofs.proof((await waiting(store)).table)
    party = await started(store)
    raw.delete(keys.outbox(keys.shard_of(party.id)))
    async with store.following.running():
        proof = await store.proofs.proof(party.table)
    assert (proof.opened.index, proof.closed) == (0, None)


async def test_reindex_rebuilds_all_that_derives_from_the_entries(store, raw):
    await store.ledger.enter(results(600), "origin")
    await store.ratings.catch_up()

    def derived():
        hashes = keys.LEDGER_TILES, keys.LEDGER_PLACES, keys.STANDINGS
        return [*map(raw.hgetall, hashes), raw.zrange(keys.LEADERBOARDS, 0, -1)]

    live = derived()
    raw.delete(keys.LEDGER_PLACES)
    raw.hdel(keys.LEDGER_TILES, "tile/0/000", "tile/1/000")
    raw.hset(keys.LEDGER_TILES, "tile/0/002", "wrong")
    raw.zadd(keys.LEADERBOARDS, {"nuts/*/000000000.cheat": 0})
    tally = await reindexed(store)
    assert (derived(), tally.faults) == (live, [])

    raw.hset(keys.LEDGER_TILES, "tile/entries/000", live[0][b"tile/entries/001"])
    assert "the ledger is damaged" in (await reindexed(store)).faults[0]


async def test_a_backup_restores_the_same_ledger_and_never_replaces_another(store, raw, tmp_path):
    await store.ledger.enter(results(300), "origin")
    party = await started(store)
    await caught_up(store)
    before = await store.ledger.checkpoint(), await standings(store)
    await exported(store, path := tmp_path / "backup.gz")

    async def differences():
        tally = await restored(store, path)
        assert tally.faults == []
        return [warning for warning in tally.warnings if "ledger is kept" in warning]

    for had in (0, 270):
        raw.flushall()
        await store.ledger.enter(results(had), "origin")
        assert await differences() == []
        await caught_up(store)
        assert (await store.ledger.checkpoint(), await standings(store)) == before
    await party.abandon(store)
    await caught_up(store)
    assert await differences() == []
    assert (await store.ledger.checkpoint()).size == 302

    raw.flushall()
    await store.ledger.enter(results(2) + results(1, 999), "origin")
    [warning] = await differences()
    assert "from entry 2 on" in warning


async def test_a_ledger_keeps_the_name_that_it_began_with(open_store):
    named = await open_store(ledger_origin="club.example/v1/ledger")
    await started(named)
    await caught_up(named)
    assert (await (await open_store()).proofs.checkpoint()).origin == "club.example/v1/ledger"
