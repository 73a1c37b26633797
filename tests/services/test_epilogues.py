import pytest

from drey.domain import limits
from drey.domain.record.facts import Identity
from drey.domain.refusals import Cause, Refusal
from drey.store.redis import keys
from tests.store.playing import caught_up, exported, history_of, reindexed, restored, started

pytestmark = pytest.mark.anyio

ANN = Identity("Ann", "person")


async def tables_of(store):
    await caught_up(store)
    return {table.id for table in (await store.lists.page("Ann", "all", None, 10)).tables}


async def test_claims_and_late_chat_survive_a_backup_and_a_reindex(
    store, raw, open_store, tmp_path
):
    await store.accounts.register("Ann", "person")
    playing, over = await started(store), await (await started(store)).abandon(store)
    history = await history_of(store, over.id)
    for party in (playing, over):
        await store.epilogue_commands.claim(party.id, party.tokens[1], ANN)
    await store.epilogue_commands.chat(over.id, ANN, "Good game", retry_key="once")
    assert await tables_of(store) == {playing.id, over.id}
    assert not (await exported(store, tmp_path / "backup")).faults

    raw.flushall()
    fresh = await open_store()
    assert not (await restored(fresh, tmp_path / "backup")).faults
    assert await tables_of(fresh) == {playing.id, over.id}
    await fresh.epilogue_commands.chat(over.id, ANN, "Good game", retry_key="once")
    assert [line.text for line in await fresh.tables.epilogues.chat(over.id, 0)] == ["Good game"]
    assert await history_of(fresh, over.id) == history

    raw.delete(keys.lists("ann"))
    assert not (await reindexed(fresh)).faults
    assert await tables_of(fresh) == {playing.id, over.id}


async def test_chat_after_the_end_has_a_limit(store, monkeypatch):
    monkeypatch.setattr(limits, "CHATS_AFTER_THE_END", 1)
    over = await (await started(store)).abandon(store)
    await store.epilogue_commands.chat(over.id, over.tokens[0], "One")
    with pytest.raises(Refusal) as refused:
        await store.epilogue_commands.chat(over.id, over.tokens[1], "Two")
    assert refused.value.cause == Cause.TABLE_LIMIT


async def test_the_operators_reset_ends_a_recovery_code_and_a_bar_suspends_it(store):
    _, token = await store.accounts.register("Ann", "person")
    code = await store.accounts.issue_recovery_code(token, bytes(16))
    for change, cause in (
        (store.accounts.bar, Cause.PLAYER_BARRED),
        (store.accounts.reset_tokens, Cause.INVALID_RECOVERY_CODE),
    ):
        await change("Ann")
        with pytest.raises(Refusal) as refused:
            await store.accounts.recover(code, "Phone", None)
        assert refused.value.cause == cause
