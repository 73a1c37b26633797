"""Backups beside damage, losses and archives, and files that are too large to be backups."""

import gzip
import subprocess

import pytest

from drey.domain.refusals import Refusal
from drey.store.log.entries import MOST_STREAM_BYTES
from drey.store.redis import keys
from drey.store.tables.archive import Archive
from tests.cli.operating import *  # noqa: F403
from tests.server import DREY
from tests.store.club import new_players, rated_game
from tests.store.fixtures import *  # noqa: F403
from tests.store.playing import caught_up, history_of, started

pytestmark = pytest.mark.anyio


def change_entry(raw, key, version, field, change):
    entries = raw.xrange(key)
    entries[version - 1][1][field] = change(entries[version - 1][1].get(field))
    raw.delete(key)
    for id, fields in entries:
        raw.xadd(key, fields, id)


async def test_an_import_mends_a_stream_and_keeps_what_came_after_the_backup(
    store, other, raw, drey, backup
):
    party = await started(store)
    await drey("export", backup)
    await party.move(store)
    before = await history_of(store, party.id)
    change_entry(raw, keys.stream(party.id), 2, b"e", bytes.upper)
    assert "`drey import` mends it" in await drey("reindex", exit_code=1)
    assert await drey("import", backup) == "1 table mended.\n"
    assert await history_of(other, party.id) == before


@pytest.mark.parametrize("is_last", [False, True])
async def test_damage_after_the_backup_loses_events_only_if_the_operator_says_so(
    store, other, raw, drey, backup, is_last
):
    party = await started(store)
    await drey("export", backup)
    saved = party.table
    for _ in range(2):
        await party.chat(store)
    raw.xdel(keys.stream(party.id), saved.version + 1 + is_last)
    assert "--replace-damaged" in await drey("import", backup, exit_code=1)
    assert raw.xlen(keys.stream(party.id)) == saved.version + 1
    assert await drey("import", backup, "--replace-damaged") == "1 table put back.\n"
    assert (await other.tables.load(party.id)).table.head == saved.head


async def test_a_changed_token_is_put_back_with_no_event_lost(store, other, raw, drey, backup):
    party = await started(store)
    await drey("export", backup)
    await party.chat(store)
    change_entry(raw, keys.stream(party.id), 1, b"t", lambda hash: hash[::-1])
    assert "its tokens or retry keys differ" in await drey("import", backup, exit_code=1)
    await drey("import", backup, "--replace-damaged")
    version = party.table.version
    assert (await party.chat(other)).version == version + 1


async def test_an_export_leaves_out_what_an_import_would_refuse(store, raw, drey, backup):
    party, _ = await started(store), await started(store)
    change_entry(raw, keys.stream(party.id), 2, b"r", lambda _: b"short")
    assert party.id in await drey("export", backup, exit_code=1)
    raw.flushall()
    assert "1 table restored" in await drey("import", backup)


@pytest.mark.parametrize("kind", ["table", "player"])
async def test_a_forced_export_keeps_the_only_copy_of_what_was_deleted(
    store, raw, drey, backup, kind
):
    ids = {"table": await rated_game(store, *await new_players(store, "ann", "bob"))}
    await drey("export", backup)
    raw.delete(keys.stream(id := ids.get(kind, "ann"), kind))
    assert f"lost: {kind} {id}" in await drey("export", backup, "--force", exit_code=1)
    assert f"1 {kind} restored" in await drey("import", backup)
    await drey("export", backup, "--force")


