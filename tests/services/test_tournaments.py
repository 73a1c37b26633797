"""A tournament goes on from wherever a crash, a lost index or a backup left it."""

import asyncio

import pytest

from drey.domain.record.facts import Identity
from drey.domain.refusals import Cause, Refusal
from drey.domain.table import commands
from drey.domain.tournaments import decide, facts, schedule
from drey.store.errors import KeyReused, Unavailable
from drey.store.redis import keys
from drey.store.tournaments.tournaments import MOST_OPEN
from tests.store.playing import caught_up, eventually, exported, reindexed, restored, terms

pytestmark = pytest.mark.anyio

PLAYERS = [Identity(handle, "program") for handle in ("ann", "bob", "cat", "dan")]
ANN = PLAYERS[0]


async def announced(store, organiser=ANN, entrants=PLAYERS):
    tournaments = store.tournament_commands
    cup = await tournaments.announce(organiser, "Cup", terms(name=None, turn_seconds=600), 1)
    for player in entrants:
        await tournaments.enter(cup.id, player)
    return cup.id


async def started(store):
    return (await store.tournament_commands.start(await announced(store), ANN)).id


async def end_tables(store, id):
    """The later handle resigns."""
    cup = await store.tournaments.load(id)
    for number in cup.in_play:
        loser = max(cup.seated(number), key=lambda entrant: entrant.handle)
        await store.referee.submit(cup.table_id(number), loser.player, commands.Resign)


async def play_out(store, id, go_on=caught_up):
    for _ in range(6):
        await end_tables(store, id)
        await go_on(store)
    cup = await store.tournaments.load(id)
    assert cup.status == "finished"
    assert [(score.handle, score.points) for score in cup.scores] == [
        ("ann", 3),
        ("bob", 2),
        ("cat", 1),
        ("dan", 0),
    ]
    assert len({each async for each in store.tables.streams.ids()}) == 6


async def listed(store):
    pages = [await store.tournaments.page(s, None, 9) for s in (None, "waiting", "playing")]
    return [[each.id for each in page.tournaments] for page in pages]


async def test_a_start_that_died_before_its_tables_is_finished_by_another_process(
    store, other, monkeypatch
):
    async def die(_):
        raise Unavailable("gone")

    id = await announced(store)
    monkeypatch.setattr(store.director, "carry_on", die)
    with pytest.raises(Unavailable):
        await store.tournament_commands.start(id, ANN)
    await caught_up(other)
    assert await listed(other) == [[id], [], [id]]
    await play_out(other, id)


async def test_endings_that_no_follower_heard_of_are_found_and_count_once(store):
    id = await started(store)
    await play_out(store, id, lambda store: store.director.sweep())
    before = await store.tournaments.load(id)
    await caught_up(store)
    assert await store.tournaments.load(id) == before


async def test_a_step_back_of_the_clock_does_not_put_off_the_next_sweep(store, raw):
    await started(store)
    raw.set(keys.TOURNAMENT_SWEEP, "", ex=3600)
    sweeping = asyncio.create_task(store.director.run())
    await eventually(lambda: raw.ttl(keys.TOURNAMENT_SWEEP) <= 5)
    sweeping.cancel()
    await asyncio.wait([sweeping])


async def test_reindex_rebuilds_lists_and_limits(store, raw):
    id = await started(store)
    for _ in range(MOST_OPEN["organises"] - 1):
        await announced(store, entrants=())
    before = await listed(store)
    raw.delete(*raw.keys("drey:{tournaments}:*"))
    await reindexed(store)
    assert await listed(store) == before
    assert await store.tournaments.in_play() == [id]
    with pytest.raises(Refusal) as refused:
        await announced(store)
    assert refused.value.cause == Cause.PLAYER_LIMIT


