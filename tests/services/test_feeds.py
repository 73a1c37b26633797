import pytest
from msgspec import to_builtins

from drey.domain.record.facts import Identity, Invitation
from drey.domain.table import commands
from drey.services.seeks import Pool
from drey.store.errors import CursorExpired
from drey.store.redis import keys
from tests.store.playing import Party, caught_up, exported, reindexed, restored, terms

pytestmark = pytest.mark.anyio

ANN, BOB = Identity("Ann", "person"), Identity("Bob", "program")
LISTS = ("all", "open", "invitations", "public", "waiting", "playing", "finished", "abandoned")


async def invitation(store, **chosen):
    chosen |= {"player": ANN, "invitations": [Invitation(1, "Bob")], "start": "when_full"}
    return Party((await store.referee.create(terms(turn_seconds=60, **chosen))).table, [ANN, BOB])


async def game(store, **chosen):
    party = await invitation(store, **chosen)
    party.table = (await store.referee.join(party.id, commands.Join("Bob", player=BOB))).table
    return party


async def told(store, player, after=None):
    await caught_up(store)
    page = await store.feeds.page(player.handle, after, 1000)
    return [(item.type, item.table.id) for item in page.items]


async def turns_told(store):
    return [kind for who in (ANN, BOB) for kind, _ in await told(store, who)].count("your_turn")


async def all_that_is_derived(store):
    await caught_up(store)
    await store.ratings.catch_up()
    found = {}
    for handle in ("Ann", "Bob"):
        for name in LISTS:
            page = await store.lists.page(handle, name, None, 100)
            assert await store.lists.length(handle, name) == len(page.tables)
            found[handle, name] = [table.id for table in page.tables]
        found[handle] = to_builtins(await store.ratings.of(handle))
    return found | {"met": await store.lists.have_met("Ann", "Bob")}


async def a_club(store):
    for player in (ANN, BOB):
        await store.accounts.register(player.handle, player.kind)
    invited, playing = await invitation(store, listed=True), await game(store)
    await (await game(store, rated=True)).send(store, commands.Resign)
    await (await game(store)).abandon(store)
    await store.referee.decline((await invitation(store)).id, BOB)
    derived = await all_that_is_derived(store)
    assert [len(derived["Bob", name]) for name in LISTS] == [4, 1, 1, 1, 1, 1, 1, 1]
    assert derived["Bob"]["truffles"]["games"] == 1
    return invited, playing, derived


async def test_milestones_that_come_again_are_not_told_again(store, raw):
    party = await game(store)
    for _ in range(4):
        await party.move(store)
    outbox = keys.outbox(keys.shard_of(party.id))
    entries = raw.xrange(outbox)
    first = await told(store, BOB)
    assert [kind for kind, _ in first[:2]] == ["invited", "started"]
    for _, fields in entries:
        raw.xadd(outbox, fields)
    assert await told(store, BOB) == first
    assert await turns_told(store) == 5


async def test_the_turn_that_replaces_one_lost_in_a_failover_is_told(store, raw):
    party = await game(store)
    before, stream = party.table, keys.stream(party.id)
    kept = raw.dump(stream)
    await party.move(store, 0)
    assert await turns_told(store) == 2
    raw.restore(stream, 0, kept, replace=True)
    party.table = (await store.tables.load(party.id)).table
    assert party.table.head == before.head
    await party.move(store, 1)
    await caught_up(store)
    mover = party.tokens[party.table.to_move]
    assert (await store.feeds.page(mover.handle, None, 100)).items[
        -1
    ].table.head == party.table.head
    assert await turns_told(store) == 2


async def test_a_cursor_is_good_until_what_followed_it_is_gone(store, raw):
    await invitation(store)
    await caught_up(store)
    old = await store.feeds.start("Bob", "now")
    await invitation(store)
    await caught_up(store)
    store.feeds.kept_millis = 0
    kept = await invitation(store)
    assert await told(store, BOB) == [("invited", kept.id)]
    with pytest.raises(CursorExpired):
        await told(store, BOB, old)
    idle = await store.feeds.start("Bob", "now")
    store.feeds.kept_millis = 3_600_000
    latest = await invitation(store)
    assert await told(store, BOB, idle) == [("invited", latest.id)]


