import gzip
import json
import stat

import pytest

from drey.audit import verify
from drey.domain.record.signing import ServerKey
from drey.domain.table import commands
from drey.domain.table.views import view_of
from drey.store.errors import Damaged, WrongKey
from drey.store.redis import keys
from drey.store.tables.archive import Archive
from tests.cli.operating import *  # noqa: F403
from tests.cli.operating import rewrite
from tests.store.fixtures import *  # noqa: F403
from tests.store.playing import KEY, Party, caught_up, history_of, started, terms, waiting

pytestmark = pytest.mark.anyio


def contents(raw):
    """All that is stored of tables, but for the nonce by which an append knows itself."""
    found = {}
    for key in set(raw.keys("drey:{[0-9]*")) - set(raw.keys("drey:*:outbox*")):
        if raw.type(key) == b"stream":
            found[key] = [(at, fields | {b"n": b""}) for at, fields in raw.xrange(key)]
        else:
            found[key] = raw.zrange(key, 0, -1)
    return found


async def some_tables(store):
    return [
        await waiting(store, listed=True, name="Zoë 🐿\u2028"),
        await started(store, people=1, first_seat=1, listed=True),
        await started(store, turn_seconds=60),
        await (await started(store, listed=True)).abandon(store),
    ]


async def test_a_backup_restores_tables_tokens_due_turns_and_keys(
    store, raw, drey, backup, open_store
):
    parties = await some_tables(store)
    said = await parties[2].chat(store, retry_key="key")
    before = contents(raw)
    assert await drey("export", backup) == "4 tables exported.\n"
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    raw.flushall()
    warning, counts = (await drey("import", backup)).splitlines()
    assert "(3) are open again, though some may have ended since" in warning
    assert counts == "4 tables restored."
    assert contents(raw) == before
    with pytest.raises(WrongKey):
        await open_store(key=ServerKey(bytes(32)))
    restored = await open_store()
    assert await restored.agendas.next_due(("people", keys.shard_of(parties[1].id)))
    assert (await parties[2].chat(restored, retry_key="key")).head == said.head
    await parties[2].move(restored)
    assert await drey("import", backup) == "4 tables already there.\n"
    assert (await restored.tables.load(parties[2].id)).table.ply == 1


async def test_an_import_under_another_key_says_so_and_how_to_go_back(
    store, raw, drey, backup, open_store
):
    await started(store)
    await drey("export", backup)
    raw.flushall()
    other = ServerKey(bytes(32))
    await open_store(key=other)
    said = await drey("import", backup)
    assert f"Warning: the backup was made under the server key {KEY.public_key}" in said
    assert f"--retire-key {other.public_key}" in said
    await open_store(retire_key=other.public_key)
    assert await drey("import", backup) == "1 table already there.\n"


async def test_an_import_extends_a_history_and_never_overwrites_another(store, raw, drey, backup):
    behind, forked = await started(store), await started(store)
    earlier = {party.id: raw.dump(keys.stream(party.id)) for party in (behind, forked)}
    await behind.chat(store)
    await forked.chat(store, "in the backup")
    await drey("export", backup)
    for table_id, dumped in earlier.items():
        raw.restore(keys.stream(table_id), 0, dumped, replace=True)
    await forked.chat(store, "in Redis")
    output = await drey("import", backup, exit_code=1)
    assert f"{forked.id} is left alone: the backup holds a different history" in output
    assert "1 table brought up to date" in output
    for party in (behind, forked):
        assert (await store.tables.load(party.id)).table.head == party.table.head


async def test_nothing_is_imported_from_a_backup_with_a_forged_table(store, raw, drey, backup):
    await some_tables(store)
    await drey("export", backup)
    raw.flushall()
    rewrite(backup, lambda text: text.replace("Zoë".encode(), b"Eve"))
    assert "does not verify" in await drey("import", backup, exit_code=1)
    assert raw.keys() == []
    assert "3 tables restored" in await drey("import", backup, "--skip-unsound", exit_code=1)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda packed: packed[:-30], "cut short"),
        (lambda packed: gzip.decompress(packed).rpartition(b'{"type":"end"')[0], "cut short"),
        (lambda packed: packed[:-8] + bytes(8), "compression is damaged"),
        (lambda packed: packed + packed, "goes on after its end"),
        (lambda packed: gzip.decompress(packed).replace(b'"entries"', b'"\x1b"'), "line 2"),
        (lambda packed: b'{"type":"drey_backup","format":4}', "format is 4"),
        (lambda packed: b"<html>", "does not start as"),
        (lambda packed: b"", "does not start as"),
    ],
)
async def test_a_spoilt_backup_is_one_line_and_writes_nothing(
    store, raw, drey, backup, spoil, cause
):
    await started(store)
    await drey("export", backup)
    raw.flushall()
    backup.write_bytes(spoil(backup.read_bytes()))
    [line] = (await drey("import", backup, exit_code=2)).splitlines()
    assert cause in line
    assert raw.keys() == []


async def test_a_table_cannot_be_imported_under_another_id(store, raw, drey, backup):
    party = await started(store)
    await drey("export", backup)
    raw.flushall()
    rewrite(backup, lambda text: text.replace(f'"id":"{party.id}"'.encode(), b'"id":"other"'))
    assert "another table" in await drey("import", backup, exit_code=1)