async def test_a_backup_made_in_play_goes_on_beside_a_running_server(store, other, raw, tmp_path):
    id = await started(store)
    await end_tables(store, id)
    await caught_up(store)
    await end_tables(store, id)
    await exported(store, tmp_path / "backup")
    raw.flushall()
    async with other.following.running():
        assert (await restored(other, tmp_path / "backup")).faults == []
    await other.director.sweep()
    assert await listed(other) == [[id], [], [id]]
    await play_out(other, id)


async def test_a_player_enters_ten_at_once(store):
    organisers = [Identity(f"org{number}", "person") for number in range(MOST_OPEN["enters"])]
    ids = [await announced(store, organiser, [ANN]) for organiser in organisers]
    with pytest.raises(Refusal, match="enters at most 10"):
        await announced(store, entrants=[ANN])
    await store.tournament_commands.submit(ids[0], ANN, decide.withdraw)
    await announced(store, entrants=[ANN])


async def test_a_damaged_tournament_holds_up_no_other(store, other, raw):
    damaged = await started(store)
    await end_tables(store, damaged)
    raw.xdel(keys.stream(damaged, "tournament"), "2-0")
    sound = await started(store)
    await end_tables(store, sound)
    await caught_up(other)
    assert len((await other.tournaments.load(sound)).played) == 2
    assert await listed(other) == [[sound], [], [sound]]


async def test_all_of_an_organisers_tables_are_one_callers_to_the_workers(store, raw):
    for _ in range(2):
        await started(store)
    callers = [caller for key in raw.keys("drey:*:callers") for caller in raw.hvals(key)]
    assert (len(callers), len(set(callers))) == (4, 1)


async def test_others_are_served_between_the_rounds_of_a_large_schedule(store, monkeypatch):
    turns, planned_in, plan = [0], [], schedule._next_pattern

    async def bystander():
        while True:
            turns[0] += 1
            await asyncio.sleep(0)

    table = commands.Create(table="", game="nuts", seats=10, turn_seconds=60)
    schedule._rounds.cache_clear()
    cup = await store.tournament_commands.announce(ANN, "Cup", table, 62, ["easy"] * 32)
    monkeypatch.setattr(schedule, "_next_pattern", lambda *a: planned_in.append(*turns) or plan(*a))
    serving = asyncio.create_task(bystander())
    assert (await store.tournament_commands.start(cup.id, ANN)).tables == 62 * 32
    serving.cancel()
    assert len(planned_in) == len(set(planned_in)) == 61


async def test_a_retry_gets_the_first_answer_also_from_a_backup(store, other, raw, tmp_path):
    id = await announced(store, entrants=())
    first = await store.tournament_commands.enter(id, ANN, retry_key="key")
    await store.tournament_commands.submit(id, ANN, decide.withdraw)
    await exported(store, tmp_path / "backup")
    raw.flushall()
    await restored(other, tmp_path / "backup")
    assert await other.tournament_commands.enter(id, ANN, retry_key="key") == first
    assert (await other.tournaments.load(id)).entrants == ()
    with pytest.raises(KeyReused):
        await other.tournament_commands.start(id, ANN, retry_key="key")


async def test_a_key_that_a_stream_holds_as_a_fact_is_known(store, raw):
    id = await announced(store, entrants=())
    await store.tournament_commands.enter(id, ANN, retry_key="key")
    log, stream = store.tournaments.log, keys.stream(id, "tournament")
    announcement, entry = (await log.streams.read(id)).entries
    as_facts = [
        facts.Entered("ann", "program", None),
        facts.Answered(entry.retry[:16].hex(), entry.retry[16:].hex()),
        facts.Withdrew("ann"),
    ]
    raw.delete(stream)
    entries = [announcement, *log.codec.encoded((1, announcement.head), as_facts, 5)]
    for version, each in enumerate(entries, 1):
        raw.xadd(stream, {"e": each.line}, f"{version}-0")
    assert (await store.tournament_commands.enter(id, ANN, retry_key="key")).entrant("ann")
    assert (await store.tournaments.load(id)).entrants == ()
