import asyncio

import pytest

from drey.domain.players import facts
from drey.store.errors import DamagedJournal, TooNew
from drey.store.players.accounts import PLAYERS
from drey.store.redis import keys

pytestmark = pytest.mark.anyio

KEY = keys.journal("player", "ann")
ANN = facts.Registered("Ann", "person")


def issue(store, hash):
    return store.accounts.journals.change("ann", lambda _: [facts.TokenIssued(hash, "Spare")])


@pytest.fixture
async def journals(store):
    await store.accounts.journals.change("ann", lambda _: [ANN])
    return store.accounts.journals


async def test_racing_commands_are_each_recorded_once(journals, store, other):
    await asyncio.gather(*(issue((store, other)[n % 2], str(n)) for n in range(10)))
    assert sorted((await journals.load("ann")).devices) == [str(n) for n in range(10)]
    assert len(await journals.lines("ann")) == 11


async def test_an_append_that_is_sent_again_knows_itself(store):
    journals, lines = store.accounts.journals, PLAYERS.lines(None, [ANN, facts.Barred()], 5)
    assert await journals.append("ann", None, lines)
    assert await journals.append("ann", None, lines)
    assert not await journals.append("ann", None, PLAYERS.lines(None, [ANN], 6))
    assert await journals.lines("ann") == lines


async def test_a_cached_event_that_a_failover_lost_is_forgotten(journals, store, other, raw):
    earlier = raw.dump(KEY)
    await issue(store, "lost")
    raw.restore(KEY, 0, earlier, replace=True)
    await issue(other, "kept")
    assert [*(await journals.load("ann")).devices] == ["kept"]


async def test_a_changed_or_missing_event_is_damage(journals, store, other, raw):
    await issue(store, "mine")
    first, second = await journals.lines("ann")
    with pytest.raises(DamagedJournal, match="event 2 does not match its hash"):
        PLAYERS.folded("ann", None, [first, second.replace(b"mine", b"ours")])
    with pytest.raises(DamagedJournal, match="those of another player"):
        PLAYERS.folded("bob", None, [first])
    raw.xdel(KEY, "2-0")
    with pytest.raises(DamagedJournal, match="missing"):
        await other.accounts.journals.load("ann")


async def test_a_sound_event_of_an_unknown_type_is_for_a_newer_process(journals):
    tip = PLAYERS.folded("ann", None, await journals.lines("ann"))
    await journals.append("ann", tip, PLAYERS.lines(tip, [{"type": "knighted"}], 5))
    with pytest.raises(TooNew):
        await journals.load("ann")