async def test_reindex_tells_nothing_twice_and_rebuilds_what_was_lost(store, raw):
    _, playing, live = await a_club(store)
    await playing.chat(store)
    feeds = [await told(store, who) for who in (ANN, BOB)]
    await reindexed(store)
    assert [await told(store, who) for who in (ANN, BOB)] == feeds
    raw.delete(*raw.keys("*:lists:*"), *raw.keys("*:met:*"), keys.STANDINGS, keys.LEADERBOARDS)
    await reindexed(store)
    assert await all_that_is_derived(store) == live


async def test_a_backup_brings_back_players_lists_ratings_and_what_is_awaited(
    store, open_store, raw, tmp_path
):
    invited, playing, _ = await a_club(store)
    token = await store.accounts.reset_tokens("ann")
    pool = Pool("nuts", 2, rated=False, takes_bots=False)
    sought = await store.seeks.seat(pool, ANN, commands.Join("Ann", player=ANN))
    live, cursor = await all_that_is_derived(store), await store.feeds.start("Bob", "now")
    await exported(store, path := tmp_path / "backup.gz")
    raw.flushall()
    store = await open_store()
    assert (await restored(store, path)).counts["player", "restored"] == 2
    assert await all_that_is_derived(store) == live
    assert (await store.accounts.admit(token))[0].handle == "Ann"
    awaited = [*await told(store, ANN), *await told(store, BOB)]
    assert sorted(awaited) == [("invited", invited.id), ("your_turn", playing.id)]
    with pytest.raises(CursorExpired):
        await told(store, BOB, cursor)
    assert (await store.seeks.seat(pool, BOB, commands.Join("Bob", player=BOB))).id == sought.id


async def test_a_table_that_a_backup_brings_up_to_date_tells_of_its_turn(store, raw, tmp_path):
    party = await game(store)
    await caught_up(store)
    earlier = {key: raw.dump(key) for key in raw.keys("drey:{[0-9]*")}
    await party.move(store)
    await exported(store, path := tmp_path / "backup.gz")
    raw.delete(*raw.keys("drey:{[0-9]*"))
    for key, value in earlier.items():
        if value and not key.endswith(b":lease"):
            raw.restore(key, 0, value)
    await restored(store, path)
    assert await turns_told(store) == 2


async def test_a_late_page_reads_no_more_events_than_lie_since_a_waypoint(
    store, open_store, monkeypatch
):
    party = await game(store)
    for _ in range(400):
        await party.chat(store)
    await told(store, BOB)
    before = await store.feeds.start("Bob", "now")
    for _ in range(8):
        await party.move(store)
    await told(store, BOB)
    other, read = await open_store(), []
    events = other.tables.events

    async def counted(*span):
        read.extend(found := await events(*span))
        return found

    monkeypatch.setattr(other.tables, "events", counted)
    items = (await other.feeds.page("Bob", before, 100)).items
    turns = [item.table for item in items if item.type == "your_turn"]
    assert len(turns) > 1
    assert len(read) < 250 < turns[0].version
    stored = await store.tables.load(party.id)
    assert [it.head for it in turns] == [
        await store.tables.head(stored, it.version) for it in turns
    ]


async def test_notes_and_positions_from_before_there_were_events_go_on(store, raw):
    party = await game(store)
    await caught_up(store)
    positions, cursor = keys.feed_positions("bob"), await store.feeds.start("Bob", "now")
    version, at, *_ = raw.hget(positions, party.id).split()
    raw.hset(positions, party.id, b"%b %b" % (version, at))
    await party.chat(store)
    await party.send(store, commands.Resign)
    await caught_up(store)
    items = (await store.feeds.page("Bob", cursor, 100, events=True)).items
    heard = [item.event.version for item in items if item.event]
    assert heard == [*range(int(version) + 1, party.table.version + 1)]
