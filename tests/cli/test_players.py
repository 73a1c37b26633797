import gzip

import pytest

from drey.domain.refusals import Refusal
from tests.cli.operating import *  # noqa: F403
from tests.cli.operating import rewrite
from tests.store.fixtures import *  # noqa: F403

pytestmark = pytest.mark.anyio


async def standing(open_store, token):
    try:
        return (await (await open_store()).accounts.admit(token.strip()))[0].handle
    except Refusal as refusal:
        return refusal.cause


async def test_an_operator_adds_bars_and_resets_a_player(drey, open_store):
    token = await drey("players", "add", "Ann", "--kind", "program")
    assert await standing(open_store, token) == "Ann"
    assert await drey("players", "bar", "ANN") == "Ann is barred.\n"
    assert await standing(open_store, token) == "player_barred"
    await drey("players", "unbar", "ann")
    assert await standing(open_store, token) == "Ann"
    fresh = await drey("players", "reset", "aNN")
    assert await standing(open_store, token) == "token_revoked"
    assert await standing(open_store, fresh) == "Ann"


async def test_a_wrong_handle_is_refused_by_its_cause(drey):
    await drey("players", "add", "Ann")
    assert "`Ann` is taken" in await drey("players", "add", "ann", exit_code=2)
    assert "ASCII letters" in await drey("players", "add", "\x1b[2J", exit_code=2)
    assert "no player has this handle" in await drey("players", "reset", "Bob", exit_code=2)


async def test_a_changed_player_in_a_backup_is_named_and_not_restored(drey, raw, backup):
    for handle in ("Ann", "Bob"):
        await drey("players", "add", handle)
    assert await drey("export", backup) == "2 players exported.\n"
    assert b"drey_ann." not in gzip.decompress(backup.read_bytes())
    rewrite(backup, lambda text: text.replace(b'"Bob","kind":"person"', b'"Bob","kind":"program"'))
    raw.flushall()
    refusal = await drey("import", backup, exit_code=1)
    assert "player bob does not verify: event 1 does not match its hash" in refusal
    assert raw.keys("*:player:*") == []
    assert "1 player restored." in await drey("import", backup, "--skip-unsound", exit_code=1)
    assert await drey("reindex") == "1 player checked.\n"
