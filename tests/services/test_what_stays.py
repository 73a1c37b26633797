"""What Redis still holds of a player who has stopped playing."""

import pytest

from drey.store import clock
from drey.store.redis import keys
from tests.store.playing import caught_up, reindexed, started

pytestmark = pytest.mark.anyio


async def test_a_deleted_account_leaves_no_feed_and_no_lists_even_after_a_reindex(store, raw):
    ann, token = await store.accounts.register("ann", "person")
    party = await started(store, player=ann.identity)
    await caught_up(store)
    assert raw.exists(keys.feed("ann"), keys.lists("ann")) == 2
    await store.accounts.close(token)
    await caught_up(store)
    await party.abandon(store)
    await reindexed(store)
    await caught_up(store)
    kept = {keys.stream("ann", "player"), keys.feed_positions("ann")}
    assert {key.decode() for key in raw.keys("*:ann")} == kept
    assert raw.hlen(keys.feed_positions("ann")) == 1


async def test_a_quiet_feed_is_dropped_and_its_last_cursor_goes_on(store, raw, monkeypatch):
    ann, _ = await store.accounts.register("ann", "person")
    party = await started(store, player=ann.identity)
    await caught_up(store)
    cursor = (await store.feeds.page("ann", None, 9)).next
    await store.feeds.drop_quiet()
    assert raw.exists(keys.feed("ann"))
    later = clock.now() + store.feeds.kept_millis
    monkeypatch.setattr(clock, "now", lambda: later)
    await store.feeds.drop_quiet()
    assert not raw.exists(keys.feed("ann"))
    await party.abandon(store)
    await caught_up(store)
    assert [item.type for item in (await store.feeds.page("ann", cursor, 9)).items] == ["ended"]