async def test_an_export_names_a_damaged_table_and_saves_the_rest(store, raw, drey, backup):
    damaged, sound = await started(store), await started(store)
    raw.xdel(keys.stream(damaged.id), 3)
    assert f"{damaged.id} is damaged" in await drey("export", backup, exit_code=1)
    records = map(json.loads, gzip.decompress(backup.read_bytes()).splitlines())
    assert [record["id"] for record in records if record["type"] == "table"] == [sound.id]


async def test_a_forced_export_keeps_the_last_sound_copy_of_a_damaged_table(
    store, raw, drey, backup
):
    damaged, _ = await started(store), await started(store)
    await drey("export", backup)
    raw.xdel(keys.stream(damaged.id), 3)
    assert "backup.gz.partial" in await drey("export", backup, "--force", exit_code=1)
    assert await drey("import", f"{backup}.partial") == "1 table already there.\n"
    assert "1 table mended" in await drey("import", backup)
    assert await drey("export", backup, "--force") == "2 tables exported.\n"
    assert [path.name for path in backup.parent.iterdir()] == [backup.name]


async def test_files_that_cannot_be_used_are_one_line(drey, backup, tmp_path):
    assert "No such file" in await drey("import", backup, exit_code=2)
    assert "No such file" in await drey("export", tmp_path / "nowhere" / "backup", exit_code=2)
    assert "--archive-dir" in await drey("archive", exit_code=2)
    backup.write_text("yesterday's")
    assert "--force" in await drey("export", backup, exit_code=2)
    assert backup.read_text() == "yesterday's"
    assert await drey("export", backup, "--force") == "There are no tables.\n"


async def test_a_reindex_rebuilds_all_that_derives_from_the_streams(store, raw, drey):
    await some_tables(store)
    before = contents(raw)
    raw.delete(*(key for key in raw.scan_iter() if b":table:" not in key))
    assert await drey("reindex") == "4 tables reindexed.\n"
    assert contents(raw) == before
    assert raw.smembers(keys.KNOWN_KEYS) == {KEY.public_key.encode()}


class TestArchive:
    @pytest.fixture
    def folder(self, tmp_path):
        return tmp_path / "archive"

    async def test_an_old_backup_does_not_put_an_archived_table_back_in_play(
        self, store, raw, drey, folder, backup
    ):
        party = await started(store)
        await drey("export", backup)
        await party.abandon(store)
        await caught_up(store)
        await drey("archive", "--archive-dir", folder)
        assert "already there" in await drey("import", backup)
        moved = folder.rename(folder.with_name("moved"))
        assert "--archive-dir is needed" in await drey("import", backup, exit_code=1)
        assert "already there" in await drey("import", backup, "--archive-dir", moved)
        assert raw.keys(keys.STREAM_PATTERN) == []

    async def test_archived_tables_are_served_as_before(
        self, open_store, raw, drey, folder, backup
    ):
        store = await open_store(archive_dir=str(folder))
        made = await store.referee.create(terms(listed=True), retry_key="key")
        guest = await store.referee.join(made.table.id, commands.Join("Guest"))
        party, in_play = Party(guest.table, [made.token, guest.token]), await started(store)
        await party.send(store, commands.Start)
        first_move = party.next_move()
        await party.play_out(store)
        history = await history_of(store, party.id)
        await drey("export", backup)
        await caught_up(store)

        assert "archived" not in await drey("archive", "--archive-dir", folder, "--older-than", 1)
        said = await drey("archive", "--archive-dir", folder)
        assert "1 table archived" in said
        assert "2 tables already there" in await drey("import", backup, "--archive-dir", folder)
        assert raw.keys(keys.STREAM_PATTERN) == [keys.stream(in_play.id).encode()]
        assert [table.id for table in (await store.lobby.page()).tables] == [party.id]
        assert verify(Archive(folder).history_path(party.id)).fault is None

        for each in (store, await open_store()):
            stored = await each.tables.load(party.id)
            assert stored.table.viewer(stored.holder(guest.token)) == 1
            assert view_of(stored.table, 1) == view_of(party.table, 1)
            assert await history_of(each, party.id) == history
            assert (await each.tables.at(stored, 3)).head == guest.table.head
            assert (await each.referee.submit(party.id, *first_move)).table.is_over
            again = await each.referee.create(terms(listed=True), retry_key="key")
            assert again.table.head == made.table.head
            assert (await each.rematches.ask(party.id, guest.token)).table.status == "waiting"
        assert not raw.exists(keys.stream(party.id))

    async def test_a_stream_stays_unless_its_file_is_safe(self, store, raw, drey, folder):
        party, another = [await (await started(store)).abandon(store) for _ in range(2)]
        await caught_up(store)
        folder.write_text("not a folder")
        await drey("archive", "--archive-dir", folder, exit_code=2)
        folder.unlink()
        entries = (await store.tables.streams.read(another.id)).entries
        Archive(folder).write(party.id, entries)
        raw.xdel(keys.stream(another.id), 2)
        output = await drey("archive", "--archive-dir", folder, exit_code=1)
        assert "different history" in output
        assert "event 2 is missing" in output
        assert len(raw.keys(keys.STREAM_PATTERN)) == 2

    async def test_a_damaged_file_is_reported_as_that(self, open_store, drey, folder):
        store = await open_store(archive_dir=str(folder))
        party = await (await started(store)).abandon(store)
        await caught_up(store)
        await drey("archive", "--archive-dir", folder)
        file = Archive(folder).history_path(party.id)
        file.write_bytes(file.read_bytes()[:-20])
        with pytest.raises(Damaged):
            await history_of(store, party.id)
        with pytest.raises(Damaged):
            await (await open_store(archive_dir=str(folder))).tables.load(party.id)
