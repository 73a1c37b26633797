"""Damage to any one key stays small, and the manual's remedy undoes it."""

import hashlib
import inspect
import re
from itertools import product

import pytest

from drey.domain.ledger.entries import encode_entry, entries_of
from drey.domain.ledger.merkle import leaf_hash, root_of
from drey.store.ledger.entry_index import place_name
from drey.store.log.outboxes import OutboxEntry
from drey.store.redis import keys
from tests.store.club import Club, documented_keys, new_players, rated_game
from tests.store.playing import caught_up, exported, reindexed, restored, until_true

pytestmark = pytest.mark.anyio

DOCUMENTED = documented_keys()


def test_the_manual_has_a_row_for_every_key():
    named = [
        value for name, value in vars(keys).items() if name.isupper() and "CHANNEL" not in name
    ]
    samples = {"shard": 7, "kind": "table", "name": "idle", "part": "enters"}
    for name, key in inspect.getmembers(keys, inspect.isfunction):
        if not re.search("channel|pattern|shard_of|id_in|answer", name):
            named.append(
                key(*(samples.get(each, "x") for each in inspect.signature(key).parameters))
            )
    patterns = "|".join(pattern for pattern, _ in DOCUMENTED.values())
    named = [key for key in named if str(key).startswith("drey:")]
    assert len(named) > 40
    assert [key for key in named if not re.fullmatch(patterns, key)] == []


def flipped(value, bits):
    at = len(value) // 2
    return value[:at] + bytes([(value or b"0")[at] ^ bits]) + value[at + 1 :]


def spoil(raw, key, bits):
    """Flips bits of one byte in each value or member, or in a stream's middle entry."""
    match raw.type(key):
        case _ if not bits:
            raw.delete(key)
        case b"string":
            raw.set(key, flipped(raw.get(key), bits))
        case b"hash":
            field, value = max(raw.hgetall(key).items(), key=lambda pair: len(pair[1]))
            raw.hset(key, field, flipped(value, bits))
        case b"set":
            raw.sadd(key, flipped(raw.spop(key), bits))
        case b"list":
            raw.lpush(key, flipped(raw.lpop(key), bits))
        case b"zset":
            [(member, score)] = raw.zpopmax(key)
            raw.zadd(key, {flipped(member, bits): score})
        case b"stream":
            entries = raw.xrange(key)
            _, fields = entries[len(entries) // 2]
            first = next(iter(fields))
            fields[first] = flipped(fields[first], bits)
            raw.delete(key)
            for id, fields in entries:
                raw.xadd(key, fields, id)


async def add_brief_keys(store, raw, club):
    """Those that only a crash at the right moment, or a caller over HTTP, would leave."""
    newest = max([await store.tables.load(id) for id in club.tables], key=lambda s: s.table.last_at)
    entry = encode_entry(entries_of(newest.table)[0])
    raw.hset(keys.LEDGER_PLACES, place_name(entry), raw.hlen(keys.LEDGER_PLACES))
    raw.rpush(keys.LEDGER_QUEUE, entry)
    raw.sadd(keys.LEDGER_QUEUE_DIGESTS, hashlib.sha1(entry).hexdigest())
    await store.outboxes.set_aside(OutboxEntry(club.tables[0]))
    raw.sadd(keys.BEING_TAKEN_IN, "a step")
    for key in (keys.HAS_ARCHIVE, keys.TOURNAMENT_SWEEP, keys.barrier(0), keys.outbox_lease(0)):
        raw.set(key, 1)
    for key in (keys.DOUBTED_AT, keys.sign_in("CODE"), keys.rate("requests", "digest")):
        raw.set(key, 1)


async def ledger_of(store):
    checkpoint = await store.ledger.checkpoint()
    entries = [entry async for some in store.ledger.entries(0, checkpoint.size) for entry in some]
    assert checkpoint.root == root_of([*map(leaf_hash, entries)])
    return entries


@pytest.mark.slow
async def test_each_kind_of_key_is_lost_and_changed_in_turn(
    open_store, raw, tmp_path, subtests, caplog
):
    archive, backup = tmp_path / "archive", tmp_path / "backup.gz"
    store = await open_store(archive_dir=str(archive))
    club = await Club.held_in(store)
    await add_brief_keys(store, raw, club)
    filled = (key for key in raw.keys("drey:*") if raw.type(key) != b"stream" or raw.xlen(key))
    stored = {key: raw.dump(key) for key in filled}
    types = {key: raw.type(key) for key in stored}
    assert (await exported(store, backup)).faults == []
    await caught_up(store)
    answers, ledger = await club.answers(store), await ledger_of(store)
    await store.close()

    async def followed(store):
        """A follower that fails is tried again without end, and holds up its whole shard."""
        async with store.following.running():
            await until_true(lambda: is_level(store))

    async def is_level(store):
        assert "following failed" not in caplog.text
        return not any(await store.outboxes.lengths())

    async def trial(key, bits, remedy):
        raw.flushall()
        for each, dumped in stored.items():
            raw.restore(each, 0, dumped)
        spoil(raw, key, bits)
        if bits and key.decode() in (keys.CURRENT_KEY, keys.KNOWN_KEYS):
            raw.delete(key)
        store = await open_store(archive_dir=str(archive))
        try:
            caplog.clear()
            await store.uptime.beat()
            for subject, ask in club.questions().items():
                if not key.endswith(f":{subject}".encode()):
                    await ask(store)
            await rated_game(store, *await new_players(store, "dan", "eve"))
            await followed(store)
            assert (await store.ratings.of("dan"))["truffles"].games == 1
            if "`drey import`" in remedy:
                assert (await restored(store, backup)).faults == []
            elif "`drey reindex`" in remedy:
                assert (await reindexed(store)).faults == []
            await followed(store)
            assert await club.answers(store) == answers
            # The last of the club's entries had not been entered, so it has no fixed place.
            entries = await ledger_of(store)
            assert entries[: len(ledger) - 1] == ledger[:-1]
            assert (len(entries), entries.count(ledger[-1])) == (len(ledger) + 2, 1)
        finally:
            await store.close()

    for name, (pattern, remedy) in DOCUMENTED.items():
        found = sorted(key for key in stored if re.fullmatch(pattern.encode(), key))
        # A stream that is all in the archive leaves a string.
        by_type = {types[key]: key for key in reversed(found)}
        assert by_type, name
        for key, bits in product(by_type.values(), (0, 0x01, 0x80)):
            with subtests.test(key=key.decode(), bits=bits):
                await trial(key, bits, remedy)
