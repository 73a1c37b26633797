"""Learners and epilogues leave Redis, go on from the archive, and are restored with it."""

import asyncio

import pytest

from drey.domain.record.facts import Identity
from drey.store.backup import archiving
from drey.store.backup.archiving import Archiver
from drey.store.errors import Damaged
from drey.store.players import learners
from drey.store.redis import keys
from drey.store.tables.archive import Archive
from tests.store.club import attempt
from tests.store.playing import caught_up, exported, reindexed, restored, started

pytestmark = pytest.mark.anyio

KEY = keys.stream("ann", "learner")


@pytest.fixture
async def store(open_store, tmp_path):
    return await open_store(archive_dir=str(tmp_path / "archive"))


@pytest.fixture
def files(tmp_path):
    return Archive(tmp_path / "archive").of("learner")


@pytest.fixture
def backup(tmp_path):
    return tmp_path / "backup.gz"


async def archive(store):
    await caught_up(store)
    await Archiver(store).move_due(2**60)


async def attempts(store):
    return (await store.learners.of("ann")).progress("nuts").attempts


async def test_redis_holds_only_what_came_since_and_every_process_reads_it_all(
    store, other, open_store, raw
):
    for done in (100, 200):
        for _ in range(50):
            await asyncio.gather(attempt(store, "ann"), attempt(other, "ann"))
        assert raw.xlen(KEY) <= 101
        assert await attempts(await open_store()) == done
        await archive(store)
        assert raw.memory_usage(KEY) < 200
        assert [await attempts(each) for each in (store, other, await open_store())] == [done] * 3
    assert not raw.exists(keys.ended(keys.shard_of("ann")))


async def test_a_retry_is_known_from_the_archive(store, other):
    await attempt(store, "ann", b"k")
    await attempt(store, "ann")
    await archive(store)
    await attempt(other, "ann", b"k")
    assert await attempts(other) == 2


async def test_an_event_that_comes_while_the_file_is_written_stays(store, other, files):
    await attempt(store, "ann")
    early = await store.learners.log.read_whole("ann")
    await attempt(store, "ann")
    assert not await store.learners.log.trim("ann", early.snapshot.tip)
    await archive(store)
    archiving._write_in_turn(files, "ann", early.entries)  # As a slower archiver would.
    assert await attempts(other) == 2


async def test_a_late_claim_and_late_chat_leave_redis_too(store, other, raw):
    ann = (await store.accounts.register("Ann", "person"))[0].identity
    over = await (await started(store)).abandon(store)
    await archive(store)
    await store.epilogue_commands.claim(over.id, over.tokens[1], ann)
    await store.epilogue_commands.chat(over.id, Identity("Ann", "person"), "Good game")
    await archive(store)
    assert [raw.type(key) for key in raw.keys(f"*{over.id}")] == [b"string"]
    assert not raw.hexists(keys.feed_positions("ann"), over.id)
    assert (await other.lists.page("Ann", "all", None, 9)).tables[0].id == over.id
    assert [line.text for line in await other.tables.epilogues.chat(over.id, 0)] == ["Good game"]


@pytest.mark.parametrize("is_in_backup", [False, True])
async def test_an_archive_that_is_later_than_the_backup_counts(
    store, other, raw, backup, is_in_backup
):
    if is_in_backup:
        await attempt(store, "ann")
    await exported(store, backup)
    await attempt(store, "ann")
    await archive(store)
    raw.flushall()
    assert (await restored(store, backup)).faults == []
    await attempt(other, "ann")
    assert await attempts(store) == 2 + is_in_backup


@pytest.mark.parametrize("later", [0, 1])
@pytest.mark.parametrize("spoil", [lambda file: file.unlink(), lambda file: file.write_text("x")])
async def test_a_backup_mends_a_file(store, other, files, backup, later, spoil):
    await attempt(store, "ann")
    await archive(store)
    await exported(store, backup)
    for _ in range(later):
        await attempt(store, "ann")
    spoil(files.history_path("ann"))
    with pytest.raises(Damaged, match="learner ann"):
        await attempts(other)
    assert (await restored(store, backup)).faults == []
    await archive(store)
    assert await attempts(other) == 1 + later


async def test_a_backup_does_not_take_back_what_a_lost_file_held_after_it(store, files, backup):
    await attempt(store, "ann")
    await exported(store, backup)
    await attempt(store, "ann")
    await archive(store)
    files.history_path("ann").unlink()
    assert "--replace-damaged" in (await restored(store, backup)).faults[0]


async def test_deleting_the_account_erases_its_practice_for_good(store, raw, files, backup):
    _, token = await store.accounts.register("ann", "person")
    await attempt(store, "ann")
    await archive(store)
    await exported(store, backup)
    await store.accounts.close(token)
    await caught_up(store)
    await attempt(store, "ann")  # As a review that was under way would.
    assert not raw.exists(KEY)
    await archive(store)
    assert [file.name for file in files.history_path("ann").parent.iterdir()] == [".lock"]
    for tally in (await restored(store, backup), await reindexed(store)):
        assert (tally.faults, raw.exists(KEY)) == ([], 0)
    assert (await exported(store, backup)).faults == []


async def test_practice_is_recorded_only_as_far_as_a_backup_can_hold_it(store, monkeypatch):
    monkeypatch.setattr(learners, "MOST_ATTEMPTS", 2)
    for _ in range(3):
        await attempt(store, "ann")
    assert await attempts(store) == 2