class TestWithAnArchive:
    @pytest.fixture
    async def archived(self, store, drey, backup, tmp_path):
        """A rated game, whose players registered after the backup was made."""
        await drey("export", backup)
        table_id = await rated_game(store, *await new_players(store, "Ann", "Bob"))
        await caught_up(store)
        await drey("archive", "--archive-dir", tmp_path / "archive")
        return Archive(tmp_path / "archive").history_path(table_id)

    async def test_a_handle_that_its_tables_name_is_free_only_to_the_operator(
        self, archived, other, raw, drey, backup
    ):
        raw.flushall()
        said = await drey("import", backup, "--archive-dir", archived.parents[1])
        assert "2 players whose account is missing (ann, bob)" in said
        with pytest.raises(Refusal, match="has games here"):
            await other.accounts.register("ANN", "person")
        await drey("players", "add", "Ann")
        await caught_up(other)
        assert (await other.ratings.of("Ann"))["truffles"].games == 1

    async def test_an_export_that_cannot_reach_it_fails(self, archived, drey, backup, tmp_path):
        archived.parents[1].rename(tmp_path / "moved")
        said = await drey("export", backup, "--force", exit_code=1)
        assert "which is not here, so --archive-dir is needed" in said
        said = await drey("export", backup, "--force", "--archive-dir", tmp_path / "moved")
        assert "1 table exported" in said

    @pytest.mark.parametrize(
        "spoil",
        [
            lambda packed: packed[:-20],
            lambda packed: gzip.compress(gzip.decompress(packed).replace(b"Ann", b"Eve")),
            lambda packed: gzip.compress(gzip.decompress(packed).partition(b"\n")[0]),
            lambda packed: gzip.compress(b"0" * 2 * MOST_STREAM_BYTES, 1),
        ],
    )
    async def test_a_damaged_file_is_named_and_mended(self, archived, store, drey, backup, spoil):
        await drey("export", backup, "--force")
        sound = archived.read_bytes()
        archived.write_bytes(spoil(sound))
        assert "is damaged" in await drey("export", backup, "--force", exit_code=1)
        assert "1 table mended" in await drey("import", backup)
        await caught_up(store)
        await drey("archive")
        assert archived.read_bytes() == sound


HEADER = b'{"type":"drey_backup","format":3}\n'
TABLE, JOURNAL = (
    b'{"type":"table","id":"t","entries":[',
    b'{"type":"journal","kind":"player","id":"p",',
)
EVENT = b'{"event":"%s"}' % (b"0" * 80)
OVERSIZED = {
    "tiny events": (HEADER + TABLE, b'{"event":0},', 5_000_000, b'{"event":0}]}\n'),
    "nearly too many tiny events": (HEADER + JOURNAL + b'"events":[', b"0,", 2_900_000, b"0]}\n"),
    "one deep event": (HEADER + TABLE + b'{"event":[', b"[],", 20_000_000, b"[]]}]}\n"),
    "a long line": (HEADER + TABLE, b" " * 1024, MOST_STREAM_BYTES // 64, b""),
    "a long first line": (b'{"type":"drey_backup","keys":[', b'"",', 20_000_000, b'""]}\n'),
    "tiny tables": (HEADER, TABLE + b'{"event":0}]}\n', 5_000_000, b""),
    "one table again and again": (HEADER, TABLE + EVENT + b"]}\n", 5_000_000, b""),
    "empty bundles": (HEADER, b'{"type":"ledger","entries":[]}\n', 5_000_000, b""),
    "one bundle again and again": (HEADER, b'{"type":"ledger","entries":["x"]}\n', 20_000_000, b""),
    "blank lines": (HEADER + b'{"type":"end","tables":0}', b"\n", 500_000_000, b""),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", OVERSIZED)
def test_a_file_past_the_limits_is_refused_within_1_gb_and_20_cpu_seconds(name, backup, redis_url):
    start, part, times, end = OVERSIZED[name]
    hundredth = gzip.compress(part * (times // 100), 1)
    backup.write_bytes(gzip.compress(start) + hundredth * 100 + gzip.compress(end))
    capped = ["prlimit", f"--as={2**30}", "--cpu=20", *DREY, "import", backup]
    done = subprocess.run([*capped, "--redis-url", redis_url], capture_output=True, text=True)
    assert done.returncode == 2, done.stderr
    [line] = done.stderr.splitlines()
    assert "is not a whole backup" in line
