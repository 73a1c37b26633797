import asyncio

import pytest

from drey.domain.record.facts import Identity
from drey.domain.table import commands
from drey.services.followers import runner
from drey.services.followers.milestones import milestones_in
from drey.store.errors import Unavailable
from drey.store.log import outboxes
from drey.store.redis import keys
from drey.store.tables.milestones import Reason
from tests.store.playing import caught_up, eventually, started, waiting

pytestmark = pytest.mark.anyio


class Notebook:
    follows = Reason.BEGAN | Reason.ENDED | Reason.SEATS | Reason.TURN

    def __init__(self, name="notebook", error=None):
        self.name, self.error, self.milestones = name, error, []

    def wants(self, entry):
        return True

    async def take(self, news):
        if self.error:
            raise self.error
        self.milestones += await milestones_in(news, self.follows, self.tables)

    @property
    def reasons(self):
        return [milestone.reasons for milestone in self.milestones]


def followed_by(store, *followers):
    for follower in followers:
        follower.tables = store.tables
    store.following.followers[:] = followers
    return followers[0]


async def test_a_guests_table_is_heard_of_only_at_its_start_and_its_end(store):
    notebook = followed_by(store, Notebook())
    party = await (await started(store)).play_out(store)
    await caught_up(store)
    assert notebook.reasons == [Reason.BEGAN, Reason.ENDED]
    assert notebook.milestones[-1].head == party.table.head


async def test_each_turn_of_a_player_is_a_milestone_and_chat_is_none(store):
    notebook = followed_by(store, Notebook())
    party, turns = await started(store, player=Identity("ann", "person")), []
    while party.table.ply < 12:
        turns += [party.table.version] * (party.table.to_move == 0)
        await party.chat(store)
        await party.move(store)
    turns += [party.table.version] * (party.table.to_move == 0)
    await caught_up(store)
    assert [m.version for m in notebook.milestones if Reason.TURN in m.reasons] == turns
    assert notebook.reasons[:2] == [Reason.SEATS, Reason.SEATS]


async def test_two_processes_share_the_work_and_leave_nothing_behind(store, other, raw):
    notebooks = followed_by(store, Notebook()), followed_by(other, Notebook())
    async with store.following.running(), other.following.running():
        parties = await asyncio.gather(*(started(each) for each in [store, other] * 20))
        await eventually(lambda: not any(raw.xlen(keys.outbox(n)) for n in range(keys.SHARDS)))
    heard = {m.stored.table.id for notebook in notebooks for m in notebook.milestones}
    assert heard == {party.id for party in parties}


@pytest.mark.parametrize("error", [Unavailable("away"), KeyError("a bug")])
async def test_a_follower_that_fails_holds_up_no_other_and_misses_nothing(store, raw, error):
    sound, failing = Notebook(), Notebook("failing", error)
    followed_by(store, sound, failing)
    async with store.following.running():
        party = await (await started(store)).abandon(store)
        await eventually(lambda: Reason.ENDED in sound.reasons)
        assert raw.xlen(keys.outbox(keys.shard_of(party.id))) == 2
        assert (await store.outboxes.lags(["failing"], party.table.last_at + 5000))[
            "failing"
        ] >= 4000
        failing.error = None
        await eventually(lambda: len(failing.milestones) == 2)
    assert failing.reasons == sound.reasons == [Reason.BEGAN, Reason.ENDED]


async def test_a_milestone_whose_event_was_taken_back_is_passed_over(store, other, raw):
    notebook = followed_by(other, Notebook())
    party = await waiting(store, people=2)
    before = raw.dump(keys.stream(party.id))
    await party.send(store, commands.Start)
    raw.restore(keys.stream(party.id), 0, before, replace=True)
    await party.chat(other)
    await party.send(other, commands.Start)
    await caught_up(other)
    assert [milestone.head for milestone in notebook.milestones] == [party.table.head]


async def test_a_cursor_does_not_move_to_an_entry_that_was_taken_back(store, raw):
    party = await started(store)
    shard = keys.shard_of(party.id)
    [[lost]] = await store.outboxes.advance(shard, {"notebook": None})
    raw.delete(keys.outbox(shard))
    raw.xadd(keys.outbox(shard), {"m": b'["another"]'}, id=lost.id)
    [[found]] = await store.outboxes.advance(shard, {"notebook": lost})
    assert found.entry.id == "another"


async def test_a_nudge_with_no_news_does_not_end_a_fresh_lease(store, raw, monkeypatch):
    monkeypatch.setattr(outboxes, "LINGER_SECONDS", 3600)
    shard = keys.shard_of((await started(store)).id)
    [[last]] = await store.outboxes.advance(shard, {"notebook": None})
    assert await store.outboxes.advance(shard, {"notebook": last}) == [[]]
    assert raw.xlen(keys.outbox(shard)) == 1
    monkeypatch.setattr(outboxes, "LINGER_SECONDS", 0)
    assert await store.outboxes.advance(shard, {"notebook": last}) == []
    assert not raw.xlen(keys.outbox(shard))
    assert not raw.exists(keys.outbox_lease(shard))


async def test_tables_from_before_the_outbox_are_taken_in_once_and_can_be_gone_on_with(store, raw):
    notebook = followed_by(store, Notebook())
    done, *rest = [await started(store) for _ in range(4)]
    raw.delete(*(keys.outbox(shard) for shard in range(keys.SHARDS)))
    raw.sadd(keys.TAKEN_IN, "open tables", "tournaments")
    raw.sadd(keys.BEING_TAKEN_IN, f"all tables {done.id}")
    for _ in range(2):
        await store.backfill.run()
        await caught_up(store)
    assert sorted(m.stored.table.id for m in notebook.milestones) == sorted(p.id for p in rest)
    assert set(notebook.reasons) == {Reason.BEGAN | Reason.AFRESH}
    assert not raw.exists(keys.BEING_TAKEN_IN)


async def test_a_dead_holders_news_waits_for_neither_a_sweep_nor_a_clock_that_stepped_back(
    store, raw, monkeypatch
):
    monkeypatch.setattr(runner, "_SWEEP_SECONDS", 3600)
    notebook = followed_by(store, Notebook())
    party = await started(store)
    raw.set(keys.outbox_lease(keys.shard_of(party.id)), "a dead process", ex=3600)
    await caught_up(store)
    assert notebook.reasons == [Reason.BEGAN]
